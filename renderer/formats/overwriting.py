"""The rule that every writer follows: no output replaces a file that an input reads."""

import os
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import Path

from renderer.errors import RendererError
from renderer.formats.images.writer import PICTURE_SUFFIXES


class InputFiles:
    """The files that a run reads, known by whatever name or link leads to them.

    One that was looked for in vain counts too, since the next run would read an output in its
    place.
    """

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._seen: set[Path] = set()
        self._by_identity: dict[Hashable, Path] = {}
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        for path in set(paths) - self._seen:
            self._seen.add(path)
            self._by_identity[_identity(path)] = path

    def replaced_by(self, output: Path) -> Path | None:
        """Return the input that writing `output` would replace, if any."""
        return self._by_identity.get(_identity(output)) if self._seen else None

    def check(self, *outputs: Path) -> None:
        """Raise RendererError unless each output may be written."""
        for output in outputs:
            if source := self.replaced_by(output):
                kind = "texture" if source.suffix.lower() in PICTURE_SUFFIXES else "input"
                harm = "replace the" if output.exists() else "be taken for the missing"
                advice = "choose another name or folder"
                raise RendererError(f"{output}: this output would {harm} {kind} {source}; {advice}")


def folded(name: str) -> str:
    """Return a name as the file systems of macOS and Windows compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def _identity(path: Path) -> Hashable:
    """Return what all the names of one file have in common."""
    try:
        status = path.stat()
    except OSError:
        status = None
    except ValueError:  # a name that this system cannot have
        return path
    if status and status.st_ino:  # some network drives number no file
        return status.st_dev, status.st_ino
    return folded(os.path.realpath(path))
