"""Controls for the uniforms that the user's shaders declare."""

import contextlib
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from slimgui import imgui

from renderer.bundled import TEST_PICTURE
from renderer.errors import ShaderError
from renderer.formats.sources import is_sampler_file
from renderer.glsl.inputs import IN_A_SPACE
from renderer.glsl.parameters import Parameter
from renderer.gpu.programs import Input
from renderer.gpu.samplers import SETTABLE
from renderer.render.inspect.inputs import inputs_of
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui.form import Form, edit_color, edit_numbers, selectable
from renderer.viewer.ui.sliders import slider
from renderer.viewer.words import printable

_MOST_ROWS = 16  # of an array
_MOST_PICTURES = 300
# By the first letter of a type: bvec, uint or uvec, and int or ivec.
_INTEGER_LIMITS = {"b": (0, 1), "u": (0, 2**31 - 1), "i": (-(2**31), 2**31 - 1)}


def build_parameters(state: State, painter: Painter, form: Form) -> None:
    scene = state.scene
    owners = [owner for owner in (scene, *scene.objects, *scene.buffers) if owner.parameters]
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
    for parameter in sorted(parameters.values(), key=_place_in_source):
        # An object's own value hides the scene's, so that is the one to edit.
        holders = [owner for owner in reversed(owners) if parameter.name in owner.parameters]
        holders = holders or [scene]
        current = holders[0].parameters.get(parameter.name)
        value = _edit(form, parameter, current, held_by(painter, parameter.name))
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
    for program in painter.programs:
        if name in program.parameters:
            held = program.slots[name].held
            return [] if held is None else list(np.ravel(held).tolist())
    return []


def _place_in_source(parameter: Parameter) -> tuple[str, int, str]:
    return str(parameter.line.path), parameter.line.number, parameter.name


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
    if parameter.type in SETTABLE:
        return _pick_picture(form, parameter, given)
    if not parameter.default or "mat" in parameter.type:
        form.label(parameter.name)
        imgui.text_wrapped(printable(getattr(given, "name", f"a {parameter.type}; use --set")))
        return None
    numbers = list(parameter.default)
    if given is None:
        numbers = held or numbers
    else:
        with contextlib.suppress(ShaderError):  # drawing has reported it
            numbers = parameter.numbers(given).tolist()
    width = len(numbers) // parameter.length
    edited = False
    for row in range(min(parameter.length, _MOST_ROWS)):
        id_ = form.label(f"{parameter.name}[{row}]" if parameter.length > 1 else parameter.name)
        if new := _edit_row(id_, parameter, numbers[row * width : (row + 1) * width]):
            numbers[row * width : (row + 1) * width], edited = new, True
        form.explain(parameter.line.written.strip())
    if not edited:
        return None
    return numbers if len(numbers) > 1 else numbers[0]


def _pick_picture(form: Form, parameter: Parameter, given: Any) -> Path | None:
    """Offer the pictures that lie beside the shader, in the working folder, or one folder below
    either.
    """
    if isinstance(given, str | Path):
        current = Path(given).name
    else:
        current = "(none)" if given is None else "(its own)"
    picked = None
    id_ = form.label(parameter.name)
    if imgui.begin_combo(id_, printable(current), imgui.ComboFlags.HEIGHT_LARGE):
        if imgui.is_window_appearing():
            form.pictures = _pictures_near(parameter)
        for number, path in enumerate(form.pictures):
            if selectable(f"{path.parent.name}/{path.name}", number, path == given):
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
    pictures = sorted({path for path in found if is_sampler_file(path.name)})[:_MOST_PICTURES]
    if parameter.type != "samplerCube":
        return pictures
    counts = Counter(path.parent for path in pictures)
    cube_maps = [folder for folder, count in counts.items() if count == 6]
    return cube_maps + pictures


def _edit_row(id_: str, parameter: Parameter, numbers: list[float]) -> list[Any] | None:
    if parameter.is_color:
        return edit_color(id_, numbers, parameter.linear)
    if parameter.type == "bool":
        edited, on = imgui.checkbox(id_, bool(numbers[0]))
        return [on] if edited else None
    if parameter.type[0] not in "biu":
        speed = 0.005 * (max(map(abs, parameter.default)) or 1)
        return edit_numbers(id_, numbers, parameter.range, speed)
    return _edit_integers(id_, parameter, numbers)


def _edit_integers(id_: str, parameter: Parameter, numbers: list[float]) -> list[int] | None:
    low, high = _INTEGER_LIMITS[parameter.type[0]]
    shown = [int(min(max(number, low), high)) for number in numbers]
    is_vector = len(numbers) > 1
    kind = f"int{len(numbers)}" if is_vector else "int"
    value = tuple(shown) if is_vector else shown[0]
    if parameter.range:
        # ImGui's sliders take at most half the range of an int.
        ends = [int(min(max(end, -(10**9)), 10**9)) for end in parameter.range]
        edited, new = slider(kind, id_, value, ends[0], ends[1], "%d", imgui.SliderFlags.NONE)
    else:
        edited, new = getattr(imgui, f"drag_{kind}")(id_, value, 0.1, low, high)
    if not edited:
        return None
    return [min(max(number, low), high) for number in (new if is_vector else [new])]
