from pathlib import Path

import numpy as np
import pytest
from PIL import Image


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
