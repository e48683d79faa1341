"""The source view: a shader's lines, each with the values that it gave at one pixel."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from renderer.glsl.source import is_stock
from renderer.render.inspect.trace import TracedValue
from renderer.scene.watch import Watch
from renderer.viewer import actions, editor
from renderer.viewer.colouring import Piece, coloured
from renderer.viewer.layout import WindowLayout
from renderer.viewer.source_view import FEW_TURNS, SourceView
from renderer.viewer.tweaks import Literal
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form
from renderer.viewer.words import printable

_INKS: dict[str, theme.Rgba] = {
    "plain": theme.TEXT,
    "comment": (0.5, 0.62, 0.52, 1),
    "directive": theme.FAINT,
    "keyword": (0.85, 0.6, 0.95, 1),
    "type": (0.45, 0.72, 1, 1),
    "function": (0.92, 0.88, 0.6, 1),
    "number": (0.4, 0.92, 0.8, 1),
}
_DIM = 0.5  # the alpha of a line that did not run
_MOST_PIECES = 300  # of a line
_NAN: theme.Rgba = 1, 0.4, 1, 1
_MOST_LINES = 5000
_FONT_SIZE = 13


def window(
    source: SourceView, form: Form, mono: imgui.Font, layout: WindowLayout, ratio: float
) -> None:
    """Build it between the picture and the panel."""
    imgui.set_next_window_pos((layout.area[0] / ratio, 0))
    imgui.set_next_window_size((layout.source_width / ratio, layout.window[1] / ratio))
    imgui.begin("source", flags=theme.DOCKED)
    _heading(source, form)
    size = 0, -imgui.get_frame_height_with_spacing()
    if imgui.begin_child("lines", size, window_flags=imgui.WindowFlags.HORIZONTAL_SCROLLBAR):
        imgui.push_font(mono, _FONT_SIZE)
        imgui.push_style_var_y(imgui.StyleVar.ITEM_SPACING, 2)
        _lines(source, form)
        imgui.pop_style_var()
        imgui.pop_font()
    imgui.end_child()
    _footer(form)
    imgui.end()


def _heading(source: SourceView, form: Form) -> None:
    state, trace = form.state, source.trace
    if imgui.button("Close"):
        form.asked.append(partial(actions.toggle_source, state))
    form.explain("close the source (E or Escape)")
    imgui.same_line()
    imgui.set_next_item_width(theme.em(11))
    names = [path.name for path in source.files]
    current = source.path.name if source.path else ""
    if (picked := form.choice("##file", current, names)) is not None:
        form.asked.append(partial(source.show, source.files[picked]))
    if trace and len(trace.pass_names) > 1:
        imgui.same_line()
        imgui.set_next_item_width(theme.em(8))
        if (picked := form.choice("##pass", trace.pass_name, trace.pass_names)) is not None:
            form.asked.append(partial(source.show, pass_name=trace.pass_names[picked]))
    imgui.same_line()
    imgui.text_disabled("pixel {}, {}".format(*source.pixel or ()) if trace else "click a pixel")

    if watch := state.scene.watch:
        label = printable(f"Stop watching {watch.expression}") + "###stop"
        form.buttons((label, "show the picture again", partial(actions.watch, state, None)))
    if site := trace and trace.first_nan:
        label = printable(f"First NaN: {site.path.name}:{site.lines[-1]}, {site.expression}")
        imgui.push_style_color(imgui.Col.TEXT, _NAN)
        form.buttons((f"{label}###nan", "go to the line that made it", source.show_first_nan))
        imgui.pop_style_color()


def _footer(form: Form) -> None:
    """It is under the lines, so that they do not move when it appears."""
    state = form.state

    def revert() -> None:
        state.tweaks.revert()
        state.changed()

    if state.tweaks.paths:
        form.buttons(
            ("Write to the file", "keep the numbers that you dragged", state.tweaks.write),
            ("Revert", "go back to the file's numbers", revert),
        )
    else:
        imgui.text_disabled("Drag a number. Click a line's number to edit it there.")


def _lines(source: SourceView, form: Form) -> None:
    values = source.trace.values if source.trace else ()
    ran = {line for value in values if value.runs for line in value.lines}
    for number, pieces in enumerate(coloured(source.text[:_MOST_LINES]), 1):
        text = source.text[number - 1]
        if text.strip(" \t{}") in ("", "else") and number - 1 in ran:
            ran.add(number)
        if imgui.is_rect_visible((1e6, theme.em(1))):
            imgui.push_id(number)
            is_dim = source.trace and number not in ran
            imgui.push_style_var(imgui.StyleVar.ALPHA, _DIM if is_dim else 1)
            _code(source, form, number, pieces[:_MOST_PIECES])
            imgui.pop_style_var()
            imgui.pop_id()
        else:
            imgui.dummy((0, theme.em(1)))
        if source.marked == number:
            imgui.set_scroll_here_y(0.3)
            source.marked = None
        _values_of_line(source, form, number, text)


def _code(source: SourceView, form: Form, number: int, pieces: Sequence[Piece]) -> None:
    first_nan = source.trace and source.trace.first_nan
    path = source.path or Path()
    is_culprit = first_nan and first_nan.path == path and number in first_nan.lines
    if _pressable(f"line {number}", f"{number:4}  ", theme.FAINT):
        form.asked.append(lambda: form.state.say(editor.open_at(path, number)))
    form.explain("open your editor at this line")
    numbers = itertools.count(1)
    for piece in pieces:
        imgui.same_line(0, 0)
        ink = _NAN if is_culprit else _INKS[piece.kind]
        if piece.kind == "number" and not is_stock(path):
            _pressable(f"number {next(numbers)} of line {number}", piece.text, ink)
            _drag(source, form, number, piece)
        else:
            imgui.text_colored(ink, printable(piece.text[:400].replace("\t", "    ")))


def _pressable(id_: str, text: str, ink: theme.Rgba) -> bool:
    corner = imgui.get_cursor_screen_pos()
    pressed = imgui.invisible_button(id_, imgui.calc_text_size(text))
    ink = theme.TEXT if imgui.is_item_hovered() or imgui.is_item_active() else ink
    imgui.get_window_draw_list().add_text(corner, imgui.get_color_u32(ink), text)
    return pressed


def _drag(source: SourceView, form: Form, number: int, piece: Piece) -> None:
    form.explain("drag it left or right; the file stays as it is until you write it")
    if imgui.is_item_hovered() or imgui.is_item_active():
        imgui.set_mouse_cursor(imgui.MouseCursor.RESIZE_EW)
    if imgui.is_item_activated():
        source.held = Literal(source.text[number - 1], piece.start, piece.start + len(piece.text))
    if imgui.is_item_active() and source.held:
        right, _ = imgui.get_mouse_drag_delta(imgui.MouseButton.LEFT, 0)
        pixels = right * _FONT_SIZE / theme.em(1)  # at a scale of 1
        if (text := source.held.dragged(pixels)) != source.text[number - 1]:
            form.asked.append(partial(source.set_line, number, text))


def _values_of_line(source: SourceView, form: Form, number: int, text: str) -> None:
    values = [value for value in source.values.get(number, ()) if value.value is not None]
    groups = [list(group) for _, group in itertools.groupby(values, lambda value: value.expression)]
    for place, corners in enumerate(groups):
        in_one_line = text + corners[0].expression + _spelled(np.asarray(corners[0].value))
        needed, _ = imgui.calc_text_size(in_one_line)
        if len(groups) == len(corners) == 1 and needed + theme.em(8) < imgui.get_window_width():
            imgui.same_line(0, theme.em(1.5))
        else:
            imgui.set_cursor_pos_x(theme.em(6))
        imgui.push_id(f"{number} {place}")
        _values(source, form, number, corners)
        imgui.pop_id()


def _values(source: SourceView, form: Form, number: int, corners: Sequence[TracedValue]) -> None:
    first = corners[0]
    if imgui.small_button(printable(first.expression)):
        watch = Watch(first.path, number, first.expression)
        form.asked.append(partial(actions.watch, form.state, watch))
    form.explain("show it over the whole picture")
    imgui.same_line()
    imgui.begin_group()
    for own in corners:
        vertex = "" if own.corner is None or len(corners) == 1 else f"vertex {own.corner + 1}: "
        for turn, value in enumerate(own.turns or [np.asarray(own.value)], 1):
            label = f"turn {turn}: " if len(own.turns) > 1 else ""
            ink = _NAN if np.isnan(value).any() else theme.WARM
            imgui.text_colored(ink, f"{vertex}{label}{_spelled(value)}")
        if own.runs > FEW_TURNS:
            imgui.same_line()
            start = "hide the" if own.turns else "the last of"
            if imgui.small_button(f"{start} {own.runs:,} turns###turns{own.corner}"):
                form.asked.append(partial(source.toggle_turns, number))
    imgui.end_group()


def _spelled(value: NDArray[Any]) -> str:
    words = [
        f"{number:.5g}" if isinstance(number, float) else str(number).lower()
        for number in value.tolist()
    ]
    return words[0] if len(words) == 1 else f"({', '.join(words)})"
