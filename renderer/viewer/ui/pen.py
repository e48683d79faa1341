"""Lines, arrows and labels that stay legible over any picture."""

import numpy as np
from numpy.typing import ArrayLike
from slimgui import imgui

from renderer.scene.placement import Array
from renderer.viewer.figure import Figure
from renderer.viewer.ui import theme
from renderer.viewer.ui.theme import Rgba

OUTLINE: Rgba = 0, 0, 0, 0.7


class Pen:
    """Draws in the framebuffer's pixels. Widths are in pixels at a scale of 1."""

    def __init__(self, ratio: float, scale: float, on: imgui.DrawList | None = None) -> None:
        self.list = on or imgui.get_background_draw_list()
        self._ratio = ratio
        self._zoom = scale / ratio

    def at(self, position: ArrayLike) -> tuple[float, float]:
        x, y = (np.clip(position, -1e5, 1e5) / self._ratio).tolist()
        return x, y

    def pixels(self, length: float) -> float:
        """Return a length that is given at a scale of 1."""
        return length * self._zoom * self._ratio

    def line(self, start: ArrayLike, end: ArrayLike, color: Rgba, width: float) -> None:
        self.list.add_line(
            self.at(start), self.at(end), imgui.get_color_u32(color), width * self._zoom
        )

    def disc(self, center: ArrayLike, radius: float, color: Rgba) -> None:
        for grown, ink in ((1.5, OUTLINE), (0, color)):
            self.list.add_circle_filled(
                self.at(center), (radius + grown) * self._zoom, imgui.get_color_u32(ink)
            )

    def triangle(self, corners: Array, color: Rgba) -> None:
        a, b, c = map(self.at, corners)
        self.list.add_triangle_filled(a, b, c, imgui.get_color_u32(color))

    def outline(self, corners: Array, color: Rgba) -> None:
        for ink, width in ((OUTLINE, 3.2), (color, 1.4)):
            for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
                self.line(start, end, ink, width)

    def arrow(self, start: Array, end: Array, color: Rgba) -> None:
        length = float(np.linalg.norm(end - start))
        way = (end - start) / (length or 1) * min(self.pixels(10), length)
        barb = 0.42 * np.array([-way[1], way[0]])
        self.line(start, end - way / 2, OUTLINE, 4.5)
        self.line(start, end - way / 2, color, 2.2)
        head = self.at(end), self.at(end - way + barb), self.at(end - way - barb)
        self.list.add_triangle(*head, imgui.get_color_u32(OUTLINE), 2 * self._zoom)
        self.list.add_triangle_filled(*head, imgui.get_color_u32(color))

    def label(
        self,
        center: ArrayLike,
        text: str,
        ink: Rgba = theme.TEXT,
        backing: Rgba = theme.BACKING,
        room: float = 0,
    ) -> None:
        """Centre some text on a point. If it is wider than `room`, it wraps upwards."""
        pad = np.array([theme.em(0.35), theme.em(0.12)])
        wrap = max(room / self._ratio - 4 * pad[0], theme.em(3)) if room else 0
        size = np.array(imgui.calc_text_size(text, wrap_width=wrap or -1))
        corner = np.round(self.at(center) - np.array([size[0] / 2, size[1] - theme.em(0.5)]))
        self.list.add_rect_filled(
            tuple(corner - pad), tuple(corner + size + pad), imgui.get_color_u32(backing), pad[0]
        )
        self.list.add_text(
            imgui.get_font(), theme.em(1), tuple(corner), imgui.get_color_u32(ink), text, wrap
        )


def show_figure(figure: Figure) -> tuple[Array, float]:
    """Add a figure to the panel, as wide as that is. Return its corner, and its pixels to an em."""
    corner = np.array(imgui.get_cursor_screen_pos())
    em = max(imgui.get_content_region_avail()[0], 1) / figure.size[0]
    pen = imgui.get_window_draw_list()
    for points, color, width in figure.strokes:
        ink = imgui.get_color_u32(color)
        pixels = list(map(tuple, (corner + em * points).tolist()))
        if width:
            pen.add_polyline(pixels, ink, flags=imgui.DrawFlags.NONE, thickness=em * width)
        else:
            pen.add_convex_poly_filled(pixels, ink)
    for center, text, color in figure.words:
        size = np.multiply(imgui.calc_text_size(text), em / theme.em(1))
        x, y = np.round(corner + em * center - size / 2).tolist()
        pen.add_text(imgui.get_font(), em, (x, y), imgui.get_color_u32(color), text)
    imgui.invisible_button("figure", (em * figure.size[0], em * figure.size[1]))
    return corner, em
