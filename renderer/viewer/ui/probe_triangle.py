"""The Probe tab's Triangle page: what the three vertices hold, and the weights that mix them for
the pixel.
"""

import itertools

import numpy as np
from slimgui import imgui

from renderer.geometry.vectors import unit
from renderer.render.inspect.probe import Probe
from renderer.scene.placement import Array
from renderer.viewer.diagrams import LUMINANCE
from renderer.viewer.figure import ARROW_COLORS
from renderer.viewer.ui import numbers, theme
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.pen import Pen

NAMES = "ABC"
EDGE_COLORS: dict[str, theme.Rgba] = {"AB": theme.WARM, "AC": ARROW_COLORS["H"]}
_STORIES = {
    "flat": (
        "Flat shading lights the face once, at its centre and with its own normal. "
        "Every pixel gets that colour."
    ),
    "gouraud": (
        "Gouraud shading lights only A, B and C. The pixel mixes their colours, "
        "and misses a highlight between."
    ),
    "phong": (
        "Phong shading mixes the normals of A, B and C, makes the mix unit again, "
        "and lights the pixel with it."
    ),
}
_SHAPE = np.array([(0.5, 0), (0, 1), (1, 1)])  # of the diagram, from its top left
_STEPS = 20  # along each of its sides


def build_triangle(form: Form, probe: Probe, light: int) -> None:
    if not probe.corners:
        imgui.text_wrapped(
            "Only a triangle that the stock vertex and fragment shaders draw can be explained."
        )
        return
    imgui.text_wrapped(_STORIES[probe.shading])
    _diagram(probe)
    weights = np.array([corner.weight for corner in probe.corners])
    if not numbers.begin_table("triangle", 4, name_width=4.6):
        return
    if probe.shading == "flat":
        numbers.row(form, "centre", probe.lit_at, "{:z.4g}", hint="the mean of the face's corners")
        _cross_product(form, probe)
        numbers.row(
            form, "face's N", probe.N, ink=ARROW_COLORS["N"], hint="at right angles to the face"
        )
    else:
        numbers.row(form, "", [*NAMES, "pixel"], "{}")
        numbers.row(
            form,
            "weight",
            [*weights, 1],
            hint="the share of the triangle that lies opposite each vertex",
        )
        numbers.light_row()
        _normals(form, probe, weights)
    if probe.shading == "gouraud" and probe.lights:
        _vertex_lighting(form, probe, weights, light)
    imgui.end_table()


def vertex_colors(probe: Probe) -> Array:
    """Return what the vertices pass on under Gouraud shading, with the pixel's ambient light; or
    else their normals.
    """
    if probe.shading == "gouraud":
        return np.array([corner.color + probe.ambient + probe.emissive for corner in probe.corners])
    if probe.shading == "flat":
        return np.array([probe.color] * 3)
    return np.array([(0.5 + 0.5 * corner.N) ** 2.2 for corner in probe.corners])


def edges_of(probe: Probe) -> dict[str, Array]:
    """Return the two edges from A, in the order whose cross product is on the side of N."""
    A, B, C = (corner.position for corner in probe.corners)
    edges = {"AB": B - A, "AC": C - A}
    return edges if np.cross(B - A, C - A) @ probe.N >= 0 else dict(reversed(edges.items()))


def _cross_product(form: Form, probe: Probe) -> None:
    edges = edges_of(probe)
    for name, edge in edges.items():
        numbers.row(form, name, edge, ink=EDGE_COLORS[name], hint=f"the edge from A to {name[1]}")
    first, second = edges.values()
    cross = np.cross(first, second)
    name = " \N{MULTIPLICATION SIGN} ".join(edges)
    numbers.row(form, name, cross, "{:z.3g}", hint="their cross product, at right angles to both")
    hint = "the normal; a polygon that is not flat has the mean of its triangles'"
    numbers.row(form, "made unit", unit(cross[:, None])[:, 0], hint=hint)
    numbers.light_row()


