"""Text that holds nothing but numbers, as one array."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.errors import RendererError
from renderer.formats.obj.blocks import read_blocks, regular
from renderer.formats.obj.words import Words
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats, Indices

_COMMENT = re.compile(rb"(?:#|comment\b).*")


class Numbers(NamedTuple):
    values: Floats
    lines: Indices  # where each line that has any starts among the values, and then where the last one ends
    stopped_at: str | None  # the first word that is no number, with which the values end


def read_numbers(path: Path, start: int) -> Numbers:
    values, lines, total, stopped_at = [np.empty(0)], [], 0, None
    for block in in_threads(_read_block, read_blocks(path, start=start)):
        values.append(block.values)
        lines.append(block.lines + total)
        total += len(block.values)
        if (stopped_at := block.stopped_at) is not None:
            break
    return Numbers(np.concatenate(values), np.concatenate([*lines, [total]]), stopped_at)


def ended_early(path: Path, element: str, stopped_at: str | None) -> RendererError:
    if stopped_at is None:
        return RendererError(f"{path}: the file is cut off inside its '{element}' elements")
    return RendererError(f"{path}: expected a number among its '{element}' elements, found {stopped_at!r}")


def _read_block(text: bytes) -> Numbers:
    text = regular(text)
    words = Words(_COMMENT.sub(b"", text) if b"#" in text or b"c" in text else text)
    values, valid = words.numbers(words.spans, np.float64)
    if valid.all():
        return Numbers(values, words.heads, None)
    bad = int(valid.argmin())
    return Numbers(values[:bad], words.heads[words.heads < bad], words.word(bad)[:40].decode(errors="replace"))
