"""The shader files under a folder, and finding them again in text that other code has compiled.

A loader may add a header, change a `#define` and paste in includes. So a file counts as compiled
only if all its other lines are there, in order, with nothing between them but where it includes.
"""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.formats.files.text import decoded
from renderer.glsl.source import Line, contents, split_lines
from renderer.scene.shaders import STAGES

_SUFFIXES = {
    *(suffix for stage in STAGES.values() for suffix in stage.suffixes),
    *(".glsl", ".glslf", ".glslv", ".comp", ".inc"),
}


class _Match(NamedTuple):
    path: Path
    lines: dict[int, Line]  # the file's, by their index in the compiled text
    # Of two files that both fit, the likelier is the longer, and then the one whose directives and
    # comments are there too.
    likeness: tuple[int, int]


class ShaderFolder:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = [folder.resolve() for folder in folders]
        self._holds: dict[Path | None, bool] = {None: False}

    def holds(self, line: Line) -> bool:
        if line.path and line.path not in self._holds:
            is_inside = any(map(line.path.resolve().is_relative_to, self._folders))
            self._holds[line.path] = is_inside and line.path.is_file()
        return self._holds[line.path]

    def paths(self) -> Iterator[Path]:
        """Yield each shader file, but none in a hidden folder or a virtual environment."""
        for top in self._folders:
            for parent, folders, names in os.walk(top):
                folders[:] = [name for name in folders if not _is_foreign(Path(parent, name))]
                yield from (Path(parent, n) for n in names if Path(n).suffix.lower() in _SUFFIXES)

    def traced(self, compiled: list[Line]) -> tuple[list[Line], list[list[Path]]]:
        """Give each line the file and number that it came from, where that is certain.

        Also return each set of files that have the same code, between which nothing can choose.
        """
        places = [index for index, line in enumerate(compiled) if not line.directive[0]]
        text = "\n" + "".join(f"{compiled[index].code.strip()}\n" for index in places)
        written = {line.written.strip() for line in compiled}
        matches = []
        for path, lines in self._files.items():
            missing = sum(line.written.strip() not in written for line in lines)
            for found in _occurrences(lines, text):
                by_index = {places[place]: line for place, line in found.items()}
                matches.append(_Match(path, by_index, likeness=(len(found), -missing)))

        traced, taken, doubles = list(compiled), set[int](), []
        for match in sorted(matches, key=lambda match: match.likeness, reverse=True):
            if not taken.isdisjoint(match.lines):
                continue
            taken.update(match.lines)
            alike = [
                other.path
                for other in matches
                if other.likeness == match.likeness and other.lines.keys() == match.lines.keys()
            ]
            if len(alike) > 1:
                doubles.append(alike)
                continue
            for index, line in match.lines.items():
                traced[index] = line
        return traced, doubles

    @functools.cached_property
    def _files(self) -> dict[Path, list[Line]]:
        return {path: lines_of(path) for path in self.paths()}


def lines_of(path: Path) -> list[Line]:
    """Return a file's lines as they stand, or none if it is not text."""
    try:
        return split_lines(path, decoded(contents(path) or b""))
    except ShaderError:
        return []


def _is_foreign(folder: Path) -> bool:
    return folder.name.startswith(".") or (folder / "pyvenv.cfg").exists()


def _occurrences(lines: list[Line], text: str) -> Iterator[dict[int, Line]]:
    """Yield a file's code by the lines of a text that it is on, for each time that it is there."""
    runs: list[list[Line]] = [[]]
    for line in lines:
        if line.directive[0] == "include":
            runs.append([])
        elif not line.directive[0]:
            runs[-1].append(line)
    start = 0
    while any(runs):
        found: dict[int, Line] = {}
        for run in filter(None, runs):
            wanted = "\n" + "".join(f"{line.code.strip()}\n" for line in run)
            if (start := text.find(wanted, start)) < 0:
                return
            found |= dict(enumerate(run, text.count("\n", 0, start)))
            start += len(wanted) - 1
        yield found
