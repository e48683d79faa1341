"""Text that holds nothing but numbers, as one array."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.errors import RendererError
from renderer.formats.obj.blocks import read_blocks, regular
from renderer.formats.obj.numbers import parse_numbers
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats, Indices

_COMMENT = re.compile(rb"(?:#|comment\b).*")


class Numbers(NamedTuple):
    values: Floats
    # Where each line that has any starts among the values, and then where the last one ends.
    lines: Indices
    stopped_at: str | None  # the first word that is no number, with which the values end


def read_numbers(path: Path, start: int, rewrite: Callable[[bytes], bytes] = bytes) -> Numbers:
    """`rewrite` is given each block of lines before it is read."""
    # Room for numbers of three characters. What is never written to takes no memory.
    values, lines, total, stopped_at = np.empty(path.stat().st_size // 4), [], 0, None
    for block in in_threads(_read_block, map(rewrite, read_blocks(path, start=start))):
        if (stop := total + len(block.values)) > len(values):
            values = np.append(values[:total], np.empty(stop))
        values[total:stop] = block.values
        lines.append(block.lines + total)
        total = stop
        if (stopped_at := block.stopped_at) is not None:
            break
    return Numbers(values[:total], np.concatenate([*lines, [total]]), stopped_at)


def ended_early(path: Path, element: str, stopped_at: str | None) -> RendererError:
    if stopped_at is None:
        return RendererError(f"{path}: the file is cut off inside its '{element}' elements")
    return RendererError(
        f"{path}: expected a number among its '{element}' elements, found {stopped_at!r}"
    )


def _read_block(text: bytes) -> Numbers:
    text = regular(text)
    text = _COMMENT.sub(b"", text) if b"#" in text or b"c" in text else text
    chars = np.frombuffer(text, np.uint8)
    gap = chars <= ord(" ")
    edges = np.flatnonzero(gap[1:] != gap[:-1])  # the start and the end of each word, in text[1:]
    heads = np.flatnonzero(chars[edges[::2]] == ord("\n"))
    values, valid = _parsed(
        memoryview(text.replace(b",", b".") if b"," in text else text)[1:], edges, b"." in text
    )
    if valid.all():
        return Numbers(values, heads, None)
    bad = int(valid.argmin())
    word = text[1:][edges[2 * bad] : edges[2 * bad + 1]]
    return Numbers(values[:bad], heads[heads < bad], word[:40].decode(errors="replace"))


def _parsed(text: memoryview, edges: Indices, has_fractions: bool) -> tuple[Floats, Indices]:
    if not has_fractions:  # faces, which are parsed sooner as whole numbers
        values, valid = parse_numbers(text, edges, np.int32)
        if valid.all():
            return values, valid
    return parse_numbers(text, edges, np.float64)
