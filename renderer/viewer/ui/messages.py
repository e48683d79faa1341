"""Text over the picture: errors, notices, the progress of slow work, and the keys."""

from collections.abc import Iterator

from slimgui import imgui

from renderer.viewer.keys import BINDINGS
from renderer.viewer.layout import WindowLayout
from renderer.viewer.pointer import GESTURES
from renderer.viewer.ui import theme
from renderer.viewer.words import printable

_FLAGS = (
    imgui.WindowFlags.NO_DECORATION
    | imgui.WindowFlags.NO_INPUTS
    | imgui.WindowFlags.ALWAYS_AUTO_RESIZE
    | imgui.WindowFlags.NO_FOCUS_ON_APPEARING
)
_MOST_LINES = 14  # of an error; the terminal has them all


def draw(
    layout: WindowLayout, progress: tuple[str, float] | None, ratio: float, mono: imgui.Font
) -> None:
    state = layout.state
    room = layout.area[0] / ratio
    state.error_boxes = []
    pen = imgui.get_background_draw_list()
    top = theme.em(0.6)
    failures = list(state.errors.values())
    if state.notice and state.notice.bad:
        failures.append(state.notice.text)
    boxes = [("\n".join(text.split("\n")[:_MOST_LINES]), mono, theme.ALARM) for text in failures]
    if progress:
        words = "{}: {:.0%}. Escape cancels".format(*progress)
        boxes.append((words, imgui.get_font(), theme.BACKING))
    elif state.notice and not state.notice.bad:
        boxes.append((state.notice.text, imgui.get_font(), theme.BACKING))
    pad = theme.em(0.5)
    for text, font, color in boxes:
        imgui.push_font(font, theme.FONT_SIZE)
        text = printable(text[:4000])
        wrap = max(room - 4.4 * pad, pad)
        width, height = imgui.calc_text_size(text, wrap_width=wrap)
        left = round((room - width) / 2)
        bottom = top + height + 2 * pad
        pen.add_rect_filled(
            (left - pad, top), (left + width + pad, bottom), imgui.get_color_u32(color), pad / 2
        )
        pen.add_text(
            font, theme.em(1), (left, top + pad), imgui.get_color_u32(theme.TEXT), text, wrap
        )
        if progress and color == theme.BACKING:
            ends = (left, bottom - pad * 0.7), (left + width * progress[1], bottom - pad * 0.3)
            pen.add_rect_filled(*ends, imgui.get_color_u32(theme.ACCENT))
        if color == theme.ALARM:
            state.error_boxes += _line_boxes(text, (left, top + pad), width, wrap, ratio)
        top = bottom + pad
        imgui.pop_font()
    if state.help:
        _keys()


def _line_boxes(
    text: str, corner: tuple[float, float], width: float, wrap: float, ratio: float
) -> Iterator[tuple[tuple[float, ...], str]]:
    """Yield the pixels of each line of an error, with the text up to its end."""
    (left, top), lines = corner, text.split("\n")
    for count, line in enumerate(lines, 1):
        bottom = top + imgui.calc_text_size(line or " ", wrap_width=wrap)[1]
        edges = left, top, left + width, bottom
        yield tuple(ratio * edge for edge in edges), "\n".join(lines[:count])
        top = bottom


def _keys() -> None:
    groups = {"Mouse": GESTURES} | {
        title: {", ".join(binding.keys): binding.purpose for binding in group}
        for title, group in BINDINGS.items()
    }
    width, height = imgui.get_io().display_size
    # So that all of it fits a small window.
    zoom = min(1, width / theme.em(48), height / theme.em(44))
    imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
    imgui.set_next_window_focus()
    imgui.push_style_color(imgui.Col.WINDOW_BG, (*theme.BACKING[:3], 0.98))
    imgui.push_style_var_y(imgui.StyleVar.ITEM_SPACING, theme.em(0.2 * zoom))
    imgui.push_font(None, max(theme.FONT_SIZE * zoom, 4))
    imgui.begin("keys", flags=_FLAGS)
    for column in (("Mouse", "Camera", "Window"), ("Shading", "Show")):
        imgui.begin_group()
        for title in column:
            imgui.text_colored(theme.ACCENT, title)
            for keys, purpose in groups[title].items():
                imgui.text(keys)
                imgui.same_line(theme.em(9.2 if "Mouse" in column else 5.5))
                imgui.text_disabled(purpose)
            imgui.dummy((0, theme.em(0.3)))
        if "Mouse" not in column:
            imgui.text_disabled(
                "Shift steps backwards, or looks from behind.\n"
                "Ctrl+click on a slider types a value."
            )
        imgui.end_group()
        imgui.same_line(0, theme.em(1.5))
    imgui.end()
    imgui.pop_font()
    imgui.pop_style_var()
    imgui.pop_style_color()
