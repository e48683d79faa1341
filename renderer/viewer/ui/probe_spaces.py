"""The Probe tab's Spaces page: the point in each space, with the matrix that takes it to
the next.
"""

from collections.abc import Iterable

from slimgui import imgui

from renderer.render.inspect.spaces import Spaces
from renderer.scene.placement import Array
from renderer.viewer.ui import numbers, theme
from renderer.viewer.ui.form import Form


def build_spaces(form: Form, spaces: Spaces) -> None:
    def point(name: str, values: Iterable[float], hint: str) -> None:
        numbers.row(form, name, map(_short, values), "{}", ink=theme.ACCENT, hint=hint)
        numbers.light_row()

    def matrix(name: str, rows: Array, hint: str) -> None:
        imgui.push_style_color(imgui.Col.TEXT, theme.FAINT)
        for label, values in zip((name, "matrix", "", ""), rows, strict=False):
            numbers.row(form, label, map(_short, values), "{}", hint=hint)
        imgui.pop_style_color()

    if numbers.begin_table("spaces", 4, name_width=4.6):
        point("object", (*spaces.object, 1), "as the mesh has it: a_Position")
        matrix(
            "model", spaces.model_matrix, "scales, rotates and translates the object: u_ModelMatrix"
        )
        point(
            "world",
            (*spaces.world, 1),
            "where the lights are, and where the lighting equation runs",
        )
        matrix(
            "view", spaces.view_matrix, "moves the eye to the origin, looking down -Z: u_ViewMatrix"
        )
        point(
            "view",
            (*spaces.view, 1),
            "X is right, Y is up, and -Z is the distance ahead of the eye",
        )
        matrix(
            "projection",
            spaces.projection_matrix,
            "under perspective it puts the distance in w: u_ProjectionMatrix",
        )
        point("clip", spaces.clip, "gl_Position; what lies outside -w to w is clipped")
        point(
            "divided", spaces.ndc, "normalised device coordinates: clip divided by w, from -1 to 1"
        )
        point("screen", spaces.screen, "pixels from the top left, and the depth from 0 to 1")
        matrix(
            "normal",
            spaces.normal_matrix,
            "the model matrix's inverse transpose; u_NormalMatrix is this, times a number",
        )
        imgui.end_table()


def _short(value: float) -> str:
    """Five or six characters, if the number allows."""
    if abs(value) < 10:
        return f"{value:z.3f}"
    return f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"
