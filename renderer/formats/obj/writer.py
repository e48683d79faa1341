"""A Mesh as a verbatim OBJ file: any program opens it, and `load` gives the same arrays back."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from renderer.formats.obj.verbatim import (
    KEEP_WINDING,
    MARK,
    NO_MATERIAL,
    NOTED_ATTRIBUTES,
    POLYGONS,
)
from renderer.geometry.indexing import run_starts
from renderer.scene.mesh import Mesh

_ENOUGH_DIGITS = {"float32": "%.9g", "float64": "%.17g"}
_ROWS = 1024  # formatted at a time


def obj_text(mesh: Mesh, unnamed_material: str | None = None) -> str:
    """Materials are only named. Elements that have none get `unnamed_material`."""
    mesh.check()
    return "".join([*_notes(mesh), *_vertices(mesh), *_elements(mesh, unnamed_material)])


def _notes(mesh: Mesh) -> Iterator[str]:
    yield f"{MARK} {mesh.positions.dtype.name}\n"
    if mesh.keep_winding:
        yield f"{KEEP_WINDING}\n"
    for keyword, name in NOTED_ATTRIBUTES.items():
        if (rows := getattr(mesh, name)) is not None:
            yield from _statements(keyword, _ENOUGH_DIGITS["float32"], rows)
    if mesh.faces is not None:
        for start in range(0, len(mesh.faces), _ROWS):
            numbers = " ".join(map(str, mesh.faces[start : start + _ROWS].tolist()))
            yield f"{POLYGONS} {numbers}\n"


def _vertices(mesh: Mesh) -> Iterator[str]:
    points = mesh.positions if mesh.colors is None else np.hstack([mesh.positions, mesh.colors])
    for keyword, rows in (("v", points), ("vt", mesh.uvs), ("vn", mesh.normals)):
        if rows is not None:
            yield from _statements(keyword, _ENOUGH_DIGITS[rows.dtype.name], rows)


def _elements(mesh: Mesh, unnamed_material: str | None) -> Iterator[str]:
    """Keep the mesh's order, on which the rounding of the normals that are made from it depends."""
    in_use = None
    for kind in ("triangles", "lines", "points"):
        runs = [
            (span, material)
            for material, spans in mesh.spans_by_material(kind).items()
            for span in spans
        ]
        for span, material in sorted(runs, key=lambda run: run[0].start):
            name = unnamed_material if material is None else material
            if name != in_use:
                in_use = name
                yield f"usemtl {NO_MATERIAL if name is None else quote(name, errors='replace')}\n"
            rows = slice(span.start, span.stop)
            if kind == "triangles":
                yield from _triangles(mesh, rows)
            elif kind == "lines":
                yield from _statements("l", "%d", mesh.lines[rows] + 1)
            else:
                yield from _statements("p", "%d", mesh.points[rows, None] + 1)


def _triangles(mesh: Mesh, rows: slice) -> Iterator[str]:
    if mesh.normals is None:
        corner = "%d" if mesh.uvs is None else "%d/%d"
    else:
        corner = "%d//%d" if mesh.uvs is None else "%d/%d/%d"
    triangles = mesh.triangles[rows] + 1
    if mesh.smoothing is None:
        yield from _statements("f", corner, triangles)
        return
    groups = mesh.smoothing[rows]
    starts = np.flatnonzero(run_starts(groups))
    for group, run in zip(groups[starts].tolist(), np.split(triangles, starts[1:]), strict=True):
        yield f"s {group}\n"
        yield from _statements("f", corner, run)


def _statements(keyword: str, form: str, rows: NDArray[Any]) -> Iterator[str]:
    """Write a statement for each row, with each number in every place that `form` has for one."""
    line = keyword + f" {form}" * rows.shape[1] + "\n"
    for start in range(0, len(rows), _ROWS):
        chunk = rows[start : start + _ROWS]
        yield line * len(chunk) % tuple(chunk.repeat(form.count("%")).tolist())
