"""Commands that we print for the user to paste."""

import os
import shlex
import subprocess
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """Quote words for this system's prompt. Single quotes mean nothing to that of Windows."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
