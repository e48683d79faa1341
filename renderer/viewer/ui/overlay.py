"""What is drawn on the picture: the panes' labels, wipes, light handles and the probe's arrows."""

import contextlib

import numpy as np
from numpy.typing import ArrayLike
from slimgui import imgui

from renderer.errors import RendererError
from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array
from renderer.viewer import light_handles, navigation
from renderer.viewer.inspector import Inspector
from renderer.viewer.layout import Layout
from renderer.viewer.pointer import Pointer
from renderer.viewer.ui import theme
from renderer.viewer.ui.theme import Rgba
from renderer.viewer.words import printable

ARROW_COLORS: dict[str, Rgba] = {
    "N": (0.45, 0.7, 1, 1),
    "V": (1, 1, 1, 1),
    "L": (1, 0.85, 0.25, 1),
    "R": (1, 0.5, 0.75, 1),
    "H": (0.45, 0.95, 0.55, 1),
}
_OUTLINE: Rgba = 0, 0, 0, 0.7
_ARROW_LENGTH = 130  # pixels at a scale of 1, when seen from the side


class Pen:
    """Draws in the framebuffer's pixels. Widths are in pixels at a scale of 1."""

    def __init__(self, ratio: float, scale: float) -> None:
        self.list, self._ratio, self._zoom = imgui.get_background_draw_list(), ratio, scale / ratio

    def at(self, position: ArrayLike) -> tuple[float, float]:
        x, y = (np.clip(position, -1e5, 1e5) / self._ratio).tolist()
        return x, y

    def line(self, start: ArrayLike, end: ArrayLike, color: Rgba, width: float) -> None:
        self.list.add_line(self.at(start), self.at(end), imgui.get_color_u32(color), width * self._zoom)

    def disc(self, center: ArrayLike, radius: float, color: Rgba) -> None:
        for grown, ink in ((1.5, _OUTLINE), (0, color)):
            self.list.add_circle_filled(self.at(center), (radius + grown) * self._zoom, imgui.get_color_u32(ink))

    def arrow(self, start: Array, end: Array, color: Rgba) -> None:
        length = float(np.linalg.norm(end - start))
        way = (end - start) / (length or 1) * min(10 * self._zoom * self._ratio, length)
        barb = 0.42 * np.array([-way[1], way[0]])
        self.line(start, end - way / 2, _OUTLINE, 4.5)
        self.line(start, end - way / 2, color, 2.2)
        head = self.at(end), self.at(end - way + barb), self.at(end - way - barb)
        self.list.add_triangle(*head, imgui.get_color_u32(_OUTLINE), 2 * self._zoom)
        self.list.add_triangle_filled(*head, imgui.get_color_u32(color))

    def label(
        self, center: ArrayLike, text: str, ink: Rgba = theme.TEXT, backing: Rgba = theme.BACKING, room: float = 0
    ) -> None:
        """Centre some text on a point. If it is wider than `room`, it wraps upwards."""
        pad = np.array([theme.em(0.35), theme.em(0.12)])
        wrap = max(room / self._ratio - 4 * pad[0], theme.em(3)) if room else 0
        size = np.array(imgui.calc_text_size(text, wrap_width=wrap or -1))
        corner = np.round(self.at(center) - np.array([size[0] / 2, size[1] - theme.em(0.5)]))
        self.list.add_rect_filled(tuple(corner - pad), tuple(corner + size + pad), imgui.get_color_u32(backing), pad[0])
        self.list.add_text(imgui.get_font(), theme.em(1), tuple(corner), imgui.get_color_u32(ink), text, wrap)


def draw(layout: Layout, inspector: Inspector, pointer: Pointer, ratio: float) -> None:
    pen = Pen(ratio, layout.scale)
    pen.list.push_clip_rect((0, 0), pen.at(layout.area))
    _comparison(pen, layout)
    with contextlib.suppress(RendererError):  # a camera that gives no view; drawing has reported it
        _lights(pen, layout)
        _probe(pen, layout, inspector)
        if pointer.button is None and pointer.grip():
            imgui.set_mouse_cursor(imgui.MouseCursor.HAND)
    pen.list.pop_clip_rect()


