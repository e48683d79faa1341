"""Finding the files that a model names, and keeping it from reading any others."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from renderer.errors import RendererError, printable
from renderer.formats.models.names import spellings
from renderer.scene.mesh import Problem, ProblemKind

_TEXTURE_FOLDERS = ("textures", "texture", "tex", "maps", "images", "materials")
_MAX_DEPTH = 32
# Exporters put a relative path, or a drive, straight after the two slashes, where a host belongs.
_FILE_SCHEME = re.compile(r"(?i)^file:(//(localhost(?=/))?)?(/(?=[A-Z][:|]))?")


class ModelFiles:
    """The folders that one model may read, and a record of what it read and what went wrong."""

    def __init__(self, model: Path, assets: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.model = model
        self.folder = _absolute(model).parent
        self.assets = [_absolute(Path(folder).expanduser()) for folder in assets]
        # Dictionaries serve as sets that keep their order.
        self.sources: dict[Path, None] = {_absolute(model): None}
        self.problems: dict[Problem, None] = {}
        self.skipped = Problem("")  # the one that counts the elements which were left out
        self._listings: dict[Path, dict[bytes, str]] = {}
        self._found: dict[tuple[str, Path], Path | None] = {}
        self._missed: dict[tuple[str, Path], Problem] = {}

        homes = {self.folder, _real(self.folder), _real(model).parent}
        user = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (Path.home raises if there is none)
        above = [home.parent for home in homes if not _is_broad(_real(home.parent), user)]
        roots = *homes, *above, *self.assets
        self._roots = {*roots, *map(_real, roots)}

    def find(self, name: str, folder: Path) -> Path | None:
        """Return the file that is meant by `name`, as written in a file that lies in `folder`."""
        if (name, folder) not in self._found:
            paths = (self._follow(start, steps) for start, steps in self._guesses(name, folder))
            readable = (path for path in paths if path and self._may_read(path))
            self._found[name, folder] = next(readable, None)
        if path := self._found[name, folder]:
            self.sources[path] = None
        return path

    def find_uri(self, uri: str, folder: Path | None = None) -> Path:
        """Return the file that a URI or a plain path names, or report it and raise RendererError.

        It is written in a file that lies in `folder`, which is the model's by default.
        """
        folder, uri = folder or self.folder, _FILE_SCHEME.sub("", uri)
        if path := self.find(uri, folder) or self.find(unquote(uri), folder):
            return path
        raise RendererError(self.report_missing("the file", unquote(uri), folder, str(self.model)))

    def report_missing(self, what: str, name: str, folder: Path, where: str) -> str:
        """Note that `find` failed, and where the file should appear. Return the problem.

        `where` is the file and line that names it. A file that is named again is not noted again.
        """
        steps = _steps(name)
        path = _as_written(name, folder)
        if _is_remote(name):
            cause = "is a network path, which is never read"
        elif not self._allows(path) or not self._allows(_real(path)):
            cause = "is not in the folders that this model may read; name its folder with --assets"
        else:
            cause = "is not a regular file" if os.path.exists(path) else "was not found"  # noqa: PTH110
        if (name, folder) not in self._missed:
            self._missed[name, folder] = self.report("missing", f"{what} '{name}' {cause}", where)
        foreign = _is_remote(name) or not self._allows(path) or re.match(r"[A-Za-z]:", name)
        expected = folder.joinpath(*steps[-1:]) if foreign else path
        if not os.path.exists(expected):  # noqa: PTH110
            self.sources[expected] = None
        return self._missed[name, folder]

    def error(self, cause: str, *more_lines: str) -> RendererError:
        """Return an error that refuses the model."""
        return RendererError(f"{self.model}: {cause}", *more_lines)

    def report(self, kind: ProblemKind, what: str, where: str | Path | None = None) -> Problem:
        """Note a problem, which is in the model's own file unless `where` names another."""
        return self._note(kind, f"{where or self.model}: {what}")

    def report_unreadable(self, error: RendererError | str) -> None:
        """Note an error that costs only one piece of the model. Its words name the file."""
        self._note("unreadable", str(error))

    def report_skipped(self, what: str, where: str | None = None) -> None:
        """Add some elements to the one problem that counts all those which were left out."""
        self.problems.pop(self.skipped, None)
        if self.skipped:
            self.skipped = self._note("faulty", f"{self.skipped}, and {what}")
        else:
            self.skipped = self.report("faulty", f"skipped {what}", where)

    def report_unknown(self, path: Path, statements: Counter[str]) -> None:
        """Note, in one line, the statements of a file that were ignored."""
        if counts := [f"{keyword!r} ({count})" for keyword, count in statements.most_common()]:
            what = f"ignored unknown or unsupported statements: {listing(counts)}"
            self.report("ignored", what, path)

    def _note(self, kind: ProblemKind, text: str) -> Problem:
        problem = Problem(printable(text), kind)
        self.problems.setdefault(problem)
        return problem

    def _may_read(self, path: Path) -> bool:
        return self._allows(_real(path)) and os.path.isfile(path)  # noqa: PTH113

    def _allows(self, path: Path) -> bool:
        return any(path.is_relative_to(root) for root in self._roots)

    def _guesses(self, name: str, folder: Path) -> Iterator[tuple[Path, list[str]]]:
        """Yield each place where a file may be, likeliest first, as a folder and steps from it."""
        if not _is_remote(name):
            written = _as_written(name, folder)
            for root in self._roots:
                if written.is_relative_to(root):
                    yield root, list(written.relative_to(root).parts)
        # A path from another machine: its last steps may still lead somewhere from here.
        steps = _steps(name)[-_MAX_DEPTH:]
        starts = list(dict.fromkeys([folder, self.folder, *self.assets]))
        for first in range(len(steps)):
            yield from ((start, steps[first:]) for start in starts)
            if first < len(steps) - 1:
                yield self.folder.parent, steps[first:]
        for start in (*starts, self.folder.parent):
            yield from ((start, [subfolder, *steps[-1:]]) for subfolder in _TEXTURE_FOLDERS)

    def _follow(self, path: Path, steps: list[str]) -> Path | None:
        """Walk down from `path`. If a name is absent, take one in another letter case."""
        for step in steps:
            if not self._allows(path):
                return None
            if not os.path.lexists(path / step):
                entries = self._entries(path)
                alike = (entries[spelling] for spelling in spellings(step) if spelling in entries)
                step = next(alike, "")
            if not step:
                return None
            path /= step
        return path

    def _entries(self, folder: Path) -> dict[bytes, str]:
        if folder not in self._listings:
            try:
                names = sorted(entry.name for entry in folder.iterdir())
            except OSError:
                names = []
            self._listings[folder] = {
                key: name for name in names for key in (*spellings(name), os.fsencode(name).lower())
            }
        return self._listings[folder]


def listing(items: list[str], most: int = 6) -> str:
    """Return "a, b, c and 4 more"."""
    listed = ", ".join(items[:most])
    return f"{listed} and {len(items) - most} more" if len(items) > most else listed


def _as_written(name: str, folder: Path) -> Path:
    return _absolute(folder / name.replace("\\", "/").replace("\0", ""))


def _steps(name: str) -> list[str]:
    return [step for step in re.split(r"[\\/\0]|^[A-Za-z]:", name) if step not in ("", ".", "..")]


def _is_remote(name: str) -> bool:
    return bool(re.match(r"[\\/]{2}|(?!file:///)[A-Za-z][\w+.-]+://", name))


def _is_broad(folder: Path, user_home: Path) -> bool:
    return folder == folder.parent or user_home.is_relative_to(folder)


def _absolute(path: Path) -> Path:
    """Return the path with no '..' in it, without touching the disk."""
    return Path(os.path.normpath(path.absolute()))


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except UnicodeError:  # a name that this system cannot have, and so no link
        return path
