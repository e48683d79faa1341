"""Translating WebGL, ES and old desktop GLSL to core GLSL, line for line."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence

from renderer.glsl.declarations import RENAMED, Declaration, declarations, restated, statement
from renderer.glsl.overloads import built_in_overloads, overloaded
from renderer.glsl.source import Line, text_of
from renderer.glsl.tokens import has_phrase, mentions, tokenize
from renderer.glsl.variables import PLAIN_TYPES

_CORE_FOR_ES = {100: 330, 300: 330, 310: 430, 320: 450}
_VARYINGS = {"vert": "out", "frag": "in"}
_LEGACY_NAMES = {
    "attribute": "in",
    "gl_FragColor": "renderer_FragColor",
    "gl_FragDepthEXT": "gl_FragDepth",
    **{
        f"texture{shape}{old}{suffix}": f"texture{old}"
        for shape in ("1D", "2D", "3D", "Cube", "2DRect", "2DArray")
        for old in ("", "Lod", "Proj", "ProjLod", "Grad")
        for suffix in ("", "EXT", "ARB")
    },
}
# Words that old shaders were free to use as names, and that core GLSL has since taken.
_TAKEN = (
    "texture|flat|smooth|noperspective|layout|sample|patch|filter|active|common|partition|case|buffer|shared|"
    "inverse|transpose|determinant|round|trunc|modf|sinh|cosh|tanh|isnan|isinf|noise[1-4]"
)
# The same for GLSL ES 3.00, which has the rest.
_TAKEN_FROM_ES = ("packed", "row_major", "noise1", "noise2", "noise3", "noise4")
_DECLARES_TAKEN = re.compile(
    rf"\b(?:float|int|bool|void|[bi]?vec\d|mat\d|sampler\w+)\s+({_TAKEN})\b"
)
# A global variable of one of these names would hide it from the built-in code that follows.
_NEEDED = frozenset(
    "PI abs all any clamp cross distance dot exp2 floor fract inverse length log2 max min mix "  # noqa: SIM905
    "mod normalize pow sign "
    "smoothstep step texture transpose".split()
)
_ES_ONLY = re.compile(
    r"\bprecision\s+\w+\s+\w+\s*;"
    r"|^\s*#\s*extension\s+GL_(OES|EXT_(shader_texture_lod|frag_depth|draw_b)|GOOGLE|"
    r"ARB_shading_language_inc).*"
)


def to_core(lines: Sequence[Line], stage: str, newest: int) -> tuple[int, list[Line]]:
    """Return the core version that a stage needs, and its lines with no `#version`.

    `newest` is the highest GLSL version that the driver has.
    """
    declared = next((line for line in lines if line.directive[0] == "version"), None)
    body = [line for line in lines if line is not declared]
    written, is_es = _version_on(declared) if declared else (100, True)
    version = _CORE_FOR_ES.get(written, written) if is_es else max(written, 330)
    if version == 460 and newest == 450:  # the little that 4.60 added is seldom used
        version = 450
    if declared and version > newest:
        raise declared.error(
            f"this shader needs GLSL {version}, and the driver's newest version is {newest}"
        )
    users = [line for line in body if line.is_users]
    if not users:
        return version, body

    text = text_of(users)
    if written == 310 and newest >= 450:  # which has the rest of ES 3.1
        version = 450
    has_sampler_array = re.search(r"\bsampler\w+\s+\w+\s*\[", text)
    if written <= 120 and newest >= 400 and has_sampler_array:  # 3.30 cannot loop over one
        version = 400
    if has_phrase(text, "varying in") or has_phrase(text, "varying out"):
        body = [_without_idle_varying(line) if line.is_users else line for line in body]
    body = list(map(_without_es_statements, body))
    body = rename(body, _new_names(text, stage, written), users_only=True)
    # Some drivers let a shader declare gl_FragColor.
    body = restated(body, lambda found: "" if found.name == "renderer_FragColor" else None)
    if stage in _VARYINGS:
        body = restated(body, functools.partial(_flat_if_whole, _VARYINGS[stage]))
    return version, _with_built_ins_unhidden(body)


def _flat_if_whole(storage: str, found: Declaration) -> str | None:
    """An integer cannot be interpolated. Some drivers need no `flat` to tell them so."""
    is_whole = re.fullmatch(r"u?int|[iu]vec\d", found.type)
    if found.storage != storage or not is_whole or found.qualifiers:
        return None
    return statement(found._replace(qualifiers="flat"))


def _version_on(line: Line) -> tuple[int, bool]:
    """Return its number, and whether it is GLSL ES."""
    match = re.fullmatch(r"(\d{3})\s*(es|core|compatibility|)", line.directive[1])
    if not match:
        raise line.error("expected a version such as `#version 330 core` or `#version 300 es`")
    return int(match[1]), match[2] == "es"


def _new_names(text: str, stage: str, version: int) -> dict[str, str]:
    """Return what core GLSL calls the old words in a text, and names for those it has taken."""
    legacy = _LEGACY_NAMES | {"varying": "out" if stage == "vert" else "in"}
    names = {
        old: new
        for old, new in legacy.items()
        if old in text and not re.search(rf"\b[ui]?vec4\s+{old}\s*\(", text)  # unless it is defined
    }
    if re.search(r"\bvec4\s+gl_FragColor\s*\[", text):  # some drivers take that for gl_FragData
        names["gl_FragColor"] = RENAMED + "gl_FragColor"
    taken = _DECLARES_TAKEN.findall(text) if version <= 150 else []
    if version in (100, 300) and not has_phrase(text, "layout(packed"):
        taken += [name for name in _TAKEN_FROM_ES if name in mentions(text)]
    return names | {name: RENAMED + name for name in taken}


def _with_built_ins_unhidden(lines: Sequence[Line]) -> list[Line]:
    variables = {found.name for found in declarations(lines) if found.storage != "function"}
    functions = overloaded(lines)
    hiding = [*(variables & _NEEDED), *functions]
    overloads = [built_in_overloads(name, taken) for name, taken in functions.items()]
    return overloads + rename(lines, {name: RENAMED + name for name in hiding}, users_only=True)


def _without_es_statements(line: Line) -> Line:
    code, count = _ES_ONLY.subn("", line.code)
    return line._replace(code=code) if count else line


def _without_idle_varying(line: Line) -> Line:
    """GL_EXT_geometry_shader4 writes `varying in` and `varying out`."""
    tokens = tokenize(line.code)
    for token, following in reversed(list(itertools.pairwise(tokens))):
        if token.text == "varying" and following.text in ("in", "out"):
            line = line._replace(code=line.code[: token.start] + line.code[token.end :])
    return line


def rename(lines: Sequence[Line], names: Mapping[str, str], users_only: bool = False) -> list[Line]:
    """Replace whole words, all at once.

    A variable that makes way for a built-in function leaves the calls alone.
    """
    if not names:
        return list(lines)
    text = text_of(lines)

    def pattern(name: str) -> str:
        # `texture` is often a sampler's name, and also what texture2D becomes.
        is_variable = names[name].startswith(RENAMED) and not _is_callable(name, text)
        return rf"\b{name}\b(?!\s*\()" if is_variable else rf"\b{name}\b"

    words = "|".join(map(pattern, names))
    codes = re.sub(words, lambda match: names[match[0]], text).split("\n")
    return [
        line
        if code == line.code or (users_only and not line.is_users)
        else line._replace(code=code)
        for line, code in zip(lines, codes, strict=False)
    ]


def _is_callable(name: str, text: str) -> bool:
    """Say whether a text defines a function of some name, or a struct, which has a constructor."""
    heads = (f"{type_} {name}(" for type_ in ("void", *PLAIN_TYPES))
    return any(has_phrase(text, phrase) for phrase in (f"struct {name}", *heads))
