"""The twin of one stage of a program: another program, which draws the probes that it reaches.

The program itself is never changed, so no picture can be.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from renderer.bundled import SHADERS
from renderer.errors import ShaderError
from renderer.glsl.coverage.probes import CoverageProbe, with_probes
from renderer.glsl.declarations import declarations
from renderer.glsl.dialects import rename
from renderer.glsl.program import as_plain_globals
from renderer.glsl.source import Line, text_of, without_comments
from renderer.glsl.tokens import mentions
from renderer.scene.shaders import STAGES

GROUP = 96  # probes, whose bits fill three channels of a pixel
_OLDEST_VERSION = 130  # that has unsigned integers
_OLD_OUTPUTS = {"gl_FragColor": "renderer_old_color", "gl_FragData": "renderer_old_data"}


class TwinText(NamedTuple):
    kind: str  # the stage that has the probes
    sources: dict[str, str]  # by the keys of STAGES
    probes: list[CoverageProbe | None]


def twin_of(
    kind: str, stages: Mapping[str, list[Line]], wanted: Callable[[Line], bool]
) -> TwinText:
    """`stages` have been preprocessed. Those before `kind` stay, and later ones are replaced."""
    earlier = [each for each in list(STAGES)[: list(STAGES).index(kind)] if each in stages]
    for each in (*earlier, kind):
        _refuse_side_effects(stages[each])
    lines, probes = with_probes(stages[kind], wanted)

    version = _version_line(lines)
    extensions = [line.code for line in lines if line.directive[0] == "extension"]
    lines = [line for line in lines if line.directive[0] not in ("version", "extension")]
    groups = len(probes) // GROUP + 1
    head = [
        version,
        *extensions,
        f"#define RENDERER_GROUPS {groups}",
        f"#define RENDERER_NONE_REACHED uvec3[]({', '.join(['uvec3(0u)'] * groups)})",
        _harness("probes.glsl"),
    ]
    sources = {each: text_of(stages[each]) for each in earlier}
    if kind == "frag":
        sources[kind] = "\n".join([*head, _without_outputs(lines), _harness("after.frag")])
        return TwinText(kind, sources, probes)

    head += [_harness("before.geom")] if kind == "geom" else []
    place = _harness("place.glsl")
    sources[kind] = "\n".join([*head, text_of(lines), place, _harness(f"after.{kind}")])
    if kind == "tesc":
        sources["tese"] = "\n".join([version, *extensions, place, _harness("news.tese")])
    sources["frag"] = "\n".join([version, _harness("news.frag")])
    return TwinText(kind, sources, probes)


def _refuse_side_effects(lines: Sequence[Line]) -> None:
    for found in declarations(lines):
        is_image = found.type.startswith(("image", "iimage", "uimage"))
        if found.storage == "buffer" or (
            found.storage == "uniform" and (is_image or found.type == "atomic_uint")
        ):
            raise ShaderError(
                "it has a storage buffer, an image or a counter, so must run only once"
            )
    if mentions(text_of(lines))["subroutine"]:
        raise ShaderError("it has subroutines")


def _version_line(lines: Sequence[Line]) -> str:
    stated = next((line.directive[1] for line in lines if line.directive[0] == "version"), "110")
    return f"#version {stated if int(stated.split()[0]) >= _OLDEST_VERSION else _OLDEST_VERSION}"


def _without_outputs(lines: list[Line]) -> str:
    """Make a fragment shader's colours plain variables, since the twin writes something else."""
    plain = rename(as_plain_globals(lines, ("out",)), _OLD_OUTPUTS)
    return "highp vec4 renderer_old_color, renderer_old_data[8];\n" + text_of(plain)


@functools.cache
def _harness(name: str) -> str:
    return without_comments((SHADERS / "coverage" / name).read_text("utf-8"))
