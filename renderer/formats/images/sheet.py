"""Several pictures in a grid, each above its label."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from renderer.bundled import font_for_other_letters

_STRIP, _INK = (32, 34, 38, 255), (235, 235, 235, 255)
_ERROR = 110, 24, 24, 255


def labelled_sheet(
    tiles: Sequence[NDArray[np.uint8] | str], labels: Sequence[str], columns: int
) -> NDArray[np.uint8]:
    """Lay out RGBA pictures, row by row, with no gaps. Their pixels are copied as they are.

    Cells are as large as the largest picture; a smaller one is centred in its cell. A text in place
    of a picture is an error, and is shown as one.
    """
    shapes = [tile.shape for tile in tiles if not isinstance(tile, str)] or [(144, 256)]
    height, width = (max(shape[axis] for shape in shapes) for axis in (0, 1))
    images = [_error_tile(tile, width, height) if isinstance(tile, str) else tile for tile in tiles]
    columns = min(columns, len(images))
    size = max(11, min(width, height) // 22)
    font, strip = _font_for("".join(labels), size), round(1.8 * size)
    rows = math.ceil(len(images) / columns)
    sheet = Image.new("RGBA", (columns * width, rows * (height + strip)))
    pen = ImageDraw.Draw(sheet)
    for number, (image, label) in enumerate(zip(images, labels, strict=True)):
        row, column = divmod(number, columns)
        left, top = column * width, row * (height + strip)
        corner = left + (width - image.shape[1]) // 2, top + (height - len(image)) // 2
        sheet.paste(Image.fromarray(image), corner)
        pen.rectangle((left, top + height, left + width - 1, top + height + strip - 1), _STRIP)
        middle = left + width / 2, top + height + strip / 2
        pen.text(middle, _shortened(label, font, width - 8), _INK, font, anchor="mm")
    return np.asarray(sheet)


def _font_for(text: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if text.isascii():
        return ImageFont.load_default(size)
    return ImageFont.truetype(font_for_other_letters(), size)


def _error_tile(message: str, width: int, height: int) -> NDArray[np.uint8]:
    tile = Image.new("RGBA", (width, height), _ERROR)
    size = max(11, min(width, height) // 24)
    letters = max(1, round((width - size) / (0.55 * size)))  # to a line, at the font's usual width
    lines = [
        part
        for line in message[:1000].splitlines()
        for part in textwrap.wrap(line.strip(), letters)
    ]
    ImageDraw.Draw(tile).multiline_text(
        (size / 2, size / 2), "\n".join(lines), _INK, _font_for(message, size)
    )
    return np.asarray(tile)


def _shortened(label: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, room: int) -> str:
    """Cut the middle out of a label that is too wide, since file names differ at their ends."""
    label = shown = " ".join(label.split())
    kept = min(len(label) // 2, room)
    while kept > 0 and font.getlength(shown) > room:
        shown, kept = f"{label[:kept]}...{label[-kept:]}", kept - 1
    return shown
