"""Joining the blocks of a file, and checking what no block can check alone."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, plural
from renderer.formats.files.blocks import count_lines, read_blocks, regular
from renderer.formats.files.progress import Progress
from renderer.formats.models.faults import is_within_limit
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import MAX_CORNERS
from renderer.formats.models.vertices import MAX_COORDINATE
from renderer.formats.obj.colors import join_colors
from renderer.formats.obj.statements import (
    ABSENT,
    ELEMENTS,
    VECTORS,
    Elements,
    Name,
    ParsedBlock,
    read_block,
)
from renderer.formats.obj.words import BlockWords, Keyword, LineError
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats, Indices

_NOUNS = {Keyword.V: "vertex", Keyword.VT: "texture coordinate", Keyword.VN: "normal"}


@dataclass
class Contents:
    """What a whole file says.

    Indices count from 1, are in range, and are 0 where a corner has none.
    """

    vectors: dict[Keyword, Floats]
    colors: Floats | None
    elements: dict[Keyword, Elements]
    smoothing: Indices | None  # the group of each face
    names: list[Name]
    # Marks such positions, which have been moved to the origin.
    not_finite: NDArray[np.bool_] | None


def read_contents(files: ModelFiles, progress: Progress, verbatim: bool = False) -> Contents:
    path = files.model
    blocks = _read_in_order(path, progress)
    vectors = {
        kind: _join_rows([one.vectors.pop(kind) for one in blocks if kind in one.vectors])
        for kind in VECTORS
    }
    if not len(vectors[Keyword.V]):
        raise RendererError(f"{path}: it has no vertices ('v' lines), so there is nothing to show")
    colors = join_colors(blocks, len(vectors[Keyword.V]), verbatim)
    elements = {
        kind: _join([one.elements.pop(kind) for one in blocks if kind in one.elements])
        for kind in ELEMENTS
    }

    if next(block.last for block in reversed(blocks) if block.last is not None) is Keyword.F:
        _check_last_face(path, elements[Keyword.F])
    for kind in ELEMENTS:
        _check_indices(files, kind, elements[kind], vectors)
    _check_sizes(path, elements[Keyword.F].sizes)
    not_finite = _check_positions(path, vectors[Keyword.V], elements)
    _report_unknown(files, blocks)
    smoothing = _smoothing(blocks, len(elements[Keyword.F].sizes))
    names = [name for block in blocks for name in block.names]
    return Contents(vectors, colors, elements, smoothing, names, not_finite)


def locate(path: Path, kind: Keyword, number: int) -> str:
    """Return "file:line" for the statement of a kind that has `number` others before it.

    Line numbers are wanted only for a message, so they are not kept. This reads the file again.
    """
    for lines_before, text in _numbered_blocks(path):
        words = BlockWords(text)
        heads = words.heads[words.kinds == kind.value]
        if number < len(heads):
            return f"{path}:{lines_before + words.line(heads[number])}"
        number -= len(heads)
    return str(path)  # the file has changed since


def _numbered_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    lines_before = 0
    for text in map(regular, read_blocks(path)):
        yield lines_before, text
        lines_before += count_lines(text, len(text) - 1)


def _read_in_order(path: Path, progress: Progress) -> list[ParsedBlock]:
    blocks: list[ParsedBlock] = []
    before = [0] * len(Keyword)
    try:
        for block in in_threads(read_block, read_blocks(path, progress)):
            _count_from_start(block, before)
            before = [earlier + own for earlier, own in zip(before, block.totals, strict=True)]
            blocks.append(block)
    except LineError as error:
        lines_before, _ = next(islice(_numbered_blocks(path), len(blocks), None), (0, b""))
        raise RendererError(f"{path}:{lines_before + error.line}: {error.cause}") from None
    return blocks


def _count_from_start(block: ParsedBlock, before: list[int]) -> None:
    """Make a block's counts and negative indices count from the file's start.

    One that overshoots stays negative.
    """
    for (kind, vector), defined in block.defined.items():
        sizes, columns = block.elements[kind]
        column = columns[VECTORS.index(vector)]
        assert column is not None
        # -1 is the last vector that was defined before the element.
        just_past = np.repeat((defined + before[vector] + 1).astype(np.int32), sizes)
        absolute = column + just_past * (column < 0)
        np.copyto(column, absolute, where=absolute > 0)
    block.defined.clear()
    if block.smoothing is not None:
        block.smoothing[:, 0] += before[Keyword.F]
    block.paint = [(before[Keyword.V] + vertices, digits) for vertices, digits in block.paint]
    for name in block.names:
        name.before[:] = [
            before[kind] + own for kind, own in zip(ELEMENTS, name.before, strict=True)
        ]


def _join(pieces: list[Elements]) -> Elements:
    if not pieces:
        return Elements(np.empty(0, np.int32), [np.empty(0, np.int32), None, None])
    lengths = [
        len(next(column for column in piece.columns if column is not None)) for piece in pieces
    ]
    columns: list[Indices | None] = []
    for slot in range(3):
        # Taken away, so that only one column is held twice.
        found = [piece.columns.pop(0) for piece in pieces]
        if slot and all(one is None for one in found):
            columns.append(None)
            continue
        filled = [
            np.full(length, ABSENT, np.int32) if one is None else one
            for one, length in zip(found, lengths, strict=True)
        ]
        columns.append(np.concatenate(filled))
        del filled
    return Elements(np.concatenate([piece.sizes for piece in pieces]), columns)


def _join_rows(pieces: list[Floats]) -> Floats:
    return np.concatenate(pieces) if pieces else np.empty((0, 3))


def _check_last_face(path: Path, faces: Elements) -> None:
    """Refuse a file that ends on half a face, or on half a corner."""
    size = faces.sizes[-1]
    last_corners = [column[-size:] == ABSENT for column in faces.columns if column is not None]
    is_half_a_corner = any(absent[-1] and not absent[:-1].any() for absent in last_corners)
    if (size < 3 or is_half_a_corner) and not _ends_line(path):
        where = locate(path, Keyword.F, len(faces.sizes) - 1)
        raise RendererError(f"{where}: the file is cut off inside a face")


def _ends_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-4, os.SEEK_END)
        return file.read().rstrip(b"\0").endswith((b"\n", b"\r"))


def _check_indices(
    files: ModelFiles, kind: Keyword, elements: Elements, vectors: dict[Keyword, Floats]
) -> None:
    for slot, (vector, column) in enumerate(zip(VECTORS, elements.columns, strict=True)):
        count, keyword = len(vectors[vector]), vector.name.lower()
        if column is None or not len(column) or (column.min() > 0 and column.max() <= count):
            continue
        if not count:  # exporters do write v/vt/vn and then leave one kind out altogether
            files.report(
                "faulty", f"elements refer to '{keyword}' lines, but there are none; ignored them"
            )
            elements.columns[slot] = None
            continue
        # As Cinema 4D writes for a corner that has none.
        if slot and (zeros := np.count_nonzero(column == 0)):
            noun = "index" if zeros == 1 else "indices"
            files.report_skipped(f"{zeros:,} '{keyword}' {noun} of 0")
        absent = ((column == ABSENT) | (column == 0)) & (slot > 0)
        if (bad := ((column < 1) | (column > count)) & ~absent).any():
            corner = bad.argmax()
            index = column[corner]
            element = np.searchsorted(np.cumsum(elements.sizes), corner, side="right")
            where = locate(files.model, kind, int(element))
            if index > 0:
                cause = f"the file has {count} '{keyword}' {plural(count, 'line')}"
            elif index < 0:
                cause = f"it counts back past the first '{keyword}' line"
            else:
                cause = "indices count from 1"
            raise RendererError(f"{where}: {_NOUNS[vector]} index {index} is out of range: {cause}")
        column[absent] = 0


def _check_sizes(path: Path, sizes: Indices) -> None:
    if sizes.max(initial=0) > MAX_CORNERS:
        where = locate(path, Keyword.F, int(sizes.argmax()))
        raise RendererError(
            f"{where}: a face of {sizes.max():,} corners is over the limit of {MAX_CORNERS:,}"
        )


def _check_positions(
    path: Path, positions: Floats, elements: dict[Keyword, Elements]
) -> NDArray[np.bool_] | None:
    """Refuse a position in use that is too large.

    Move other unusable ones to the origin, and return which they are.
    """
    if is_within_limit(positions):
        return None
    bad = np.asarray(~(np.abs(positions) < MAX_COORDINATE).all(axis=1))
    used = np.zeros(len(positions) + 1, bool)
    for _, columns in elements.values():
        used[columns[0]] = True
    bad_in_use = bad & used[1:] if used.any() else bad
    large = bad_in_use & np.isfinite(positions).all(axis=1)
    if large.any():
        shown = " ".join(f"{number:g}" for number in positions[large.argmax()])
        where = locate(path, Keyword.V, int(large.argmax()))
        raise RendererError(
            f"{where}: the position ({shown}) is over the limit of {MAX_COORDINATE:g}"
        )
    positions[bad] = 0
    return bad


def _smoothing(blocks: list[ParsedBlock], faces: int) -> Indices | None:
    changes = [block.smoothing for block in blocks if block.smoothing is not None]
    if not changes:
        return None
    starts, groups = np.concatenate([[(0, 0)], *changes]).T
    return np.repeat(groups.astype(np.uint32), np.diff(starts, append=faces))


def _report_unknown(files: ModelFiles, blocks: list[ParsedBlock]) -> None:
    unknown: Counter[str] = Counter()
    for block in blocks:
        unknown.update(block.unknown)
    files.report_unknown(files.model, unknown)
