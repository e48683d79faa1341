"""Hosts: the other programs that shaders are written for.

Each is one GLSL file in a folder called hosts. Its first comment is TOML, whose keys are the fields
of `Host`, and the rest is what it declares. supplies.py gives that to a shader.
"""

import dataclasses
import functools
import tomllib
import typing
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from renderer.bundled import SHADERS
from renderer.errors import ShaderError, suggest
from renderer.formats.files.text import decoded
from renderer.glsl.declarations import Declaration, code_of, declarations, statement
from renderer.glsl.dialects import rename
from renderer.glsl.source import Line, Reader, first_comment, shown, split_lines, text_of
from renderer.glsl.tokens import has_phrase

_HEADING = "host"  # the first word of the comment
_KINDS = {
    str: "text",
    bool: "true or false",
    list[str]: "a list of texts",
    dict[str, str]: "a table of texts",
}


@dataclass(frozen=True, eq=False)
class Host:
    name: str

    # How it is recognised: by any one of these.
    entry: str = ""  # the function that a fragment shader defines in place of main()
    signs: list[str] = field(default_factory=list)  # phrases in the code
    comment_signs: list[str] = field(default_factory=list)  # text in the first comment
    versions: list[str] = field(default_factory=list)  # "" stands for no #version
    # Its names are its own, so a shader may use them without being recognised.
    for_any_shader: bool = False

    # What it gives.
    macros: list[str] = field(default_factory=list)  # for #if to test
    mesh_macros: list[str] = field(default_factory=list)  # the same, on a mesh alone
    # Macros, with their values, for a shader that has its entry and no #version.
    defines: dict[str, str] = field(default_factory=dict)
    includes: dict[str, str] = field(default_factory=dict)  # the text of each #include <name>
    names: dict[str, str] = field(default_factory=dict)  # words that it replaces
    fragment_names: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # what feeds each name, as for --bind

    # What it does to a shader that it has recognised.
    ignored_layouts: list[str] = field(default_factory=list)
    ignores_alpha: bool = False  # except in a buffer
    comments: str = ""  # what a shader's comments declare: "isf" or "defaults"
    refusal: str = ""  # why its shaders cannot run
    suffixes: list[str] = field(default_factory=list)  # of files that are refused unread

    # The rest of its file. Each declaration's line holds the whole of its code.
    declared: tuple[Declaration, ...] = ()

    @property
    def main(self) -> str:
        """The code that calls its entry; empty if it has none."""
        return next((found.line.code for found in self.declared if found.name == "main"), "")

    def has_sign_in(self, code: str) -> bool:
        return any(has_phrase(code, sign) for sign in self.signs)


class Hosts:
    """Those that one stage may be written for."""

    def __init__(self, known: Sequence[Host] = ()) -> None:
        self.known = known
        self.recognised: list[Host] = []
        self.version = ""  # that the stage states
        self.entered: Host | None = None  # the one whose main() runs the shader

    @property
    def in_use(self) -> list[Host]:
        """The first to declare a name has its way."""
        others = [host for host in self.known if host.for_any_shader]
        return list(dict.fromkeys([*self.recognised, *others]))

    def look_at_file(self, lines: Sequence[Line], comment: str) -> None:
        """Recognise them by a file as it is written."""
        text = text_of(lines)
        for host in self.known:
            in_comment = any(sign in comment for sign in host.comment_signs)
            if (in_comment or host.has_sign_in(text)) and host not in self.recognised:
                self.recognised.append(host)

    def look_at_stage(self, lines: Sequence[Line], stage: str) -> None:
        """Recognise them by a whole stage, once it has been preprocessed."""
        stated = (line.directive[1] for line in lines if line.directive[0] == "version")
        self.version = " ".join(next(stated, "").split())
        self.recognised += [host for host in self.known if self.version in host.versions]

        defined = [found.name for found in declarations(lines) if found.storage == "function"]
        by_entry = {host.entry: host for host in reversed(self.known)}
        entries = [name for name in defined if name in by_entry]
        if entries and stage == "frag" and "main" not in defined:
            self.entered = by_entry[entries[-1]]  # the last may call the others
            self.recognised.insert(0, self.entered)

    def refuse_foreign(self, path: Path, lines: Sequence[Line]) -> None:
        """Name a shader that cannot run for what it is."""
        for host in (host for host in self.known if host.refusal):
            if path.suffix.lower() in host.suffixes or host.has_sign_in(text_of(lines)):
                raise ShaderError(f"{shown(path)}: {host.refusal}")


def known_hosts(shader: Path, reader: Reader) -> list[Host]:
    """Return the user's, from beside a shader and from the -I folders, and then the bundled."""
    folders = dict.fromkeys([shader.parent, *reader.folders])
    paths = [
        path
        for folder in folders
        if not folder.is_relative_to(SHADERS)
        for path in sorted(folder.glob("hosts/*.glsl"))
        if reader.may_read(path, shader) and reader.has(path)
    ]
    own = (_host_in(path, reader.files[path] or b"") for path in paths)
    return [*filter(None, own), *bundled_hosts()]


@functools.cache
def bundled_hosts() -> list[Host]:
    paths = sorted((SHADERS / "hosts").glob("*.glsl"))
    return [host for path in paths if (host := _host_in(path, path.read_bytes()))]


def was_added(found: Declaration) -> bool:
    """Say whether a shader left a name for its host to declare, which settles its meaning."""
    return found.line.is_supplied


def is_supplied(name: str) -> bool:
    """Say whether some host gives a name its meaning in any shader, which is then no guess."""
    shared = (host for host in bundled_hosts() if host.for_any_shader)
    return any(found.name == name for host in shared for found in host.declared)


@functools.lru_cache(64)
def _host_in(path: Path, data: bytes) -> Host | None:
    text = decoded(data)
    heading, _, table = first_comment(text).partition("\n")
    if heading.strip() != _HEADING:
        return None
    try:
        values = tomllib.loads("\n" + table)  # so that its errors have the file's line numbers
        _check_fields(values)
    except ValueError as error:
        raise ShaderError(f"{shown(path)}: {error}") from None
    lines = rename(split_lines(path, text), {"gl_FragColor": "renderer_FragColor"})
    return Host(**{"name": path.stem, **values}, declared=_on_single_lines(lines))


def _check_fields(values: dict[str, object]) -> None:
    types: dict[str, Any] = {each.name: each.type for each in dataclasses.fields(Host)}
    del types["declared"]
    for key, value in values.items():
        if key not in types:
            raise ValueError(f"a host has no key '{key}'{suggest(key, types)}")
        items = list(value.values()) if isinstance(value, dict) else value
        holds_text = not isinstance(items, list) or all(type(it) is str for it in items)
        if not (isinstance(value, typing.get_origin(types[key]) or types[key]) and holds_text):
            raise ValueError(f"{key} = {value!r}: expected {_KINDS[types[key]]}")


def _on_single_lines(lines: list[Line]) -> tuple[Declaration, ...]:
    text = code_of(lines)

    def code(found: Declaration) -> str:
        written = " ".join(text[slice(*found.span)].split())
        if found.storage in ("function", "struct"):
            return written
        # A statement may declare several, and a shader gets only those that it lacks.
        value = f" = {found.initialiser}" if found.initialiser else ""
        storage = "const" if written.startswith("const") else found.storage
        return f"{found.qualifiers} {statement(found, storage)[:-1]}{value};".lstrip()

    return tuple(
        found._replace(line=found.line._replace(code=code(found))) for found in declarations(lines)
    )
