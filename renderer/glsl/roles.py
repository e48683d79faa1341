"""Telling what a shader file is for, when it is named or dropped with no option to say."""

import re
from collections.abc import Sequence
from pathlib import Path

from renderer.formats.files.text import decoded
from renderer.glsl.source import contents, without_comments
from renderer.scene.shaders import STAGES

_BY_SUFFIX = {suffix: role for role, stage in STAGES.items() for suffix in stage.suffixes}
SHADER_SUFFIXES = (*_BY_SUFFIX, ".glsl")
_BY_CONTENTS = {role: stage.sign for role, stage in STAGES.items()} | {
    "lighting": r"\bReflection\s+reflection\s*\("
}
_READS_THE_PICTURE = (
    r"(?s)\bu_(Picture|Depth|Normals)\s*[;,]|"
    r"\A(?!.*\bmain(Image)?\s*\().*\bvec4\s+pixel\s*\(.*\bsource\b"
)


def role_of(path: Path) -> str | None:
    """Return the setting that takes a file: a stage, "lighting" or "post".

    None means an include.
    """
    code = _code(path)
    by_contents = (role for role, sign in _BY_CONTENTS.items() if re.search(sign, code))
    role = _BY_SUFFIX.get(path.suffix.lower()) or next(by_contents, None)
    return "post" if role in ("frag", None) and re.search(_READS_THE_PICTURE, code) else role


def _stages_within(path: Path) -> list[str]:
    """Return the stages of a whole program in one file, where each is under a macro such as
    VERTEX_SHADER.
    """
    code = _code(path)
    stages = [
        role
        for role, stage in STAGES.items()
        if re.search(rf"#\s*(el)?if.*\b{stage.name.upper()}(_SHADER)?\b", code)
    ]
    return stages if {"vert", "frag"} <= set(stages) else []


def _code(path: Path) -> str:
    return without_comments(decoded(contents(path) or b""))


def with_partners(path: Path, among: Sequence[Path] | None = None) -> dict[str, Path]:
    """Return, by setting, a file and the other stages that have its name, from its folder or from
    `among`.
    """
    role = role_of(path)
    if role in (None, "lighting", "post"):
        return {role: path} if role else {}
    if stages := _stages_within(path):
        return dict.fromkeys(stages, path)
    beside = [path.with_suffix(suffix) for suffix in _BY_SUFFIX]
    partners = [other for other in beside if (other.is_file() if among is None else other in among)]
    return {_BY_SUFFIX[other.suffix]: other for other in partners} | {role: path}
