"""Where each row of an element starts.

Only the row before can tell, since its lists may be of any size.
"""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.formats.ply.header import Element
from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Indices

_ROUNDS = 8  # of sifting. A real file takes two or three


class Body:
    """A binary file's bytes or a text file's numbers. A place counts those from the start."""

    def __init__(self, data: NDArray[Any]) -> None:
        self.data, self.is_text = data, data.dtype != np.uint8

    def width(self, type_: np.dtype[Any]) -> int:
        return 1 if self.is_text else type_.itemsize

    def at_every_place(self, type_: np.dtype[Any]) -> NDArray[Any]:
        """Return a view whose item n is the value of that type which starts at place n."""
        if self.is_text:
            return self.data
        return np.ndarray(max(len(self.data) - type_.itemsize + 1, 0), type_, self.data, strides=1)

    def reader(self, type_: np.dtype[Any]) -> Callable[[int], int]:
        """Return a function that reads one size, far more quickly than NumPy does."""
        data = self.data.data
        if self.is_text:
            return lambda place: int(data[place])
        if type_.itemsize == 1:
            return data.__getitem__
        # What "l" means differs by system.
        code = "q" if type_.kind in "iu" and type_.itemsize == 8 else type_.char
        unpack = struct.Struct(type_.str[0] + code).unpack_from
        return lambda place: int(unpack(data, place)[0])


class _List(NamedTuple):
    """How to get past a list. The lengths count places."""

    before: int  # its distance from the list before, or from the row's start
    size_width: int
    item_width: int
    size_type: np.dtype[Any]
    item_type: np.dtype[Any]


def row_starts(body: Body, element: Element, place: int) -> Indices | None:
    """Return where each row starts, and where the last ends; None if they do not fit."""
    lists, gap = [], 0
    for _, type_, size_type in element.properties:
        if size_type is None:
            gap += body.width(type_)
        else:
            lists.append(_List(gap, body.width(size_type), body.width(type_), size_type, type_))
            gap = 0
    shortest = gap + sum(each.before + each.size_width for each in lists)
    if place + element.rows * shortest > len(body.data):
        return None
    starts = None
    has_byte_sizes = lists and not body.is_text and all(each.size_width == 1 for each in lists)
    if has_byte_sizes and element.rows > 1:
        starts = _sifted(body.data, lists, gap, place, element.rows)
    if starts is None:
        starts = _one_by_one(body, lists, gap, place, element.rows)
    if starts is None or starts[-1] > len(body.data) or (starts[1:] <= starts[:-1]).any():
        return None
    return starts


def _one_by_one(
    body: Body, lists: list[_List], after: int, place: int, rows: int
) -> Indices | None:
    steps = [
        (each.before, each.size_width, each.item_width, body.reader(each.size_type))
        for each in lists
    ]
    starts = [place]
    try:
        for _ in range(rows):
            for before, size_width, item_width, size_at in steps:
                place += before + size_width + item_width * size_at(place + before)
            starts.append(place := place + after)
        return np.fromiter(starts, np.int64, len(starts))
    except (IndexError, ValueError, OverflowError, struct.error):
        return None


def _sifted(
    data: NDArray[np.uint8], lists: list[_List], after: int, first: int, rows: int
) -> Indices | None:
    """Find the rows of binary faces with no loop over them, or return None.

    A row looks like a size that is not 0, and then an index whose highest byte is 0. A few other
    places look like that too. But a real row starts where another ends, so the rest are sifted out,
    until each leads to the next.
    """
    sizes = data[first + lists[0].before :]
    highest_bytes = sizes[1 if lists[0].item_type.str.startswith(">") else lists[0].item_width :]
    place_type = np.int32 if len(data) < 1 << 30 else np.int64

    def likely_rows(piece: slice) -> tuple[Indices, Indices]:
        looks_like_a_row = (sizes[piece] != 0) & (highest_bytes[piece] == 0)
        starts = ends = np.flatnonzero(looks_like_a_row) + (first + piece.start)
        for each in lists:
            size = data.take(ends + each.before, mode="clip").astype(np.intp)
            ends = ends + (each.before + 1 + each.item_width * size)
        return starts.astype(place_type), (ends + after).astype(place_type)

    if not (found := in_chunks(likely_rows, len(highest_bytes), 1 << 19)):
        return None
    starts, ends = map(np.concatenate, zip(*found, strict=True))
    for _ in range(_ROUNDS):
        if len(starts) < rows or starts[0] != first:
            return None
        breaks = np.flatnonzero(starts[1:] != ends[:-1]) + 1
        if not len(breaks) or breaks[0] >= rows:
            return np.append(starts[:rows], ends[rows - 1])
        reached = np.sort(ends[breaks - 1])
        nearest = reached.take(reached.searchsorted(starts[breaks]), mode="clip")
        unreached = breaks[nearest != starts[breaks]]
        starts, ends = np.delete(starts, unreached), np.delete(ends, unreached)
    return None
