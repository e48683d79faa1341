"""What is drawn on the picture: the panes' labels, wipes, light handles and the probe's arrows."""

import contextlib
import itertools

import numpy as np
from slimgui import imgui

from renderer.errors import RendererError
from renderer.render.inspect.probe import Probe
from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array
from renderer.viewer import gizmo, light_handles, navigation, section
from renderer.viewer.figure import ARROW_COLORS
from renderer.viewer.inspector import Inspector
from renderer.viewer.layout import WindowLayout
from renderer.viewer.lighting import lights_of
from renderer.viewer.pointer import Pointer
from renderer.viewer.ui import numbers, probe_triangle, theme
from renderer.viewer.ui.pen import OUTLINE, Pen
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import methods_in, printable

_AXIS_COLORS: list[theme.Rgba] = [(1, 0.4, 0.4, 1), (0.4, 0.85, 0.4, 1), (0.45, 0.62, 1, 1)]
_ARROW_LENGTH = 130  # pixels at a scale of 1, when seen from the side
# Pixels at a scale of 1; a smaller one has no room for arrows at its corners.
_SMALLEST_TRIANGLE = 24


def draw(viewport: Viewport, layout: WindowLayout, pointer: Pointer, ratio: float) -> None:
    inspector = viewport.inspector
    progress = viewport.painter.progress
    pen = Pen(ratio, layout.scale)
    pen.list.push_clip_rect((0, 0), pen.at(layout.area))
    _comparison(pen, layout)
    if progress:
        pen.label((layout.area[0] / 2, 56 * layout.scale), progress, room=layout.area[0])
    with contextlib.suppress(RendererError):  # a camera that gives no view; drawing has reported it
        _caption(pen, layout)
        _section(pen, layout)
        _chosen_part(pen, layout)
        _lights(pen, layout)
        _probe(pen, layout, inspector)
        _move_handles(pen, viewport, layout)
        if gizmo.is_shown(layout) or (pointer.moves_camera and layout.state.scene.objects):
            _gizmo(pen, layout)
        if pointer.button is None and pointer.grip():
            imgui.set_mouse_cursor(imgui.MouseCursor.HAND)
    pen.list.pop_clip_rect()


def _comparison(pen: Pen, layout: WindowLayout) -> None:
    scene = layout.state.scene
    labels = [printable(variant.label_in(scene)) for variant in layout.variants]
    width, height = layout.size
    baseline = height - 22 * layout.scale
    if layout.arrangement == "difference":
        gain = layout.state.comparison.gain
        text = f"{labels[0]} against {labels[1]}, x {gain:.0f}"
        pen.label((width / 2, baseline), text, room=width)
        return
    for pane, (label, (x, y)) in enumerate(zip(labels, layout.corners, strict=False)):
        left, right = layout.span(pane)
        if layout.arrangement == "wipe" and pane:
            pen.line((left, 0), (left, height), theme.TEXT, 1.5)
            pen.disc((left, height / 2), 9, theme.TEXT)
            for side in (-2.5, 2.5):
                groove = left + side * layout.scale
                half = 4 * layout.scale
                pen.line((groove, height / 2 - half), (groove, height / 2 + half), OUTLINE, 1.2)
        elif pane and y == layout.corners[pane - 1][1] and x:
            pen.line((x, y), (x, y + height), OUTLINE, 1)
        elif y:
            pen.line((0, y), (layout.area[0], y), OUTLINE, 1)
        if right - left > 70 * layout.scale:
            pen.label((x + (left + right) / 2, y + baseline), label, room=right - left)


def _caption(pen: Pen, layout: WindowLayout) -> None:
    """With the panel hidden, nothing else would say how the picture is made."""
    width, height = layout.area
    if not layout.state.panel and (text := methods_in(layout.scenes())):
        lift = 54 if layout.variants else 22  # clear of the variants' labels
        pen.label((width / 2, height - lift * layout.scale), printable(text), room=width)


def _section(pen: Pen, layout: WindowLayout) -> None:
    view = layout.view()
    for pane in _panes_apart(layout):
        if (handle := section.handle(layout, pane)) is None:
            continue
        corners = [layout.position(view, corner, pane) for corner in section.outline(layout)]
        if all(corner is not None for corner in corners):
            pen.outline(np.array(corners), theme.WARM)
        normal = 0.15 * layout.bounds.radius * section.plane_of(layout.state.scene)[0]
        for way in (normal, -normal):
            if (tip := layout.position(view, section.center(layout) + way, pane)) is not None:
                pen.arrow(handle, tip, theme.WARM)
        pen.disc(handle, 8, theme.WARM)


def _chosen_part(pen: Pen, layout: WindowLayout) -> None:
    if layout.state.outlined is None or not layout.state.panel:
        return
    view = layout.view()
    for pane in _panes_apart(layout):
        corners = [layout.position(view, corner, pane) for corner in layout.state.outlined]
        # A corner's number has a bit for each axis.
        for index, axis in itertools.product(range(8), (1, 2, 4)):
            start = corners[index]
            end = corners[index | axis]
            if not index & axis and start is not None and end is not None:
                pen.line(start, end, theme.ACCENT, 1.5)


