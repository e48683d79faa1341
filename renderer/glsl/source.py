"""Reading GLSL files into lines that remember where they came from."""

import contextlib
import functools
import os
import re
import stat
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.bundled import SHADERS
from renderer.errors import ShaderError, excerpt, printable
from renderer.formats.files.text import decoded
from renderer.formats.shadertoy import Tab, is_export, tabs_in
from renderer.glsl.confinement import is_out_of_bounds

MAX_BYTES = 4 << 20  # of one file

_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_JOINT = re.compile(r"\\\n")
_CONTINUED = re.compile(r"(?m)^(?:.*\\\n)+.*")
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*?)\s*$")
_BROKEN_DIRECTIVE = re.compile(r"(?m)^[ \t]*#[^\n\0]*\0.*")
_STOCK = tuple(
    SHADERS / folder
    for folder in (
        "lib",
        "lib/materials",
        "lighting",
        "passes",
        "passes/visibility",
        "shading",
        "path_tracing",
    )
)


class Line(NamedTuple):
    code: str  # with no comments
    path: Path | None = None  # None for a line that the renderer added
    number: int = 0
    written: str = ""  # as it stands in the file
    is_supplied: bool = False  # a host's declaration, which counts as the line that needed it
    inputs: tuple[tuple[str, str], ...] = ()  # names on it, with what their host feeds to each

    def input_of(self, name: str) -> str | None:
        return dict(self.inputs).get(name)

    @property
    def directive(self) -> tuple[str, str]:
        """Return a preprocessor line's name and argument, or two empty strings."""
        match = _DIRECTIVE.match(self.code) if "#" in self.code else None
        return (match[1], match[2]) if match else ("", "")

    @property
    def is_users(self) -> bool:
        return self.path is not None and not is_stock(self.path)

    def error(self, message: str) -> ShaderError:
        return ShaderError(
            f"{shown(self.path)}:{self.number}: {message}", f"    {excerpt(self.written)}"
        )


@functools.lru_cache(1024)
def is_stock(path: Path) -> bool:
    return path.parent in _STOCK


def shown(path: Path | None) -> str:
    """Return a path as messages give it: short if it is under the working folder."""
    with contextlib.suppress(ValueError, OSError):  # it is elsewhere, or the working folder is gone
        path = path and path.relative_to(Path.cwd())
    return printable(path)


def text_of(lines: Sequence[Line]) -> str:
    return "\n".join(line.code for line in lines)


def without_comments(text: str) -> str:
    """Return GLSL with a blank for each comment. Every line keeps its number."""

    def blanked(match: re.Match[str]) -> str:
        is_string = match[0].startswith('"')
        return match[0] if is_string else " " + "\0" * match[0].count("\n")

    def with_breaks_at_end(line: re.Match[str]) -> str:
        return line[0].replace("\0", "") + "\n" * line[0].count("\0")

    # A line break inside a comment, now a NUL, does not end a directive.
    text = _BROKEN_DIRECTIVE.sub(with_breaks_at_end, _COMMENT.sub(blanked, text))
    return text.replace("\0", "\n")


def first_comment(text: str) -> str:
    """Return what is in the /* comment */ that a file starts with, if it does."""
    before, _, rest = text.partition("/*")
    return "" if without_comments(before).strip() else rest.partition("*/")[0]


def _joined(text: str) -> str:
    """A backslash joins the next line to its own. Blank lines then keep the numbers right."""
    if "\\\n" not in text:
        return text
    return _CONTINUED.sub(
        lambda lines: _JOINT.sub("", lines[0]) + "\n" * lines[0].count("\n"), text
    )


# Edits that the viewer is trying out, which are read in place of their files.
unwritten: dict[Path, bytes] = {}


def contents(path: Path) -> bytes | None:
    """Return a file's bytes, up to just past the limit, or None if it is not a readable file."""
    if path in unwritten:
        return unwritten[path]
    if is_export(path.parent):
        with contextlib.suppress(ShaderError, KeyError):
            return export_at(path.parent)[path.name].code.encode(errors="replace")
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        with path.open("rb") as file:
            return file.read(min(status.st_size, MAX_BYTES) + 1)
    except (OSError, ValueError):  # the second is for a name with a NUL in it
        return None


def export_at(path: Path) -> dict[str, Tab]:
    """Return the tabs of a Shadertoy's JSON."""
    data = contents(path) or b""
    if len(data) > MAX_BYTES:
        raise ShaderError(f"{shown(path)}: an export may hold at most {MAX_BYTES >> 20} MiB")
    try:
        return tabs_in(data)
    except ValueError as error:
        raise ShaderError(f"{shown(path)}: cannot read it as a Shadertoy: {error}") from None


def file_of(path: Path) -> Path:
    """Return the file on disk that holds a shader, which may be one tab of it."""
    return path.parent if is_export(path.parent) else path


class Driver(NamedTuple):
    """What the compiler has."""

    newest: int = 460  # version of GLSL
    extensions: Collection[str] = ()
    cuts_loops: bool = False  # see passes/note_cut_loops.glsl


