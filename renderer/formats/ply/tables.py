"""A PLY file's elements as tables, with an array for each property.

A row's length depends on the sizes of its lists. Once it is known where each row starts, the rest
is NumPy's.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.formats.models.model_files import ModelFiles
from renderer.formats.ply.header import Element, PlyHeader, Property
from renderer.formats.ply.rows import Body, row_starts
from renderer.formats.ply.text import (
    NumberLines,
    ended_early,
    read_numbers,
    report_surplus,
    report_uncounted_faces,
    uncounted_faces,
)
from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Indices


class Column(NamedTuple):
    # One for each row; of a list, those of all rows, which may come as rows x size.
    values: NDArray[Any]
    type: np.dtype[Any]  # as declared; the values of a text file are all float64
    sizes: Indices | None = None  # of a list, in each row


Table = dict[str, Column]

_PLAIN_FACES = Element("face", 0, [Property("vertex_indices", np.dtype("i4"), np.dtype("i4"))])


def read_tables(files: ModelFiles, header: PlyHeader) -> dict[str, Table]:
    """Return the elements that have any rows, by name."""
    elements = [element for element in header.elements if element.rows and element.properties]
    if not header.is_text:
        return _in_order(files, np.fromfile(files.model, np.uint8, offset=header.size), elements)
    numbers = read_numbers(files.model, header.size)
    if not (tables := _a_row_a_line(numbers, elements)):
        return _in_order(files, numbers.values, elements, numbers.stopped_at)

    counted, last = sum(element.rows for element in elements), elements[-1]
    vertices = sum(element.rows for element in elements if element.name == "vertex")
    ends_in_faces = last.name == "face" or "face" not in tables
    if ends_in_faces and (more := uncounted_faces(numbers, counted, vertices, files)):
        faces = elements.pop() if last.name == "face" else _PLAIN_FACES
        if with_more := _a_row_a_line(numbers, [*elements, faces._replace(rows=faces.rows + more)]):
            return with_more
    report_surplus(len(numbers.lines) - 1 - counted, "line", files)
    return tables


def _a_row_a_line(numbers: NumberLines, elements: list[Element]) -> dict[str, Table] | None:
    """Read a text file as nearly all are written. A line may hold more than the header says."""
    body, tables, first = Body(numbers.values), {}, 0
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
            without_list = element._replace(properties=element.properties[:-1])
            found = _rows_at(body, without_list, lines[:-1], lines[1:])
        if not found:
            return None
        tables[element.name], first = found[0], first + element.rows
    return tables


def _in_order(
    files: ModelFiles, data: NDArray[Any], elements: list[Element], stopped_at: str | None = None
) -> dict[str, Table]:
    body, tables, place = Body(data), {}, 0
    for element in elements:
        found = _alike(body, element, place)
        if not found and (starts := row_starts(body, element, place)) is not None:
            found = _rows_at(body, element, starts[:-1], starts[1:])
        if not found:
            raise ended_early(files.model, element.name, stopped_at)
        if element is elements[-1] and element.name == "face":
            found = _with_uncounted(body, element, range(place, found[1]), files) or found
        tables[element.name], place = found
    if body.is_text:
        report_surplus(len(data) - place, "number", files)
    elif data[place:].tobytes().strip(b"\0\x1a \t\r\n"):  # which writers pad a file with
        report_surplus(len(data) - place, "byte", files)
    return tables


def _with_uncounted(
    body: Body, faces: Element, counted: range, files: ModelFiles
) -> tuple[Table, int] | None:
    """Return more faces than were counted, if the rest of the file is of rows just like those."""
    more, odd = divmod(len(body.data) - counted.stop, len(counted) // faces.rows)
    if odd or not more:
        return None
    if found := _alike(body, faces._replace(rows=faces.rows + more), counted.start):
        report_uncounted_faces(more, files)
    return found


def _alike(body: Body, element: Element, start: int) -> tuple[Table, int] | None:
    """Return views of rows that are all laid out as the first is, and their end; or else None."""
    first_row = row_starts(body, element._replace(rows=1), start)
    if first_row is None:
        return None
    length = int(first_row[1]) - start
    if start + element.rows * length > len(body.data):
        return None

    def view(type_: np.dtype[Any], place: int, size: int) -> NDArray[Any]:
        unit = body.data.itemsize
        stored = body.data.dtype if body.is_text else type_
        strides = length * unit, stored.itemsize
        return np.ndarray((element.rows, size), stored, body.data, place * unit, strides)

    table, place = {}, start
    for name, type_, size_type in element.properties:
        if size_type is None:
            table[name], size = Column(view(type_, place, 1)[:, 0], type_), 1
        else:
            sizes = view(size_type, place, 1)[:, 0]
            if (size := int(sizes[0])) < 0 or (sizes != size).any():
                return None
            place += body.width(size_type)
            sizes = np.full(element.rows, size, np.int32)
            table[name] = Column(view(type_, place, size), type_, sizes)
        place += size * body.width(type_)
    return table, start + element.rows * length


def _rows_at(
    body: Body, element: Element, starts: Indices, ends: Indices
) -> tuple[Table, int] | None:
    """Gather rows of any lengths. Return None if one runs past its end."""

    def gather(rows: slice) -> Table | None:
        return _gathered(body, element, starts[rows].astype(np.intp), ends[rows])

    found = in_chunks(gather, len(starts))
    if len(pieces := [piece for piece in found if piece]) < len(found):
        return None
    table = {}
    for name, first in pieces[0].items():
        values, _, sizes = zip(*(piece[name] for piece in pieces), strict=True)
        joined = np.concatenate(values, dtype=first.values.dtype)
        joined_sizes = None if first.sizes is None else np.concatenate(sizes)
        table[name] = Column(joined, first.type, joined_sizes)
    return table, int(ends[-1])


def _gathered(body: Body, element: Element, places: Indices, ends: Indices) -> Table | None:
    table = {}
    for name, type_, size_type in element.properties:
        width = body.width(type_)
        if (places + body.width(size_type or type_) > ends).any():
            return None
        if size_type is None:
            table[name] = Column(body.at_every_place(type_)[places], type_)
            places = places + width
            continue
        sizes = body.at_every_place(size_type)[places]
        places = places + body.width(size_type)
        if not ((sizes >= 0) & (sizes <= (ends - places) // width)).all():
            return None
        sizes = sizes.astype(np.int64)
        values = body.at_every_place(type_)[ranges(places, sizes, width)]
        table[name] = Column(values, type_, sizes.astype(np.int32))
        places = places + width * sizes
    return table