def _normals(form: Form, probe: Probe, weights: Array) -> None:
    normals = np.array([corner.N for corner in probe.corners])
    mixed = weights @ normals
    for name, column in zip("xyz", np.vstack([normals, mixed]).T, strict=True):
        numbers.row(
            form,
            f"N.{name}",
            column,
            ink=ARROW_COLORS["N"],
            hint="the vertices' normals, and their mix",
        )
    if probe.shading == "phong":
        numbers.row(
            form,
            "length",
            [1, 1, 1, float(np.linalg.norm(mixed))],
            hint="a mix of unit vectors is shorter",
        )
        numbers.row(
            form,
            "made unit",
            unit(mixed[:, None])[:, 0],
            hint="N, before any normal map or height map",
        )
        numbers.light_row()


def _vertex_lighting(form: Form, probe: Probe, weights: Array, light: int) -> None:
    terms = [corner.lights[light] for corner in probe.corners]
    for name, vector in (("N.L", "L"), ("N.H", "H")):
        cosines = [
            corner.N @ getattr(own, vector)
            for corner, own in zip(probe.corners, terms, strict=True)
        ]
        numbers.row(
            form,
            name,
            cosines,
            ink=ARROW_COLORS[vector],
            hint=f"at each vertex, for light {light + 1}",
        )
    for name in ("diffuse", "specular"):
        values = np.array([getattr(own, name) for own in terms]) @ LUMINANCE
        hint = (
            f"the luminance of light {light + 1}'s term, before textures and shadows; "
            "the pixel's is the weighted sum"
        )
        numbers.row(form, name, [*values, weights @ values], hint=hint)
        numbers.light_row()


def draw_edges(pen: Pen, points: Array) -> None:
    """Draw the two edges whose cross product is the normal."""
    for (name, color), end in zip(EDGE_COLORS.items(), points[1:], strict=True):
        pen.arrow(points[0], end, color)
        middle = (points[0] + end) / 2
        outwards = middle - points.mean(axis=0)
        pen.label(middle + pen.pixels(20) * outwards / (np.linalg.norm(outwards) or 1), name, color)


def _diagram(probe: Probe) -> None:
    """Draw the triangle with equal sides, filled with what is mixed across it."""
    size = np.array([theme.em(8.4), theme.em(7.3)])
    pad = theme.em(0.9)
    start = np.add(
        imgui.get_cursor_screen_pos(), ((imgui.get_content_region_avail()[0] - size[0]) / 2, pad)
    )
    points = start + _SHAPE * size
    colors = vertex_colors(probe)
    pen = Pen(1, theme.em(1) / theme.FONT_SIZE, imgui.get_window_draw_list())
    for i, j in itertools.combinations_with_replacement(range(_STEPS), 2):
        # Each cell reaches on to side BC, under the later ones, so that no seam shows.
        b, c, rest = i, j - i, _STEPS - j
        cell = np.array([(rest, b, c), (0, b + rest, c), (0, b, c + rest)]) / _STEPS
        weights = np.array([rest - 2 / 3, b + 1 / 3, c + 1 / 3]) / _STEPS
        pen.triangle(cell @ points, numbers.on_screen(weights @ colors))
    pixel = np.array([corner.weight for corner in probe.corners]) @ points
    if probe.shading == "flat":
        draw_edges(pen, points)
    for name, point, corner, color in zip(NAMES, points, probe.corners, colors, strict=True):
        if probe.shading != "flat":
            pen.disc(point, 8, numbers.on_screen(color))
            pen.line(pixel, point, (1, 1, 1, 0.6), 1)
            side = -1 if name == "B" else 1
            pen.label(np.add(point, (side * theme.em(2.5), 0)), f"{name} {corner.weight:z.2f}")
    pen.disc(pixel, 3, theme.TEXT)
    imgui.dummy((0, size[1] + 2 * pad))
