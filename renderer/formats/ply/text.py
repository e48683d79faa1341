"""Text that holds nothing but numbers, as one array; and what is left over past its counts."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.errors import RendererError, plural
from renderer.formats.files.blocks import read_blocks, regular
from renderer.formats.models.model_files import ModelFiles
from renderer.geometry.chunks import in_threads
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Floats, Indices

_COMMENT = re.compile(rb"(?:#|comment\b).*")


class NumberLines(NamedTuple):
    values: Floats
    # Where each line that has any starts among the values, and then where the last one ends.
    lines: Indices
    stopped_at: str | None  # the first word that is no number, with which the values end


def read_numbers(path: Path, start: int, rewrite: Callable[[bytes], bytes] = bytes) -> NumberLines:
    """`rewrite` is given each block of lines before it is read."""
    # Room for numbers of three characters. What is never written to takes no memory.
    values = np.empty(path.stat().st_size // 4)
    lines, total, stopped_at = [], 0, None
    for block in in_threads(_read_block, map(rewrite, read_blocks(path, start=start))):
        if (stop := total + len(block.values)) > len(values):
            values = np.append(values[:total], np.empty(stop))
        values[total:stop] = block.values
        lines.append(block.lines + total)
        total = stop
        if (stopped_at := block.stopped_at) is not None:
            break
    return NumberLines(values[:total], np.concatenate([*lines, [total]]), stopped_at)


def ended_early(path: Path, element: str, stopped_at: str | None) -> RendererError:
    if stopped_at is None:
        return RendererError(f"{path}: the file is cut off inside its '{element}' elements")
    return RendererError(
        f"{path}: expected a number among its '{element}' elements, found {stopped_at!r}"
    )


def _read_block(text: bytes) -> NumberLines:
    text = regular(text)
    text = _COMMENT.sub(b"", text) if b"#" in text or b"c" in text else text
    chars = np.frombuffer(text, np.uint8)
    gap = chars <= ord(" ")
    edges = np.flatnonzero(gap[1:] != gap[:-1])  # the start and the end of each word, in text[1:]
    heads = np.flatnonzero(chars[edges[::2]] == ord("\n"))
    with_points = text.replace(b",", b".") if b"," in text else text
    values, valid = _parsed(memoryview(with_points)[1:], edges, has_fractions=b"." in text)
    if valid.all():
        return NumberLines(values, heads, None)
    bad = int(valid.argmin())
    word = text[1:][edges[2 * bad] : edges[2 * bad + 1]]
    return NumberLines(values[:bad], heads[heads < bad], word[:40].decode(errors="replace"))


def _parsed(text: memoryview, edges: Indices, has_fractions: bool) -> tuple[Floats, Indices]:
    from renderer.formats.files.numbers import parse_numbers  # which a binary file does not need

    if not has_fractions:  # faces, which are parsed sooner as whole numbers
        values, valid = parse_numbers(text, edges, np.int32)
        if valid.all():
            return values, valid
    return parse_numbers(text, edges, np.float64)


def uncounted_faces(
    numbers: NumberLines, counted_lines: int, vertices: int, files: ModelFiles
) -> int:
    """Return how many lines are left over, if each is a face, and report them. Else return 0."""
    lines = numbers.lines[counted_lines:]
    if len(lines) < 2:
        return 0
    sizes = numbers.values[lines[:-1]]
    if not ((sizes >= 3) & (sizes < np.diff(lines)) & (sizes % 1 == 0)).all():
        return 0
    corners = numbers.values[ranges(lines[:-1] + 1, sizes.astype(np.int32))]
    if not ((corners >= 0) & (corners < vertices) & (corners % 1 == 0)).all():
        return 0
    report_uncounted_faces(len(sizes), files)
    return len(sizes)


def report_uncounted_faces(count: int, files: ModelFiles) -> None:
    faces = plural(count, "face")
    files.report("faulty", f"read {count:,} more {faces} than its header counts")


def report_surplus(count: int, unit: str, files: ModelFiles) -> None:
    if count > 0:
        files.report(
            "faulty",
            f"ignored {count:,} {plural(count, unit)} after the last vertex or face "
            "that its header counts; a count may be wrong",
        )
