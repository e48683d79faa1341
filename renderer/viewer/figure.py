"""A drawing as a list of shapes, so that the panel and a saved picture show the same one.

Lengths are in heights of the font, from the top left.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.bundled import font_for_other_letters
from renderer.scene.placement import Array

Rgba = tuple[float, float, float, float]

TEXT: Rgba = 0.92, 0.93, 0.95, 1
FAINT: Rgba = 0.62, 0.65, 0.7, 1
ACCENT: Rgba = 0.36, 0.62, 0.98, 1
WARM: Rgba = 1.0, 0.72, 0.3, 1
ARROW_COLORS: dict[str, Rgba] = {
    "N": (0.45, 0.7, 1, 1),
    "V": (1, 1, 1, 1),
    "L": (1, 0.85, 0.25, 1),
    "R": (1, 0.5, 0.75, 1),
    "H": (0.45, 0.95, 0.55, 1),
}
_SAVED_WIDTH = 1600  # pixels
_SMOOTHING = 3  # it is drawn so many times as large, since Pillow's lines have hard edges
_FONT_SHARE = 0.8  # of a line's height, as in the panel


class Stroke(NamedTuple):
    points: Array
    color: Rgba
    width: float  # 0 fills it


class Words(NamedTuple):
    center: Array
    text: str
    color: Rgba


@dataclass
class Figure:
    size: tuple[float, float]
    strokes: list[Stroke] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)

    def line(self, points: ArrayLike, color: Rgba, width: float = 0.1) -> None:
        self.strokes.append(Stroke(np.asarray(points, float), color, width))

    def fill(self, points: ArrayLike, color: Rgba) -> None:
        """The shape must be convex."""
        self.line(points, color, 0)

    def arrow(self, start: Array, end: Array, color: Rgba) -> None:
        along = 0.6 * (end - start) / np.linalg.norm(end - start)
        barb = 0.38 * np.array([-along[1], along[0]])
        self.line([start, end - along], color, 0.13)
        self.fill([end, end - along + barb, end - along - barb], color)

    def write(self, center: ArrayLike, text: str, color: Rgba = TEXT) -> None:
        self.words.append(Words(np.asarray(center, float), text, color))

    def picture(self, background: tuple[float, float, float]) -> NDArray[np.uint8]:
        """Return it as RGBA, large enough for a slide."""
        from PIL import Image, ImageDraw, ImageFont

        def ink(color: tuple[float, ...]) -> tuple[int, ...]:
            return tuple(round(255 * channel) for channel in color)

        em = _SMOOTHING * _SAVED_WIDTH / self.size[0]
        size = _SMOOTHING * _SAVED_WIDTH, round(em * self.size[1])
        image = Image.new("RGB", size, ink(background))
        pen = ImageDraw.Draw(image, "RGBA")
        for points, color, width in self.strokes:
            pixels = (em * points).ravel().tolist()
            if width:
                pen.line(pixels, ink(color), round(em * width), joint="curve")
            else:
                pen.polygon(pixels, ink(color))
        font = ImageFont.truetype(font_for_other_letters(), round(_FONT_SHARE * em))
        for center, text, color in self.words:
            pen.text((em * center[0], em * center[1]), text, ink(color), font, "mm")
        return np.asarray(image.reduce(_SMOOTHING).convert("RGBA"))
