"""Keeping argparse from taking a value or a file's name for an option."""

import os
import re
from collections.abc import Sequence
from pathlib import Path


def split_at_dashes(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the words before `--`, and the files after it. `parse_intermixed_args` does not honour it."""
    end = words.index("--") if "--" in words else len(words)
    return list(words[:end]), [as_operand(word) for word in words[end + 1 :]]


def as_operand(path: str | Path) -> str:
    """Return a path spelt so that it cannot be read as an option."""
    return f"{os.curdir}{os.sep}{path}" if str(path).startswith("-") else str(path)


def join_negative_values(words: Sequence[str]) -> list[str]:
    """Write `--eye -1,2,3` as `--eye=-1,2,3`."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-\.?\d", word):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined
