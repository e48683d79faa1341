from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from PIL import Image

import renderer as r


@pytest.fixture(autouse=True)
def pictures(cli):
    grey = np.full((20, 30), 100, np.uint8)
    Image.fromarray(grey).save("grey.png")
    Image.fromarray(grey + 1).convert("RGBA").save("rounded.png")
    grey[5:9, 10:15] = 110
    Image.fromarray(grey).convert("P").save("[patch].png")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["grey.png"], 0, "identical"),
        (["rounded.png"], 0, "noise in 600 pixels"),
        (["rounded.png", "--exact"], 1, "600 of 600 pixels differ"),
        (["[patch].png"], 1, "x 10..14, y 5..8"),
        (["[patch].png", "--tolerance", 10], 0, "noise"),
        (["[patch].png", "--max-pixels", 20], 0, "20 of 600"),
        (["none.png"], 1, "none.png"),
        (["rounded.png", "-o", "grey.png"], 2, "being compared"),
    ],
)
def test_status_and_message(cli, words, status, said):
    result = cli("diff", "grey.png", *words)
    assert result[0] == status and said in result[1] + result[2]


def test_the_difference_as_a_picture_and_as_a_page(cli):
    for name in ("out.png", "out.html"):
        assert cli("diff", "grey.png", "[patch].png", "-o", name)[0] == 1
    red = np.asarray(Image.open("out.png"))[:, :, 0] == 255
    assert red.sum() == 20 and red[5:9, 10:15].all()
    assert Path("out.html").read_text().count("data:image/png;base64,") == 3


def test_pictures_from_one_driver_are_held_to_the_pixel_and_two_drivers_are_named(cli):
    for name, driver, value in (
        ("a.png", "one", 100),
        ("b.png", "one", 105),
        ("c.png", "other", 105),
    ):
        frame = r.Frame(image=np.full((20, 30, 4), (100, 100, 100, 255), np.uint8))
        frame.image[5, 5, 0], frame.driver = value, driver
        frame.save(name)
    assert cli("diff", "a.png", "b.png")[0] == 1
    status, said, _ = cli("diff", "a.png", "c.png")
    assert status == 0 and "drawn by one" in said and "drawn by other" in said


@pytest.mark.parametrize("suffix", [".npy", ".npz"])
def test_passes_are_compared_as_numbers(cli, suffix):
    depth = np.linspace(1, 2, 600, dtype=np.float32).reshape(20, 30)
    r.Frame(depth=depth).save(f"a{suffix}"), r.Frame(depth=2 * depth).save(f"b{suffix}")
    status, said, _ = cli("diff", f"a{suffix}", f"b{suffix}", "-o", "out.html")
    assert status == 1 and "depth: 600 of 600 pixels differ (100%), by 2 at most" in said
    assert (
        cli("diff", f"a{suffix}", f"a{suffix}")[0] == 0
        and "holds depth" in cli("diff", "grey.png", f"a{suffix}")[2]
    )


@pytest.mark.parametrize(("suffix", "channels"), [(".png", ()), (".png", (3,)), (".tif", (3,))])
def test_every_bit_of_a_deep_picture_is_compared(cli, suffix, channels):
    near = np.full((20, 30, *channels), 2000, np.uint16)
    near[:10] = 2500
    for name, step in (("a", 0), ("b", 1), ("c", 90)):
        imagecodecs.imwrite(name + suffix, near + step)
    status, said, _ = cli("diff", f"a{suffix}", f"b{suffix}", "--exact", "-o", "out.png")
    assert status == 1 and "600 of 600 pixels differ (100%), by 1 at most" in said
    assert cli("diff", f"a{suffix}", f"c{suffix}")[0] == 1
    assert cli("diff", f"a{suffix}", f"a{suffix}", "--exact")[0] == 0


def test_floats_are_compared_beyond_1(cli):
    for name, value in (("a.tif", 2.0), ("b.tif", 2.5)):
        Image.fromarray(np.full((20, 30), value, np.float32)).save(name)
    assert "by 0.5 at most" in cli("diff", "a.tif", "b.tif")[1]


def test_a_deep_picture_is_rounded_to_meet_one_of_bytes_but_never_exactly(cli):
    Image.fromarray(np.full((20, 30), 100 * 257 + 9, np.uint16)).save("deep.png")
    assert cli("diff", "grey.png", "deep.png")[0] == 0
    assert cli("diff", "grey.png", "deep.png", "--exact")[0] != 0
