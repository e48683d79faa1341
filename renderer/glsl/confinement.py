"""Keeping a shader that somebody else wrote from reading files that are not theirs.

An include could copy another student's work, and a compiler's error would quote any file into a
report.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextlib.contextmanager
def confined_to(folder: Path | None) -> Iterator[None]:
    """Meanwhile, a file under `folder` may include only from there, from the -I folders and from
    the library.
    """
    token = _folder.set(folder and Path(os.path.normpath(folder.absolute())))
    try:
        yield
    finally:
        _folder.reset(token)


def is_out_of_bounds(path: Path, asker: Path, open_folders: Iterable[Path]) -> bool:
    """Tell whether `asker` may not read `path`, wherever any links lead."""
    if (folder := _folder.get()) is None or not asker.is_relative_to(folder):
        return False
    real = Path(os.path.realpath(path))
    return not any(real.is_relative_to(os.path.realpath(root)) for root in (folder, *open_folders))
