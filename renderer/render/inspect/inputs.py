"""Telling the user what feeds their shaders, and what nothing does."""

import difflib
from collections.abc import Iterable
from typing import Any, NamedTuple

from renderer.errors import suggest
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.inputs import Feed
from renderer.glsl.loops import MOST_TURNS
from renderer.glsl.source import shown
from renderer.gpu.program_cache import ShaderVersion
from renderer.gpu.programs import Input, Program
from renderer.gpu.samplers import SETTABLE
from renderer.render.passes.screen import every_call, shaders_in_use
from renderer.render.resolved import ResolvedFrame

_MOST_NAMED = 12
# Such as three colours, or a normal map among other layers. A stand-in may then be far off.
_MAY_HOLD_ANYTHING = ("mat3", "sampler2DArray", "sampler3D")
_QUESTIONS = {
    "empty": "; is the model in view, and gl_Position set?",
    "black": "; does the shader write a colour?",
}
_HOWS = {
    "name": "by name",
    "guess": "a guess",
    "bound": "bound",
    "use": "by its use",
    "measured": "by measuring",
}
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
        causes = [*self.unfed, *self.unsupported]
        if not self.unfed:
            causes += self.doubtful[:_MOST_NAMED]
        question = "" if causes else _QUESTIONS.get(what, "")
        return [f"the picture is {what}{question}", *causes]


def inputs_of(programs: Iterable[Program]) -> list[Input]:
    """Return the user's inputs that some programs read, each once, in their files' order."""
    distinct = {(each.kind, each.name): each for program in programs for each in program.inputs}
    return sorted(
        distinct.values(),
        key=lambda each: (each.kind != "attribute", str(each.line.path), each.line.number),
    )


def source_of(each: Input) -> str:
    """Say what feeds an input that has not been set."""
    if each.feed is None:
        return "its initialiser" if each.has_initialiser else "nothing, so 0"
    if each.feed.how == "stand-in":
        return f"nothing, so {each.feed}"
    return f"{each.feed} ({_HOWS[each.feed.how]})"


def is_unfed(each: Input) -> bool:
    return each.feed.how == "stand-in" if each.feed else not each.has_initialiser


def lacks_something(frame: ResolvedFrame) -> bool:
    """Say, quickly enough for every frame, whether `findings` may have more than doubts."""
    own = [shaders for shaders in shaders_in_use(frame) if shaders.files]
    versions = [frame.gpu.programs.version_of(shaders) for shaders in own]
    return any(map(_version_lacks_something, versions))


def _version_lacks_something(version: ShaderVersion) -> bool:
    if _no_feeding_works(version) or version.traits.other_passes or version.had_loops_cut:
        return True
    return any(
        _channel_warning(each) or (is_unfed(each) and not _is_accounted_for(each, version))
        for program in version.programs.values()
        for each in program.inputs
    )


def _channel_warning(each: Input) -> str:
    return each.feed.channel.warning if each.feed and each.feed.channel else ""


def _is_accounted_for(each: Input, version: ShaderVersion) -> bool:
    """Measuring has shown that the unfed inputs do no harm, or has given its own warning."""
    if each.type in _MAY_HOLD_ANYTHING:
        return False
    return bool(version.measured and (version.options.lamps or version.measured.fault))


def _no_feeding_works(version: ShaderVersion) -> str | None:
    """Return the one warning about a lit shader that no feeding makes light a ball rightly."""
    if not (version.measured and version.measured.fault):
        return None
    return f"however its inputs are fed, {version.measured.fault}"


def findings(frame: ResolvedFrame) -> Findings:
    found = Findings([], [], [])
    unfed: dict[str, Input] = {}
    seen = set()
    has_own_shaders = any(shaders.files for shaders in shaders_in_use(frame))
    for call in every_call(frame) if has_own_shaders else ():
        key = call.shaders, *call.parameters, None, *call.material.extras, None, *call.mesh.given
        if key in seen or not call.shaders.files:
            continue
        seen.add(key)
        values = {**frame.scene.parameters, **call.parameters}
        given = {name for name, value in values.items() if value is not None}
        given |= {f"mtl_{keyword}" for keyword in call.material.extras}
        version = frame.gpu.programs.version_of(call.shaders)
        if sections := version.traits.other_passes:
            where = shown(call.shaders.files[-1])
            found.unsupported.append(
                f"{where}: these passes of glslViewer's are not supported: {', '.join(sections)}"
            )
        if version.had_loops_cut:
            found.unsupported.append(
                f"{shown(call.shaders.files[-1])}: this driver has cut its loops short, after "
                f"{MOST_TURNS:,} turns in one pixel, so the picture is wrong; Mesa 26 runs them all"
            )
        inputs = inputs_of(version.programs.values())
        # The measuring knows nothing of a light or a switch that the user has set.
        set_feeds = [each.feed for each in inputs if each.is_among(given) and each.feed]
        is_set_by_user = any(feed.lamp or feed.input == "constant" for feed in set_feeds)
        if (fault := _no_feeding_works(version)) and not is_set_by_user:
            where = " + ".join(shown(path) for _, path in call.shaders.stages)
            found.unsupported.append(f"{where}: {fault}; `renderer check` says more")
        for each in inputs:
            if each.is_among(given):
                continue
            if warning := _channel_warning(each):
                found.unsupported.append(warning)
            elif is_unfed(each) and not _is_accounted_for(each, version):
                unfed.setdefault(each.name, each)
            elif each.feed and (doubt := _doubt(each, each.feed, call.mesh.given)):
                found.doubtful.append(doubt)
    if frame.clock.frame == 0 and frame.screens.buffers:
        found.doubtful.append("its buffers have run for only one frame; --frame N runs more")
    found.unfed.extend(_complaint(each) for each in list(unfed.values())[:_MOST_NAMED])
    if len(unfed) > _MOST_NAMED:
        found.unfed.append(
            f"nothing feeds {len(unfed) - _MOST_NAMED} more inputs; `renderer check` lists them"
        )
    return Findings(*(list(dict.fromkeys(lines)) for lines in found))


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
    where = f"{shown(each.line.path)}:{each.line.number}"
    start = f"{where}: nothing feeds the {each.kind} '{each.name}'"
    near_names = difflib.get_close_matches(each.name, _ATTRIBUTE_NAMES, cutoff=0.8)
    if each.kind == "attribute" and near_names:
        start += f"{suggest(each.name, near_names)} It is {each.feed or 0}"
    else:
        start += f", so it is {each.feed or 0}"
    if each.type.startswith("sampler") and each.type not in SETTABLE:
        return f"{start}; shadow samplers are not supported"
    if each.kind == "varying":
        return f"{start}; use --bind {each.name}=INPUT"
    value = "FOLDER" if each.type == "samplerCube" else "FILE" if each.type in SETTABLE else "VALUE"
    return f"{start}; use --set {each.name}={value} or --bind {each.name}=INPUT"
