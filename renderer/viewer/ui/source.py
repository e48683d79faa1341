"""The source view: a shader's lines, each with the values that it gave at one pixel."""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from renderer.render.inspect.trace import Trace, TracedValue
from renderer.scene.watch import Watch
from renderer.viewer import actions
from renderer.viewer.layout import Layout
from renderer.viewer.source_view import FEW_TURNS, SourceView
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form
from renderer.viewer.words import printable

_DIM: theme.Rgba = 0.42, 0.44, 0.49, 1
_NAN: theme.Rgba = 1, 0.4, 1, 1
_MOST_LINES = 5000


def window(source: SourceView, form: Form, mono: imgui.Font, layout: Layout, ratio: float) -> None:
    """Build it between the picture and the panel."""
    imgui.set_next_window_pos((layout.area[0] / ratio, 0))
    imgui.set_next_window_size((layout.source_width / ratio, layout.window[1] / ratio))
    imgui.begin("source", flags=theme.DOCKED)
    if imgui.button("Close"):
        form.asked.append(partial(actions.toggle_source, form.state))
    form.explain("close the source (E or Escape)")
    imgui.same_line()
    _build(source, form, mono)
    imgui.end()


def _build(source: SourceView, form: Form, mono: imgui.Font) -> None:
    state, trace = form.state, source.trace
    if watch := state.scene.watch:
        if imgui.button(printable(f"Stop watching {watch.expression}") + "###stop"):
            form.asked.append(partial(actions.watch, state, None))
        imgui.same_line()
    if not (trace and source.path):
        imgui.text_wrapped(
            "Click a pixel that a shader draws, to see what each of its lines computed there."
        )
        return
    _choices(source, trace, form)
    if imgui.begin_child("lines", window_flags=imgui.WindowFlags.HORIZONTAL_SCROLLBAR):
        imgui.push_font(mono, 13)
        imgui.push_style_var_y(imgui.StyleVar.ITEM_SPACING, 2)
        ran = {line for value in trace.values if value.runs for line in value.lines}
        for number, text in enumerate(source.text[:_MOST_LINES], 1):
            if text.strip(" \t{}") in ("", "else") and number - 1 in ran:
                ran.add(number)
            _line(source, form, number, text, number in ran)
        imgui.pop_style_var()
        imgui.pop_font()
    imgui.end_child()


def _choices(source: SourceView, trace: Trace, form: Form) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text_disabled("pixel {}, {}".format(*source.pixel or ()))
    if len(trace.pass_names) > 1:
        imgui.same_line()
        imgui.set_next_item_width(theme.em(9))
        if (picked := form.choice("##pass", trace.pass_name, trace.pass_names)) is not None:
            form.asked.append(partial(source.show, pass_name=trace.pass_names[picked]))
    imgui.same_line()
    imgui.set_next_item_width(theme.em(11))
    if (
        picked := form.choice(
            "##file", source.path.name if source.path else "", [own.name for own in trace.files]
        )
    ) is not None:
        form.asked.append(partial(source.show, trace.files[picked]))
    if site := trace.first_nan:
        imgui.same_line()
        imgui.push_style_color(imgui.Col.TEXT, _NAN)
        if imgui.button(
            printable(f"First NaN: {site.path.name}:{site.lines[-1]}, {site.expression}") + "###nan"
        ):
            form.asked.append(partial(source.show, site.path, line=site.lines[-1]))
        imgui.pop_style_color()


def _line(source: SourceView, form: Form, number: int, text: str, ran: bool) -> None:
    first_nan = source.trace and source.trace.first_nan
    is_culprit = first_nan and first_nan.path == source.path and number in first_nan.lines
    ink = _NAN if is_culprit else theme.TEXT if ran else _DIM
    imgui.text_colored(ink, printable(f"{number:4}  {text.expandtabs(4)[:400]}"))
    if source.marked == number:
        imgui.set_scroll_here_y(0.3)
        source.marked = None
    values = [value for value in source.values.get(number, ()) if value.value is not None]
    groups = [list(group) for _, group in itertools.groupby(values, lambda value: value.expression)]
    for place, corners in enumerate(groups):
        if len(groups) == len(corners) == 1 and len(text) < 70:
            imgui.same_line(0, theme.em(1.5))
        else:
            imgui.set_cursor_pos_x(theme.em(6))
        imgui.push_id(f"{number} {place}")
        _values(source, form, number, corners)
        imgui.pop_id()


def _values(source: SourceView, form: Form, number: int, corners: Sequence[TracedValue]) -> None:
    first = corners[0]
    if imgui.small_button(printable(first.expression)):
        form.asked.append(
            partial(actions.watch, form.state, Watch(first.path, number, first.expression))
        )
    form.explain("show it over the whole picture")
    imgui.same_line()
    imgui.begin_group()
    for own in corners:
        vertex = "" if own.corner is None or len(corners) == 1 else f"vertex {own.corner + 1}: "
        for turn, value in enumerate(own.turns or [np.asarray(own.value)], 1):
            label = f"turn {turn}: " if len(own.turns) > 1 else ""
            imgui.text_colored(
                _NAN if np.isnan(value).any() else theme.WARM, f"{vertex}{label}{_spelled(value)}"
            )
        if own.runs > FEW_TURNS:
            imgui.same_line()
            if imgui.small_button(
                f"{'hide the' if own.turns else 'the last of'} {own.runs:,} "
                f"turns###turns{own.corner}"
            ):
                form.asked.append(partial(source.toggle_turns, number))
    imgui.end_group()


def _spelled(value: NDArray[Any]) -> str:
    words = [
        f"{number:.5g}" if isinstance(number, float) else str(number).lower()
        for number in value.tolist()
    ]
    return words[0] if len(words) == 1 else f"({', '.join(words)})"
