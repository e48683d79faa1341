"""Tables of numbers."""

from collections.abc import Iterable

import numpy as np
from slimgui import imgui

from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form


def begin_table(name: str, numbers: int = 3, name_width: float = 6.6) -> bool:
    """Start a table whose rows are a name, this many ems wide, and some numbers."""
    if not imgui.begin_table(name, 1 + numbers):
        return False
    imgui.table_setup_column("", imgui.TableColumnFlags.WIDTH_FIXED, theme.em(name_width))
    return True


def row(
    form: Form,
    name: str,
    numbers: Iterable[float | str],
    pattern: str = "{:z.3f}",
    swatch: Array | None = None,
    ink: theme.Rgba = theme.FAINT,
    hint: str = "",
) -> None:
    imgui.table_next_row()
    imgui.table_next_column()
    if swatch is not None:
        imgui.color_button(
            name, on_screen(swatch), imgui.ColorEditFlags.NO_TOOLTIP, (theme.em(1), theme.em(1))
        )
        imgui.same_line()
    imgui.text_colored(ink, name)
    form.explain(hint)
    for text in map(pattern.format, numbers):
        imgui.table_next_column()
        spare = imgui.get_content_region_avail()[0] - imgui.calc_text_size(text)[0]
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))
        imgui.text(text)


def light_row() -> None:
    """Make the last row stand out."""
    imgui.table_set_bg_color(imgui.TableBgTarget.ROW_BG0, (1, 1, 1, 0.08))


def on_screen(linear: Array) -> theme.Rgba:
    red, green, blue = srgb_from_linear(np.nan_to_num(linear)).tolist()
    return red, green, blue, 1
