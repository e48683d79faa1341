"""Writing a file so that it appears whole or not at all."""

import contextlib
import errno
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from renderer.errors import RendererError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds.

    A read-only file is refused. A pipe or a device stays where it is, and is given the bytes.
    """
    try:
        is_stream = path.exists() and not (path.is_file() or path.is_dir())
        with _into_stream(path) if is_stream else _into_file(path) as scratch:
            yield scratch
    except OSError as error:
        cause = "nothing reads from it" if error.errno == errno.ENXIO else error.strerror or error
        raise RendererError(f"{path}: cannot write it: {cause}") from error


@contextlib.contextmanager
def _into_file(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    # Renaming asks only the folder's leave, and root may write to anything.
    if target.is_file() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    scratch = target.with_name(f".{os.urandom(6).hex()}.partial{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Open throughout, so that whoever has to kill this process can find it.
        with scratch.open("xb") as held:
            yield scratch
            if sys.platform == "win32":  # which renames no open file
                held.close()
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


@contextlib.contextmanager
def _into_stream(path: Path) -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        yield (scratch := Path(folder, f"output{path.suffix}"))
        # Opening a pipe would wait for ever if nothing read it.
        with os.fdopen(os.open(path, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0)), "wb") as stream:
            if path.is_fifo():
                os.set_blocking(stream.fileno(), True)
            stream.write(scratch.read_bytes())


def is_scratch(path: Path) -> bool:
    return bool(re.match(r"\.[0-9a-f]{12}\.partial", path.name))