def _comparison(pen: Pen, layout: Layout) -> None:
    labels, (width, height) = [printable(variant.label) for variant in layout.variants], layout.size
    baseline = height - 22 * layout.scale
    if layout.arrangement == "difference":
        gain = layout.state.comparison.gain
        pen.label((width / 2, baseline), f"{labels[0]} against {labels[1]}, x {gain:.0f}", room=width)
        return
    for pane, (label, (x, y)) in enumerate(zip(labels, layout.corners, strict=False)):
        left, right = layout.span(pane)
        if layout.arrangement == "wipe" and pane:
            pen.line((left, 0), (left, height), theme.TEXT, 1.5)
            pen.disc((left, height / 2), 9, theme.TEXT)
            for side in (-2.5, 2.5):
                middle, half = np.array([(left + side * layout.scale, height / 2), (0, 4 * layout.scale)])
                pen.line(middle - half, middle + half, _OUTLINE, 1.2)
        elif pane and y == layout.corners[pane - 1][1] and x:
            pen.line((x, y), (x, y + height), _OUTLINE, 1)
        elif y:
            pen.line((0, y), (layout.area[0], y), _OUTLINE, 1)
        if right - left > 70 * layout.scale:
            pen.label((x + (left + right) / 2, y + baseline), label, room=right - left)


def _lights(pen: Pen, layout: Layout) -> None:
    lights = light_handles.lights_of(layout.state.scene)
    for pane in range(len(layout.corners) if layout.arrangement == "side by side" else 1):
        for index, position in light_handles.handles(layout, pane).items():
            color = np.array(lights[index].color)
            red, green, blue = (0.35 + 0.65 * srgb_from_linear(color / (color.max() or 1))).tolist()
            pen.disc(position, light_handles.RADIUS, (red, green, blue, 1))
            pen.label(position, str(index + 1), (0, 0, 0, 1), (0, 0, 0, 0))


def _probe(pen: Pen, layout: Layout, inspector: Inspector) -> None:
    probe = inspector.probe
    if probe is None or inspector.pane >= len(layout.corners):
        return
    view, pane = layout.view(), inspector.pane
    start, clicked = (layout.position(view, point, pane) for point in (probe.lit_at, probe.position))
    if start is None or clicked is None or not np.isfinite(start).all():
        return
    pixels = min(_ARROW_LENGTH * layout.scale, 0.4 * min(layout.size))
    across = navigation.unproject(view, layout.ndc(np.add(start, (0, pixels)), pane), probe.lit_at)
    vectors = {"V": probe.V, "N": probe.N}
    if probe.lights:
        light = probe.lights[inspector.light_index]
        vectors |= {"L": light.L, "R": light.R, "H": light.H}
    letters: dict[str, Array] = {}
    for name, vector in vectors.items():
        end = layout.position(view, probe.lit_at + np.linalg.norm(across - probe.lit_at) * vector, pane)
        if end is None or not np.isfinite(end).all():
            continue
        pen.arrow(start, end, ARROW_COLORS[name])
        length = float(np.linalg.norm(end - start))
        way = ((end - start) / length if length > 2 else np.array([0.6, 0.8])) * layout.scale
        way = np.array([-way[1], way[0]]) if name == "H" else way  # seen from the eye, H lies along L
        spot = end + 15 * way
        while any(np.abs(spot - other).max() < 20 * layout.scale for other in letters.values()):
            spot = spot + 6 * way
        letters[name] = spot
    for name, spot in letters.items():
        pen.label(spot, name, ARROW_COLORS[name])
    pen.disc(clicked, 2.5, theme.TEXT)
