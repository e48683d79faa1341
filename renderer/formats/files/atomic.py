"""Writing a file so that it appears whole or not at all."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from renderer.errors import RendererError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` if the block
    succeeds.
    """
    target = Path(os.path.realpath(path))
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
    except OSError as error:
        raise RendererError(f"{path}: cannot write it: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def is_scratch(path: Path) -> bool:
    return bool(re.match(r"\.[0-9a-f]{12}\.partial", path.name))
