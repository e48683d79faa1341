"""The user's shader that the driver was last given, kept where it outlives a crash.

A compiler recurses once for each level of an expression, so a long enough one overflows its stack
and ends the process. The memory is shared with the parent that cli/supervisor.py forks.
"""

import mmap

_SIZE = 1024
_memory = mmap.mmap(-1, _SIZE)


def note(files: str) -> None:
    _memory[:] = files.encode(errors="replace")[:_SIZE].ljust(_SIZE, b"\0")


def noted() -> str:
    return _memory[:].rstrip(b"\0").decode(errors="replace")
