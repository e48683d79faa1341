"""Translating WebGL, ES and old desktop GLSL to core GLSL, line for line."""

import re
from collections.abc import Mapping, Sequence

from renderer.glsl.source import Line, text_of

RENAMED = "renderer_user_"  # prefixes a name of the user's that had to make way

_CORE_FOR_ES = {100: 330, 300: 330, 310: 430, 320: 450}
_LEGACY_NAMES = {
    "attribute": "in",
    "gl_FragColor": "renderer_FragColor",
    "gl_FragDepthEXT": "gl_FragDepth",
    **dict.fromkeys(["texture2D", "textureCube"], "texture"),
    **dict.fromkeys(["texture2DLod", "texture2DLodEXT", "textureCubeLod", "textureCubeLodEXT"], "textureLod"),
    "texture2DProj": "textureProj",
    "texture2DGradEXT": "textureGrad",
}
# Words that old shaders were free to use as names, and that core GLSL has since taken.
_TAKEN = (
    "texture|flat|smooth|noperspective|layout|sample|patch|filter|active|common|partition|case|"
    "inverse|transpose|determinant|round|trunc|modf|sinh|cosh|tanh|isnan|isinf|noise[1-4]"
)
_DECLARES_TAKEN = re.compile(rf"\b(?:float|int|bool|void|[bi]?vec\d|mat\d|sampler\w+)\s+({_TAKEN})\b")
_ES_ONLY = re.compile(
    r"\bprecision\s+\w+\s+\w+\s*;|^\s*#\s*extension\s+GL_(OES|EXT_(shader_texture_lod|frag_depth|draw_b)).*"
)


def to_core(lines: Sequence[Line], stage: str, newest: int) -> tuple[int, list[Line]]:
    """Return the core version that a stage needs, and its lines with no `#version`.

    `newest` is the highest GLSL version that the driver has.
    """
    declared = next((line for line in lines if line.directive[0] == "version"), None)
    body = [line for line in lines if line is not declared]
    written, es = 100, True
    if declared:
        if not (match := re.fullmatch(r"(\d{3})\s*(es|core|compatibility|)", declared.directive[1])):
            raise declared.error("expected a version such as `#version 330 core` or `#version 300 es`")
        written, es = int(match[1]), match[2] == "es"
    version = _CORE_FOR_ES.get(written, written) if es else max(written, 330)
    if declared and version > newest:
        raise declared.error(f"this shader needs GLSL {version}, and the driver's newest version is {newest}")
    if es or written < 330:
        body = substitute(body, _ES_ONLY, "")
    if written <= 150:
        taken = {name: RENAMED + name for name in _DECLARES_TAKEN.findall(text_of(body))}
        body = substitute(body, re.compile(r"\bgl_FragData\s*\[\s*0\s*\]"), "gl_FragColor")
        body = rename(body, _LEGACY_NAMES | taken | {"varying": "out" if stage == "vert" else "in"})
    elif "gl_FragColor" in text_of(body):  # some drivers let this pass in core GLSL
        body = rename(body, {"gl_FragColor": _LEGACY_NAMES["gl_FragColor"]})
    return version, body


def rename(lines: Sequence[Line], names: Mapping[str, str]) -> list[Line]:
    """Replace whole words, all at once."""
    if not names:
        return list(lines)
    words = re.compile(rf"\b(?:{'|'.join(names)})\b")
    codes = words.sub(lambda match: names[match[0]], text_of(lines)).split("\n")
    return [line if code == line.code else line._replace(code=code) for line, code in zip(lines, codes, strict=False)]


def substitute(lines: Sequence[Line], pattern: re.Pattern[str], replacement: str) -> list[Line]:
    return [
        line._replace(code=pattern.sub(replacement, line.code)) if pattern.search(line.code) else line for line in lines
    ]
