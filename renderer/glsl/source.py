"""Reading GLSL files into lines that remember where they came from, with `#include` resolved."""

import contextlib
import functools
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.bundled import SHADERS
from renderer.errors import ShaderError, excerpt, printable
from renderer.formats.files.text import decoded

MAX_BYTES = 4 << 20  # of one file
MAX_LINES = 200_000  # of one stage, with its includes
MAX_DEPTH = 200  # of includes within includes, as in GCC

_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*?)\s*$")
_STOCK = tuple(SHADERS / folder for folder in ("lib", "lighting", "passes", "shading"))


class Line(NamedTuple):
    code: str  # with no comments
    path: Path | None = None  # None for a line that the renderer added
    number: int = 0
    written: str = ""  # as it stands in the file

    @property
    def directive(self) -> tuple[str, str]:
        """Return a preprocessor line's name and argument, or two empty strings."""
        match = _DIRECTIVE.match(self.code) if "#" in self.code else None
        return (match[1], match[2]) if match else ("", "")

    @property
    def is_users(self) -> bool:
        return self.path is not None and not is_stock(self.path)

    def error(self, message: str) -> ShaderError:
        return ShaderError(f"{shown(self.path)}:{self.number}: {message}", f"    {excerpt(self.written)}")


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
    return _COMMENT.sub(lambda match: match[0] if match[0][0] == '"' else " " + "\n" * match[0].count("\n"), text)


def contents(path: Path) -> bytes | None:
    """Return a file's bytes, up to just past the limit, or None if it is not a readable file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_BYTES) + 1)
    except OSError:
        return None


class Reader:
    """Reads the files of one program, each once, so that every pass sees the same text and a change can be noticed."""

    def __init__(self, folders: Sequence[Path] = (), named: Mapping[str, Path] | None = None) -> None:
        self.folders = [*folders, SHADERS, SHADERS / "lib"]
        self.named = dict(named or {})  # `#include NAME`, with no quotes
        self.files: dict[Path, bytes | None] = {}  # the user's, and None for each that was looked for in vain

    def read(self, path: Path, done: set[Path] | None = None) -> list[Line]:
        """Return a file with its includes. `done` holds the files that this stage already has."""
        done = set() if done is None else done
        done.add(path)
        return self._expand([path], done, conditional=False)

    def _expand(self, chain: list[Path], done: set[Path], conditional: bool) -> list[Line]:
        lines: list[Line] = []
        depth = 0
        for line in self._lines(chain[-1]):
            name, _ = line.directive
            depth += name.startswith("if") - (name == "endif")
            if name == "include":
                lines += self._include(line, chain, done, conditional or depth > 0)
            elif name != "line":  # the user's own numbering would break the line map
                lines.append(line)
            if len(lines) > MAX_LINES:
                raise line.error(f"the shader and its includes pass the limit of {MAX_LINES} lines")
        return lines

    def _include(self, line: Line, chain: list[Path], done: set[Path], conditional: bool) -> list[Line]:
        path = self._find(line)
        if path is None:
            message = f"cannot find {line.directive[1]} beside this file, in the -I folders or in the library"
            if conditional:  # only the preprocessor knows whether this branch counts
                return [line._replace(code=f"#error {message}".replace('"', "").replace("\\", "/"))]
            raise line.error(message)
        if path in chain:
            raise line.error("include cycle: " + " -> ".join(map(shown, [*chain, path])))
        if path in done:
            return []
        if len(chain) > MAX_DEPTH:
            raise line.error(f"includes nest deeper than the limit of {MAX_DEPTH}")
        if not conditional:
            done.add(path)
        guard = "RENDERER_INCLUDED_" + _digest(path)
        body = [part for part in self._expand([*chain, path], done, conditional) if part.directive[0] != "version"]
        return [Line(f"#ifndef {guard}"), Line(f"#define {guard}"), *body, Line("#endif")]

    def _find(self, line: Line) -> Path | None:
        argument = line.directive[1]
        if argument in self.named:
            return self.named[argument]
        if not (match := re.fullmatch(r'"([^"\0]+)"|<([^>\0]+)>', argument)) or line.path is None:
            raise line.error('expected #include "file"')
        # The library's own includes must never pick up a user's file of the same name.
        for folder in (line.path.parent, *(self.folders if line.is_users else [SHADERS])):
            path = Path(os.path.normpath(folder / (match[1] or match[2]).replace("\\", "/")))
            if self._contents(path) is not None if line.is_users and not is_stock(path) else path.is_file():
                return path
        return None

    def _contents(self, path: Path) -> bytes | None:
        if path not in self.files:
            self.files[path] = contents(path)
        return self.files[path]

    def _lines(self, path: Path) -> list[Line]:
        if is_stock(path) and path.is_file():
            return _stock_lines(path)
        data = self._contents(path)
        if data is None:
            raise ShaderError(f"{shown(path)}: no such shader file")
        if len(data) > MAX_BYTES:
            raise ShaderError(f"{shown(path)}: a shader file may hold at most {MAX_BYTES >> 20} MiB")
        return _split(path, decoded(data))


def _digest(path: Path) -> str:
    from zlib import crc32

    return f"{crc32(os.fsencode(path)):08X}"


@functools.cache
def _stock_lines(path: Path) -> list[Line]:
    return _split(path, path.read_text("utf-8"))


def _split(path: Path, text: str) -> list[Line]:
    text = re.sub(r"\r\n?", "\n", text)
    if "\0" in text:
        raise ShaderError(f"{shown(path)}: not a text file")
    code = without_comments(text).replace("\xa0", " ")  # code copied from a web page is indented with no-break spaces
    pairs = zip(code.split("\n"), text.split("\n"), strict=True)
    return [Line(code, path, number, written) for number, (code, written) in enumerate(pairs, 1) if code.strip()]