class Reader:
    """Reads the files of one program, each once, so that every pass sees the same text and a change
    can be noticed.
    """

    def __init__(
        self,
        folders: Sequence[Path] = (),
        named: Mapping[str, Path] | None = None,
        driver: Driver | None = None,
    ) -> None:
        self.folders = [*folders, SHADERS, SHADERS / "lib"]
        self.named = dict(named or {})  # `#include NAME`, with no quotes
        self.driver = driver or Driver()
        # The user's, and None for each that was looked for in vain.
        self.files: dict[Path, bytes | None] = {}
        self._media: set[Path] = set()  # that channels read

    @property
    def on_disk(self) -> set[Path]:
        """Every file whose change, or whose coming, would change the picture."""
        return {*map(file_of, self.files), *self._media}

    def text(self, path: Path) -> str:
        return decoded(self.files.get(path) or b"") if self.has(path) else ""

    def may_read(self, path: Path, asker: Path) -> bool:
        return not is_out_of_bounds(path, asker, self.folders)

    def find_media(self, name: str, asker: Path) -> Path | None:
        """Return the file that a channel names, from beside its shader or from an -I folder."""
        for folder in (file_of(asker).parent, *self.folders):
            path = _joined_path(folder, name.replace("\\", "/").replace("\0", ""))
            if not self.may_read(path, asker):
                continue
            if os.path.isfile(path):  # noqa: PTH113
                self._media.add(path)
                return path
            self.has(path)  # so that it is noticed when it comes
        return None

    def lines(self, path: Path) -> list[Line]:
        """Return a file's lines as they stand, less comments and blank ones."""
        if is_stock(path) and path.is_file():
            return _stock_lines(path)
        if is_out_of_bounds(path, path, self.folders):
            raise ShaderError(
                f"{shown(path)}: in a batch, a shader may not be a link out of its folder"
            )
        if is_export(path.parent) and self.has(path.parent):
            export_at(path.parent)  # which says what is wrong with it
        if not self.has(path):
            raise ShaderError(f"{shown(path)}: no such shader file")
        return _users_lines(path, self.files[path] or b"")

    def has(self, path: Path) -> bool:
        if path not in self.files:
            self.files[path] = contents(path)
        return self.files[path] is not None

    def find(self, line: Line, argument: str) -> Path:
        """Return the file that an `#include` names, in quotes, in angle brackets or bare."""
        if argument in self.named:
            return self.named[argument]
        match = re.fullmatch(r'"([^"\0]+)"|<([^>\0]+)>|([^"<>\0\s]+)', argument)
        if not match or line.path is None:
            raise line.error('expected #include "file"')
        name = (match[1] or match[2] or match[3]).replace("\\", "/")
        # The library's own includes must never pick up a user's file of the same name.
        folders = file_of(line.path).parent, *(self.folders if line.is_users else [SHADERS])
        places = [_joined_path(folder, name) for folder in folders]
        allowed = [path for path in places if not is_out_of_bounds(path, line.path, self.folders)]
        for path in allowed:
            may_change = line.is_users and not is_stock(path)
            exists = self.has(path) if may_change else path.is_file()
            if exists:
                return path
        if places[0] not in allowed:
            raise line.error(
                "in a batch, a shader may include only from its own folder, "
                "the -I folders and the library"
            )
        if match[2] and re.fullmatch(r"\w+", name):
            raise line.error(
                f"three.js's chunk {argument} is not supported; put its text in an -I folder"
            )
        raise line.error(
            f"cannot find {argument} beside this file, in the -I folders or in the library"
        )


@functools.lru_cache(4096)
def _joined_path(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


@functools.cache
def _stock_lines(path: Path) -> list[Line]:
    return split_lines(path, path.read_text("utf-8"))


@functools.lru_cache(512)
def _last_read(path: Path) -> list[tuple[bytes, list[Line]]]:
    """Holds a file's newest bytes and their lines.

    A save changes one file, and its includes stay as they were.
    """
    return [(b"", [])]


def _users_lines(path: Path, data: bytes) -> list[Line]:
    if len(data) > MAX_BYTES:
        raise ShaderError(f"{shown(path)}: a shader file may hold at most {MAX_BYTES >> 20} MiB")
    held = _last_read(path)
    last_data, lines = held[0]
    if data != last_data:
        lines = split_lines(path, decoded(data))
        held[0] = data, lines
    return lines


def split_lines(path: Path, text: str) -> list[Line]:
    text = re.sub(r"\r\n?", "\n", text)
    if "\0" in text:
        raise ShaderError(f"{shown(path)}: not a text file")
    # Code copied from a web page has no-break spaces.
    code = without_comments(_joined(text)).replace("\xa0", " ")
    pairs = zip(code.split("\n"), text.split("\n"), strict=True)
    return [
        Line(code, path, number, written)
        for number, (code, written) in enumerate(pairs, 1)
        if code.strip()
    ]
