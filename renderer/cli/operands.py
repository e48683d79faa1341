"""The words of a command line: wildcards, and values or files that look like options."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from renderer.errors import RendererError


def split_at_dashes(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the words before `--`, and the files after it.

    `parse_intermixed_args` does not honour it.
    """
    end = words.index("--") if "--" in words else len(words)
    return list(words[:end]), [as_operand(word) for word in words[end + 1 :]]


def as_operand(path: str | Path) -> str:
    """Return a path spelt so that it cannot be read as an option."""
    return f"{os.curdir}{os.sep}{path}" if str(path).startswith("-") else str(path)


def expand_wildcards(paths: Sequence[Path]) -> list[Path]:
    """Do for `*` and `?` what the shells of Windows leave to each program.

    A file's real name is left alone.
    """
    expanded: list[Path] = []
    for path in paths:
        if not re.search(r"[*?]", str(path)) or os.path.lexists(path):
            expanded.append(path)
        elif matches := glob.glob(str(path).replace("[", "[[]")):  # noqa: PTH207
            expanded += map(Path, sorted(matches))
        else:
            raise RendererError(f"{path}: no such file, and none matches it")
    return expanded


def join_negative_values(words: Sequence[str]) -> list[str]:
    """Write `--eye -1,2,3` as `--eye=-1,2,3`."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-\.?\d", word):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined
