"""A PLY file's elements as tables, with an array for each property.

A row's length depends on the sizes of its lists. Once it is known where each row starts, the rest is NumPy's.
"""

import struct
from collections.abc import Callable
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.formats.ply.header import Element, Header
from renderer.formats.ply.text import Numbers, ended_early, read_numbers
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Indices


class Column(NamedTuple):
    values: NDArray[Any]  # one for each row; of a list, those of all rows, which may come as rows x size
    type: np.dtype[Any]  # as declared; the values of a text file are all float64
    sizes: Indices | None = None  # of a list, in each row


Table = dict[str, Column]


class _Body:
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
        code = "q" if type_.kind in "iu" and type_.itemsize == 8 else type_.char  # what "l" means differs by system
        unpack = struct.Struct(type_.str[0] + code).unpack_from
        return lambda place: int(unpack(data, place)[0])


def read_tables(path: Path, header: Header) -> dict[str, Table]:
    """Return the elements that have any rows, by name."""
    elements = [element for element in header.elements if element.rows and element.properties]
    if header.is_text:
        numbers = read_numbers(path, header.size)
        return _a_row_a_line(numbers, elements) or _in_order(path, numbers.values, elements, numbers.stopped_at)
    return _in_order(path, np.fromfile(path, np.uint8, offset=header.size), elements, None)


def _a_row_a_line(numbers: Numbers, elements: list[Element]) -> dict[str, Table] | None:
    """This is how nearly every text file is written, and it lets a line hold more than the header says."""
    body, tables, first = _Body(numbers.values), {}, 0
    for element in elements:
        lines = numbers.lines[first : first + element.rows + 1]
        if len(lines) <= element.rows:
            return None
        lengths = np.diff(lines)
        found = _alike(body, element, int(lines[0])) if (lengths == lengths[0]).all() else None
        if not found or found[1] != lines[-1]:
            found = _rows_at(body, element, lines[:-1], lines[1:])
        if not found and element.name == "vertex" and element.properties[-1].size_type:
            # Blender 2.7 left the faces' list in the header of a model that had no faces.
            found = _rows_at(body, element._replace(properties=element.properties[:-1]), lines[:-1], lines[1:])
        if not found:
            return None
        tables[element.name], first = found[0], first + element.rows
    return tables


def _in_order(path: Path, data: NDArray[Any], elements: list[Element], stopped_at: str | None) -> dict[str, Table]:
    body, tables, place = _Body(data), {}, 0
    for element in elements:
        found = _alike(body, element, place)
        if not found and (starts := _walk(body, element, place)) is not None:
            found = _rows_at(body, element, starts[:-1], starts[1:])
        if not found:
            raise ended_early(path, element.name, stopped_at)
        tables[element.name], place = found
    return tables


def _alike(body: _Body, element: Element, start: int) -> tuple[Table, int] | None:
    """Return views of rows that are all laid out as the first is, and where they end; None if they are not."""
    first_row = _walk(body, element._replace(rows=1), start)
    if first_row is None or start + element.rows * (length := int(first_row[1]) - start) > len(body.data):
        return None

    def view(type_: np.dtype[Any], place: int, size: int) -> NDArray[Any]:
        unit, stored = body.data.itemsize, body.data.dtype if body.is_text else type_
        return np.ndarray((element.rows, size), stored, body.data, place * unit, (length * unit, stored.itemsize))

    table, place = {}, start
    for name, type_, size_type in element.properties:
        if size_type is None:
            table[name], size = Column(view(type_, place, 1)[:, 0], type_), 1
        else:
            sizes = view(size_type, place, 1)[:, 0]
            if (size := int(sizes[0])) < 0 or (sizes != size).any():
                return None
            place += body.width(size_type)
            table[name] = Column(view(type_, place, size), type_, np.full(element.rows, size, np.int32))
        place += size * body.width(type_)
    return table, start + element.rows * length


def _walk(body: _Body, element: Element, place: int) -> Indices | None:
    """Return where each row starts, and where the last ends. Only the row before can tell, so this is a loop."""
    lists, gap = [], 0  # each list's distance from the one before, and how to get past it
    for _, type_, size_type in element.properties:
        if size_type is None:
            gap += body.width(type_)
        else:
            lists.append((gap, body.reader(size_type), body.width(size_type), body.width(type_)))
            gap = 0
    if place + element.rows * (gap + sum(before + width for before, _, width, _ in lists)) > len(body.data):
        return None
    starts = [place]
    try:
        if len(lists) == 1 and lists[0][2] == 1 and not body.is_text:  # the usual faces, in a tighter loop
            before, _, _, item_width = lists[0]
            sizes, lengths = body.data[before:].data, [before + 1 + item_width * size + gap for size in range(256)]
            starts += [place := place + lengths[sizes[place]] for _ in repeat(None, element.rows)]
        else:
            for _ in range(element.rows):
                for before, size_at, size_width, item_width in lists:
                    place += before + size_width + item_width * size_at(place + before)
                starts.append(place := place + gap)
        found = np.fromiter(starts, np.int64, len(starts))
    except (IndexError, ValueError, OverflowError, struct.error):
        return None
    return found if place <= len(body.data) and (found[1:] > found[:-1]).all() else None


def _rows_at(body: _Body, element: Element, starts: Indices, ends: Indices) -> tuple[Table, int] | None:
    """Gather rows of any lengths. Return None if one runs past its end."""
    table, places = {}, starts
    for name, type_, size_type in element.properties:
        width = body.width(type_)
        if (places + body.width(size_type or type_) > ends).any():
            return None
        if size_type is None:
            table[name], places = Column(body.at_every_place(type_)[places], type_), places + width
            continue
        sizes, places = body.at_every_place(size_type)[places], places + body.width(size_type)
        if not ((sizes >= 0) & (sizes <= (ends - places) // width)).all():
            return None
        sizes = sizes.astype(np.int64)
        table[name] = Column(body.at_every_place(type_)[ranges(places, sizes, width)], type_, sizes)
        places = places + width * sizes
    return table, int(ends[-1])
