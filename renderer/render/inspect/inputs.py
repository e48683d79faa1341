"""Telling the user what feeds their shaders, what nothing does, and why a picture came out
blank.
"""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import suggest
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.inputs import Feed
from renderer.glsl.source import shown
from renderer.gpu.programs import Input, Program
from renderer.render.passes.screen import every_call, screens_of, shaders_in_use
from renderer.render.state import FrameState
from renderer.scene.color import srgb_bytes
from renderer.scene.kinds import Vec4

_MOST_NAMED = 12
_DARK, _FLAT = 12, 4  # levels of 255
_QUESTIONS = {
    "empty": "; is the model in view, and gl_Position set?",
    "black": "; does the shader write a colour?",
}
_NOT_SETTABLE = {"sampler2DShadow": "shadow samplers", "sampler2DArray": "texture arrays"}
_ATTRIBUTE_NAMES = [
    name
    for names in ATTRIBUTES.values()
    for name in names.split()
    if not name.startswith("renderer_")
]


class Findings(NamedTuple):
    """About the user's shaders in one frame."""

    unfed: list[str]  # a line for each input that nothing feeds
    unsupported: list[str]
    doubtful: list[str]  # guesses, and attributes that a mesh lacks

    def about_blank(self, what: str) -> list[str]:
        """Return the lines of a message about a picture that is `what`, such as "empty"."""
        causes = [
            *self.unfed,
            *self.unsupported,
            *([] if self.unfed else self.doubtful[:_MOST_NAMED]),
        ]
        return [f"the picture is {what}{'' if causes else _QUESTIONS.get(what, '')}", *causes]


def inputs_of(programs: Iterable[Program]) -> list[Input]:
    """Return the user's inputs that any of some programs reads, each once, in the order of their
    files.
    """
    distinct = {(each.kind, each.name): each for program in programs for each in program.inputs}
    return sorted(
        distinct.values(),
        key=lambda each: (each.kind != "attribute", str(each.line.path), each.line.number),
    )


def source_of(each: Input) -> str:
    """Say what feeds an input that has not been set."""
    if each.feed is None:
        return "its initialiser" if each.has_initialiser else "nothing, so 0"
    return {"guess": f"{each.feed} (a guess)", "stand-in": f"nothing, so {each.feed}"}.get(
        each.feed.how, str(each.feed)
    )


def is_unfed(each: Input) -> bool:
    return each.feed.how == "stand-in" if each.feed else not each.has_initialiser


def lacks_something(frame: FrameState) -> bool:
    """Say, quickly enough for every frame, whether `findings` may have more than doubts."""
    versions = [frame.gpu.programs.version_of(shaders) for shaders in shaders_in_use(frame)]
    inputs = (
        each
        for version in versions
        for program in version.programs.values()
        for each in program.inputs
    )
    return any(version.traits.other_passes for version in versions) or any(map(is_unfed, inputs))


def findings(frame: FrameState) -> Findings:
    found = Findings([], [], [])
    unfed: dict[str, Input] = {}
    seen = set()
    for call in (
        every_call(frame) if any(shaders.files for shaders in shaders_in_use(frame)) else ()
    ):
        key = call.shaders, *call.parameters, None, *call.material.extras, None, *call.mesh.given
        if key in seen or not call.shaders.files:
            continue
        seen.add(key)
        values = {**frame.scene.parameters, **call.parameters}
        given = {
            *(name for name in values if values[name] is not None),
            *(f"mtl_{key}" for key in call.material.extras),
        }
        version = frame.gpu.programs.version_of(call.shaders)
        if sections := version.traits.other_passes:
            where = shown(call.shaders.files[-1])
            found.unsupported.append(
                f"{where}: these passes of glslViewer's are not supported: {', '.join(sections)}"
            )
        for each in inputs_of(version.programs.values()):
            if each.is_among(given):
                continue
            if is_unfed(each):
                unfed.setdefault(each.name, each)
            elif each.feed and (doubt := _doubt(each, each.feed, call.mesh.given)):
                found.doubtful.append(doubt)
    if frame.scene.frame == 0 and screens_of(frame).buffers:
        found.doubtful.append("its buffers have run for only one frame; --frame N runs more")
    found.unfed.extend(_complaint(each) for each in list(unfed.values())[:_MOST_NAMED])
    if len(unfed) > _MOST_NAMED:
        found.unfed.append(
            f"nothing feeds {len(unfed) - _MOST_NAMED} more inputs; `renderer check` lists them"
        )
    return Findings(*(list(dict.fromkeys(lines)) for lines in found))


