"""Writing a file in the working folder, under a name that nothing else has."""

import itertools
from collections.abc import Callable
from pathlib import Path

from renderer.errors import RendererError


def write_new(stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Make an empty file, and have `write` fill it."""
    try:
        folder = Path.cwd()
    except FileNotFoundError:
        raise RendererError(
            f"{stem}{suffix}: cannot write it: the working folder has been deleted"
        ) from None
    for number in itertools.count(1):
        path = folder / (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix)
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise RendererError(f"{path}: cannot write it: {error.strerror}") from None
    try:
        write(path)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path
