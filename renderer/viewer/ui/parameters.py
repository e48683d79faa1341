"""Controls for the uniforms that the user's shaders declare."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from slimgui import imgui

from renderer.bundled import TEST_PICTURE
from renderer.errors import ShaderError
from renderer.formats.sources import is_picture_name
from renderer.glsl.inputs import IN_A_SPACE
from renderer.glsl.parameters import Parameter
from renderer.gpu.programs import Input
from renderer.render.inspect.inputs import inputs_of
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui.form import Form, edit_color, edit_numbers
from renderer.viewer.words import printable

_MOST_ROWS = 16  # of an array
_MOST_PICTURES = 300


def build_parameters(state: State, painter: Painter, form: Form) -> None:
    owners = [
        owner
        for owner in (state.scene, *state.scene.objects, *state.scene.buffers)
        if owner.parameters
    ]
    given = {name for owner in owners for name in owner.parameters}
    declared = {
        name: parameter
        for program in painter.programs
        for name, parameter in program.parameters.items()
    }
    inputs = (each for each in inputs_of(painter.programs) if each.name in declared)
    parameters = {
        each.name: declared[each.name]
        for each in inputs
        if _is_by_hand(each, declared[each.name], given)
    }
    if not (parameters or (owners and painter.errors)):
        return
    imgui.separator_text("Parameters")
    imgui.push_id("parameters")
    for parameter in sorted(
        parameters.values(), key=lambda each: (str(each.line.path), each.line.number, each.name)
    ):
        # An object's own value hides the scene's, so that is the one to edit.
        holders = [owner for owner in reversed(owners) if parameter.name in owner.parameters] or [
            state.scene
        ]
        value = _edit(
            form,
            parameter,
            holders[0].parameters.get(parameter.name),
            held_by(painter, parameter.name),
        )
        if value is not None:
            for owner in holders:
                owner.parameters = owner.parameters | {parameter.name: value}
            form.changed()
    imgui.pop_id()

    def reset() -> None:
        for owner in owners:
            owner.parameters = {}
        state.changed()

    if owners:
        form.label("")
        form.buttons(("Reset parameters", "go back to the values in the shader's file", reset))


def held_by(painter: Painter, name: str) -> list[float]:
    """Return the numbers that a uniform was last drawn with."""
    slot = next(
        (program.slots[name] for program in painter.programs if name in program.parameters), None
    )
    return [] if slot is None or slot.held is None else np.ravel(slot.held).tolist()


def _is_by_hand(each: Input, parameter: Parameter, given: set[str]) -> bool:
    """A value that measuring has found gets a control. So does a guess, if a comment gives a range
    or marks a colour.
    """
    feed = each.feed
    if feed is None or feed.how == "stand-in" or feed.input == "constant" or each.is_among(given):
        return True
    if feed.level and feed.level.gain != 1 and not IN_A_SPACE.fullmatch(feed.input):
        return True
    is_asked_for = bool(parameter.range or parameter.is_color or feed.input == "picture")
    return is_asked_for and feed.how in ("guess", "use", "measured")


def _edit(form: Form, parameter: Parameter, given: Any, held: list[float]) -> Any:
    """Return a parameter's new value, as a scene file would hold it, or None if it was not
    edited.
    """
    if parameter.type in ("sampler2D", "samplerCube"):
        return _pick_picture(form, parameter, given)
    if not parameter.default or "mat" in parameter.type:
        form.label(parameter.name)
        imgui.text_wrapped(printable(getattr(given, "name", f"a {parameter.type}; use --set")))
        return None
    try:
        numbers = (
            (held or list(parameter.default))
            if given is None
            else parameter.numbers(given).tolist()
        )
    except ShaderError:  # drawing has reported it
        numbers = list(parameter.default)
    width, edited = len(numbers) // parameter.length, False
    for row in range(min(parameter.length, _MOST_ROWS)):
        id_ = form.label(f"{parameter.name}[{row}]" if parameter.length > 1 else parameter.name)
        if new := _edit_row(id_, parameter, numbers[row * width : (row + 1) * width]):
            numbers[row * width : (row + 1) * width], edited = new, True
        form.explain(parameter.line.written.strip())
    return None if not edited else numbers if len(numbers) > 1 else numbers[0]


def _pick_picture(form: Form, parameter: Parameter, given: Any) -> Path | None:
    """Offer the pictures that lie beside the shader, in the working folder, or one folder below
    either.
    """
    current = (
        Path(given).name
        if isinstance(given, str | Path)
        else "(none)"
        if given is None
        else "(its own)"
    )
    picked = None
    if imgui.begin_combo(
        form.label(parameter.name), printable(current), imgui.ComboFlags.HEIGHT_LARGE
    ):
        if imgui.is_window_appearing():
            form.pictures = _pictures_near(parameter)
        for number, path in enumerate(form.pictures):
            if imgui.selectable(
                f"{printable(path.parent.name)}/{printable(path.name)}##{number}", path == given
            )[0]:
                picked = path
        imgui.end_combo()
    form.explain("a picture from the shader's folder or the working folder")
    return picked


def _pictures_near(parameter: Parameter) -> list[Path]:
    folders = dict.fromkeys(
        [(parameter.line.path or Path()).parent, Path().absolute(), TEST_PICTURE.parent]
    )
    found = (
        path
        for folder in folders
        for pattern in ("*", "*/*")
        for path in islice(folder.glob(pattern), 5000)
    )
    pictures = sorted(dict.fromkeys(path for path in found if is_picture_name(path.name)))[
        :_MOST_PICTURES
    ]
    sixes = [
        folder for folder, count in Counter(path.parent for path in pictures).items() if count == 6
    ]
    return sixes + pictures if parameter.type == "samplerCube" else pictures


def _edit_row(id_: str, parameter: Parameter, numbers: list[float]) -> list[Any] | None:
    if parameter.is_color:
        return edit_color(id_, numbers, parameter.linear)
    if parameter.type == "bool":
        edited, on = imgui.checkbox(id_, bool(numbers[0]))
        return [on] if edited else None
    if parameter.type[0] not in "biu":
        return edit_numbers(
            id_, numbers, parameter.range, 0.005 * (max(map(abs, parameter.default)) or 1)
        )
    low, high = {"b": (0, 1), "u": (0, 2**31 - 1), "i": (-(2**31), 2**31 - 1)}[parameter.type[0]]
    edit = getattr(
        imgui,
        f"{'slider' if parameter.range else 'drag'}_int{len(numbers) if len(numbers) > 1 else ''}",
    )
    shown = [int(min(max(number, low), high)) for number in numbers]
    # ImGui's sliders take at most half the range of an int.
    reach = (
        [int(min(max(end, -(10**9)), 10**9)) for end in parameter.range]
        if parameter.range
        else (0.1, low, high)
    )
    edited, new = edit(id_, tuple(shown) if len(shown) > 1 else shown[0], *reach)
    return (
        [min(max(number, low), high) for number in (new if len(shown) > 1 else [new])]
        if edited
        else None
    )
