from pathlib import Path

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
