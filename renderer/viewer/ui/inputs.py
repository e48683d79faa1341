"""Every input of the user's shaders, with what feeds it and a list from which to choose something
else.
"""

import re

from slimgui import imgui

from renderer.glsl.meanings import inputs_for
from renderer.gpu.programs import Input
from renderer.render.inspect.inputs import inputs_of, is_unfed, source_of
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.parameters import held_by

_AUTOMATIC, _BY_HAND = "(automatic)", "(a value of your own)"
_MOST_ROWS = 200


def build_inputs(state: State, painter: Painter, form: Form) -> None:
    inputs = inputs_of(painter.programs)[:_MOST_ROWS]
    if not inputs:
        return
    given = {name for owner in (state.scene, *state.scene.objects) for name in owner.parameters}
    doubts = [_doubt(each) for each in inputs if not each.is_among(given)]
    counts = [f"{doubts.count(word)} {word}" for word in ("unfed", "guessed") if word in doubts]
    if counts:
        imgui.set_next_item_open(True, imgui.Cond.ONCE)
    title = f"Inputs: {', '.join(counts)}" if counts else "Inputs"
    is_open, _ = imgui.collapsing_header(f"{title}###inputs")
    if not is_open:
        return
    imgui.push_id("inputs")
    for each in inputs:
        _row(state, painter, form, each, each.is_among(given))
    imgui.pop_id()


def _doubt(each: Input) -> str:
    if is_unfed(each):
        return "unfed"
    return "guessed" if each.feed and each.feed.how == "guess" else ""


def _row(state: State, painter: Painter, form: Form, each: Input, is_set: bool) -> None:
    doubt = "" if is_set else _doubt(each)
    if is_set:
        fed_by = _BY_HAND
    elif doubt == "unfed":
        fed_by = "nothing"
    elif each.feed:
        fed_by = f"{each.feed.input}?" if doubt == "guessed" else each.feed.input
    else:
        fed_by = "its initialiser"
    numbers = held_by(painter, each.name)
    by_hand = [_BY_HAND] if numbers and "mat" not in each.type else []
    options = [_AUTOMATIC, *by_hand, *inputs_for(each.type, each.kind)]

    id_ = form.label(each.name)
    ink = {"unfed": theme.RED, "guessed": theme.WARM}.get(doubt, theme.TEXT)
    imgui.push_style_color(imgui.Col.TEXT, ink)
    picked = form.choice(f"{id_} input", fed_by, options)
    imgui.pop_style_color()
    form.explain(f"{each.kind} {each.type} {each.name}: {'as set' if is_set else source_of(each)}")
    if picked is None:
        return
    names = {each.name, each.member_name, re.sub(r"\[\d+\]$", "", each.name)}
    for owner in (state.scene, *state.scene.objects):  # whatever was chosen before would win
        if names & {*owner.bind, *owner.parameters}:
            owner.bind = {name: value for name, value in owner.bind.items() if name not in names}
            owner.parameters = {
                name: value for name, value in owner.parameters.items() if name not in names
            }
    if options[picked] == _BY_HAND:
        value = numbers if len(numbers) > 1 else numbers[0]
        state.scene.parameters = state.scene.parameters | {each.name: value}
    elif options[picked] != _AUTOMATIC:
        state.scene.bind = state.scene.bind | {each.name: options[picked]}
    state.changed()