def _move_handles(pen: Pen, viewport: Viewport, layout: WindowLayout) -> None:
    for pane in _panes_apart(layout):
        for axis, arrow in gizmo.arrows(viewport, layout, pane).items():
            pen.arrow(arrow.start, arrow.tip, _AXIS_COLORS[axis])
            pen.disc(arrow.start, 3, theme.TEXT)


def _gizmo(pen: Pen, layout: WindowLayout) -> None:
    for axis, sign, position in gizmo.ends(layout):
        color = _AXIS_COLORS[axis]
        if sign > 0:
            pen.line(gizmo.center(layout), position, color, 2)
            pen.disc(position, gizmo.END_RADIUS, color)
            pen.label(position, section.AXES[axis], (0, 0, 0, 1), (0, 0, 0, 0))
        else:
            pen.disc(position, gizmo.END_RADIUS / 2, (*color[:3], 0.6))


def _panes_apart(layout: WindowLayout) -> range:
    return range(len(layout.corners) if layout.arrangement == "side by side" else 1)


def _lights(pen: Pen, layout: WindowLayout) -> None:
    lights = lights_of(layout.state)
    for pane in _panes_apart(layout):
        for index, position in light_handles.handles(layout, pane).items():
            color = np.array(lights[index].color)
            red, green, blue = (0.35 + 0.65 * srgb_from_linear(color / (color.max() or 1))).tolist()
            alpha = 0.45 if light_handles.is_behind(layout, index) else 1
            pen.disc(position, light_handles.RADIUS, (red, green, blue, alpha))
            pen.label(position, str(index + 1), (0, 0, 0, 1), (0, 0, 0, 0))


def _probe(pen: Pen, layout: WindowLayout, inspector: Inspector) -> None:
    probe = inspector.probe
    if probe is None or inspector.pane >= len(layout.corners):
        return
    view, pane = layout.view(), inspector.pane
    start = layout.position(view, probe.lit_at, pane)
    clicked = layout.position(view, probe.position, pane)
    if start is None or clicked is None or not np.isfinite(start).all():
        return
    pixels = min(_ARROW_LENGTH * layout.scale, 0.4 * min(layout.size))
    across = navigation.unproject(view, layout.ndc(np.add(start, (0, pixels)), pane), probe.lit_at)
    vectors = {"V": probe.V, "N": probe.N}
    reach = float(np.linalg.norm(across - probe.lit_at))
    # Under Phong shading the vectors say it all.
    if inspector.page == "Triangle" or probe.shading != "phong":
        _triangle(pen, layout, probe, pane, reach / 2, is_explained=inspector.page == "Triangle")
    if probe.lights:
        light = probe.lights[inspector.light_index]
        vectors |= {"L": light.L, "R": light.R, "H": light.H}
    if inspector.page == "Triangle" and layout.state.panel:  # the others would hide its corners
        vectors = {"N": probe.N}
    letters: dict[str, Array] = {}
    for name, vector in vectors.items():
        end = layout.position(view, probe.lit_at + reach * vector, pane)
        if end is None or not np.isfinite(end).all():
            continue
        pen.arrow(start, end, ARROW_COLORS[name])
        length = float(np.linalg.norm(end - start))
        way = ((end - start) / length if length > 2 else np.array([0.6, 0.8])) * layout.scale
        # Seen from the eye, H lies along L.
        way = np.array([-way[1], way[0]]) if name == "H" else way
        spot = end + 15 * way
        while any(np.abs(spot - other).max() < 20 * layout.scale for other in letters.values()):
            spot = spot + 6 * way
        letters[name] = spot
    for name, spot in letters.items():
        pen.label(spot, name, ARROW_COLORS[name])
    pen.disc(clicked, 2.5, theme.TEXT)


def _triangle(
    pen: Pen, layout: WindowLayout, probe: Probe, pane: int, reach: float, is_explained: bool
) -> None:
    """Outline the probed triangle, with each vertex's normal and weight, and under Gouraud shading
    its colour.
    """
    view = layout.view()
    points = [
        at
        for corner in probe.corners
        if (at := layout.position(view, corner.position, pane)) is not None
    ]
    if len(points) < 3:
        return
    pen.outline(np.array(points), theme.TEXT)
    if np.ptp(points, axis=0).max() < _SMALLEST_TRIANGLE * layout.scale:
        return
    if probe.shading == "flat":
        if is_explained:
            probe_triangle.draw_edges(pen, np.array(points))
        return
    colors = probe_triangle.vertex_colors(probe)
    middle = np.mean(points, axis=0)
    for name, corner, at, color in zip(
        probe_triangle.NAMES, probe.corners, points, colors, strict=True
    ):
        if (tip := layout.position(view, corner.position + reach * corner.N, pane)) is not None:
            pen.arrow(at, tip, ARROW_COLORS["N"])
        if probe.shading == "gouraud":
            pen.disc(at, 6, numbers.on_screen(color))
        outwards = (at - middle) / (np.linalg.norm(at - middle) or 1) * layout.scale
        pen.label(at + (38, 22) * outwards, f"{name} {corner.weight:z.2f}")
