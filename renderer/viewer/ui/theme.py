"""The fonts, sizes and colours of the interface."""

import numpy as np
from PIL import ImageFont
from slimgui import imgui, implot

from renderer.bundled import font_for_other_letters
from renderer.viewer.figure import ACCENT as ACCENT
from renderer.viewer.figure import FAINT as FAINT
from renderer.viewer.figure import TEXT as TEXT
from renderer.viewer.figure import WARM as WARM
from renderer.viewer.figure import Rgba as Rgba
from renderer.viewer.layout import PANEL_COLOR

FONT_SIZE = 16
RED: Rgba = 1.0, 0.45, 0.42, 1
BACKING: Rgba = 0.06, 0.065, 0.08, 0.86  # of text over the picture
ALARM: Rgba = 0.36, 0.06, 0.07, 0.93

# For the panel and whatever else has a fixed place beside the picture.
DOCKED = (
    imgui.WindowFlags.NO_DECORATION
    | imgui.WindowFlags.NO_MOVE
    # The window is cleared to its colour, which is far quicker in software.
    | imgui.WindowFlags.NO_BACKGROUND
    | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE
    | imgui.WindowFlags.NO_NAV
)

_COLORS: dict[str, Rgba] = {
    "TEXT": TEXT,
    "TEXT_DISABLED": FAINT,
    "POPUP_BG TITLE_BG TITLE_BG_ACTIVE": (0.14, 0.15, 0.175, 1),
    "FRAME_BG TAB CHECKBOX_SELECTED_BG": (0.18, 0.195, 0.23, 1),
    "BUTTON": (0.22, 0.24, 0.29, 1),
    "FRAME_BG_HOVERED FRAME_BG_ACTIVE BUTTON_HOVERED": (0.27, 0.31, 0.39, 1),
    "HEADER_HOVERED TAB_HOVERED": (0.24, 0.42, 0.7, 1),
    "BUTTON_ACTIVE HEADER HEADER_ACTIVE TAB_SELECTED": (0.2, 0.38, 0.66, 1),
    "CHECK_MARK PLOT_HISTOGRAM": ACCENT,
    "SEPARATOR BORDER": (0.26, 0.28, 0.33, 1),
    "SCROLLBAR_BG": (0, 0, 0, 0),
}
_SIZES = {
    "window_padding": (10, 8),
    "frame_padding": (6, 3),
    "item_spacing": (6, 5),
    "item_inner_spacing": (4, 4),
    "cell_padding": (3, 1),
    "separator_text_padding": (0, 4),
    "frame_rounding": 3,
    "grab_rounding": 3,
    "tab_rounding": 3,
    "window_rounding": 6,
    "scrollbar_size": 10,
    "grab_min_size": 6,
}


def load_fonts() -> imgui.Font:
    """Make Pillow's Aileron the default, and return ImGui's own font, which is monospaced.

    Both take the letters that they lack from Inter.
    """
    fonts = imgui.get_io().fonts
    fallback = imgui.FontConfig()
    sized = imgui.FontConfig()
    fallback.merge_mode = True
    fallback.size_pixels = sized.size_pixels = FONT_SIZE
    inter = font_for_other_letters().read_bytes()
    fonts.add_font_from_memory_ttf(ImageFont.load_default(FONT_SIZE).font_bytes, FONT_SIZE)  # type: ignore[union-attr]
    fonts.add_font_from_memory_ttf(inter, FONT_SIZE, fallback)
    mono = fonts.add_font_default(sized)
    fonts.add_font_from_memory_ttf(inter, FONT_SIZE, fallback)
    return mono


def apply(zoom: float) -> None:
    """Set the style.

    `zoom` is the part of the screen's scale that the framebuffer's own density does not give.
    """
    style = imgui.get_style()
    style.font_scale_main = zoom
    style.window_border_size = 0
    style.separator_text_border_size = 1
    for name, size in _SIZES.items():
        zoomed = np.multiply(size, zoom).tolist()  # type: ignore[call-overload]
        setattr(style, name, tuple(zoomed) if isinstance(size, tuple) else zoomed)
    for names, color in _COLORS.items():
        for name in names.split():
            style.colors[imgui.Col[name]] = color
    style.colors[imgui.Col.WINDOW_BG] = *PANEL_COLOR, 1
    plots = implot.get_style()
    plots.plot_padding = plots.legend_padding = 0, 2 * zoom
    plots.legend_inner_padding = 0, 0
    plots.legend_spacing = 12 * zoom, 0
    for part in (
        implot.Col.PLOT_BG,
        implot.Col.FRAME_BG,
        implot.Col.LEGEND_BG,
        implot.Col.LEGEND_BORDER,
    ):
        plots.colors[part] = 0, 0, 0, 0


def em(count: float) -> float:
    """Return a length in heights of the font."""
    return count * imgui.get_font_size()
