"""Telling what a shader file is for, when it is named or dropped with no option to say."""

from collections.abc import Sequence
from pathlib import Path

from renderer.formats.files.text import decoded
from renderer.formats.shadertoy import is_export, main_tab
from renderer.glsl.hosts import known_hosts
from renderer.glsl.marked_stages import marked_stages
from renderer.glsl.source import Reader, contents, split_lines, without_comments
from renderer.glsl.tokens import has_phrase, mentions, spellings
from renderer.scene.shaders import STAGES

_BY_SUFFIX = {suffix: role for role, stage in STAGES.items() for suffix in stage.suffixes}
_SUFFIXES = (*_BY_SUFFIX, ".glsl", ".shader")
_FOREIGN_SUFFIXES = (".gdshader", ".comp")  # so that their hosts can name them
# What gives each kind of file away. A later stage may write gl_Position too, so the order counts.
_SIGNS = {
    "tesc": ["layout(vertices"],
    "tese": ["gl_TessCoord"],
    "geom": ["EmitVertex("],
    "vert": ["gl_Position"],
    "frag": ["void main("],
    "lighting": ["Reflection reflection("],
}


def holds_shaders(path: Path) -> bool:
    """Tell a shader's file, or a Shadertoy's export or folder, from a model or a scene."""
    if is_export(path):
        return b'"renderpass"' in (contents(path) or b"")
    return path.suffix.lower() in (*_SUFFIXES, *_FOREIGN_SUFFIXES) or main_tab(path) != path


def role_of(path: Path) -> str | None:
    """Return the setting that takes a file: a stage, "lighting" or "post".

    None means an include.
    """
    if is_export(path):
        return "frag"
    code = _code(path)
    by_contents = (role for role, signs in _SIGNS.items() if _has_any(code, signs))
    role = _BY_SUFFIX.get(path.suffix.lower()) or next(by_contents, None)
    if role in ("frag", None) and _reads_the_picture(code):
        return "post"
    return role or ("frag" if _is_for_a_host(path, code) else None)


def _is_for_a_host(path: Path, code: str) -> bool:
    """Say whether a file has some host's entry, or is in a language that one names."""
    for host in known_hosts(path, Reader()):
        entries = [f"{type_} {host.entry}(" for type_ in ("void", "vec3", "vec4") if host.entry]
        is_foreign = path.suffix.lower() in host.suffixes or host.has_sign_in(code)
        if _has_any(code, entries) or (host.refusal and is_foreign):
            return True
    return False


def _has_any(code: str, phrases: list[str]) -> bool:
    return any(has_phrase(code, phrase) for phrase in phrases)


def _reads_the_picture(code: str) -> bool:
    declared = [f"u_{name}{mark}" for name in ("Picture", "Depth", "Normals") for mark in ";,"]
    is_for_f3d = has_phrase(code, "vec4 pixel(") and "source" in mentions(code)
    return _has_any(code, declared) or (is_for_f3d and not _has_any(code, _SIGNS["frag"]))


def _stages_within(path: Path) -> list[str]:
    """Return the stages of a whole program in one file, where each is marked, or is under a
    macro such as VERTEX_SHADER.
    """
    if marked := marked_stages(split_lines(path, decoded(contents(path) or b""))):
        return marked
    directives = [spellings(line) for line in _code(path).split("\n") if "#" in line]
    conditions = [words for words in directives if {"if", "ifdef", "ifndef", "elif"} & {*words}]
    tested = {word for words in conditions for word in words}
    stages = [
        role
        for role, stage in STAGES.items()
        if tested & {stage.name.upper(), f"{stage.name.upper()}_SHADER"}
    ]
    return stages if {"vert", "frag"} <= set(stages) else []


def _code(path: Path) -> str:
    return without_comments(decoded(contents(path) or b""))


def with_partners(path: Path, among: Sequence[Path] | None = None) -> dict[str, Path]:
    """Return, by setting, a file and the other stages that have its name, from its folder or from
    `among`.
    """
    if is_export(path) or path.is_dir():
        return {"frag": main_tab(path) if path.is_dir() else path}
    role = role_of(path)
    if role in (None, "lighting", "post"):
        return {role: path} if role else {}
    if stages := _stages_within(path):
        return dict.fromkeys(stages, path)
    beside = [path.with_suffix(suffix) for suffix in _BY_SUFFIX]
    partners = [other for other in beside if (other.is_file() if among is None else other in among)]
    return {_BY_SUFFIX[other.suffix]: other for other in partners} | {role: path}