def about_culling(frame: FrameState, arrays: Mapping[str, NDArray[Any]]) -> list[str]:
    """A single-sided model that is seen from behind draws nothing, with any shader."""
    culls = any(call.material.cull == "back" for call in frame.calls)
    if culls and not frame.scene.watch and blankness(arrays, frame.scene.background) == "empty":
        return ["the picture is empty; only back faces may be in view, and --cull none shows them"]
    return []


def blankness(arrays: Mapping[str, NDArray[Any]], background: Vec4) -> str | None:
    """Return "empty", "black" or "one flat colour", if a frame is that.

    Blended edges do not count.
    """
    if "image" not in arrays:
        drawn = [
            (array != background if name == "linear" else array).any()
            for name, array in arrays.items()
        ]
        return "empty" if arrays and not any(drawn) else None
    image, empty = arrays["image"], np.array(srgb_bytes(background), np.uint8).view(np.uint32)
    for step in (max(len(image) // 24, 2), 1):  # most pictures are told from a few of their pixels
        pixels = image.view(np.uint32)[::step, ::step, 0]
        drawn_at = pixels != empty
        inner = pixels.ravel() if drawn_at.all() else pixels[_without_edges(drawn_at)]
        colors = inner.view(np.uint8).reshape(-1, 4)[:, :3]
        if (
            len(colors)
            and colors.max() >= _DARK
            and any(each.max() - each.min() >= _FLAT for each in colors.T)
        ):
            return None
    if not drawn_at.any():
        return "empty"
    if len(colors) < drawn_at.sum() / 2:  # too thin to tell
        return None
    return "one flat colour" if colors.any() else "black"


def _without_edges(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for _ in range(2):  # rows, then columns
        inner = mask.copy()
        inner[1:] &= mask[:-1]
        inner[:-1] &= mask[1:]
        mask = inner.T
    return mask


def _doubt(each: Input, feed: Feed, arrays: dict[str, Any]) -> str | None:
    where = f"{shown(each.line.path)}:{each.line.number}"
    if feed.input in ("colors", "uvs") and feed.input not in arrays:
        return f"{where}: {each.name} reads {feed}, and the mesh has none"
    if feed.how == "guess" and feed.input != "positions":
        return (
            f"{where}: {each.name} is guessed to be {feed}; --bind {each.name}=INPUT changes that"
        )
    return None


def _complaint(each: Input) -> str:
    start = (
        f"{shown(each.line.path)}:{each.line.number}: nothing feeds the {each.kind} '{each.name}'"
    )
    if each.kind == "attribute":
        start += suggest(
            each.name, difflib.get_close_matches(each.name, _ATTRIBUTE_NAMES, cutoff=0.8)
        )
    start += f" It is {each.feed or 0}" if start.endswith("?") else f", so it is {each.feed or 0}"
    if each.type.startswith("sampler") and each.type not in ("sampler2D", "samplerCube"):
        return f"{start}; {_NOT_SETTABLE.get(each.type, 'samplers of this type')} are not supported"
    if each.kind == "varying":
        return f"{start}; use --bind {each.name}=INPUT"
    value = {"sampler2D": "FILE", "samplerCube": "FOLDER"}.get(each.type, "VALUE")
    return f"{start}; use --set {each.name}={value} or --bind {each.name}=INPUT"
