"""Geomview's OFF: a line of counts, then a line for each vertex and for each face.

A vertex or a face may end in a colour.
"""

import re

import numpy as np

from renderer.errors import RendererError
from renderer.formats.models.faults import finite
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import Polygons, checked_indices, point_cloud, polygon_mesh
from renderer.formats.models.vertices import unit_colors
from renderer.formats.ply.text import ended_early, read_numbers, report_surplus, uncounted_faces
from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import ranges, runs
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import Mesh

# The letters in front say what a vertex has. ModelNet leaves no blank after the keyword.
_KEYWORD = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|"
    rb"#[^\r\n]*+)*+(?:(?P<uvs>ST)?C?(?P<normals>N)?OFF(?! BINARY)|(?=\d+\s))"
)


def read_off(files: ModelFiles) -> Mesh:
    path = files.model
    with path.open("rb") as file:
        keyword = _KEYWORD.match(file.read(1 << 16))
    if not keyword:
        raise RendererError(
            f"{path}: cannot read it as OFF: it must be text, in three dimensions, "
            "and start with OFF"
        )
    values, lines, stopped_at = numbers = read_numbers(path, keyword.end())
    if len(lines) < 2 or lines[1] < 2 or not (values[0] >= 0 and values[1] >= 0):
        raise RendererError(
            f"{path}: cannot read it as OFF: expected the numbers of vertices and of faces"
        )
    if values[0] + values[1] + 2 > len(lines):
        raise ended_early(path, "vertex" if values[0] + 2 > len(lines) else "face", stopped_at)
    vertex_count, face_count = int(values[0]), int(values[1])
    face_count += uncounted_faces(numbers, 1 + vertex_count + face_count, vertex_count, files)
    report_surplus(len(lines) - 2 - vertex_count - face_count, "line", files)
    vertex_lines = lines[1 : vertex_count + 2]
    face_lines = lines[vertex_count + 1 :][: face_count + 1]

    # The numbers of a vertex that lie before its colour, and after it.
    before = 6 if keyword["normals"] else 3
    after = 2 if keyword["uvs"] else 0
    starts, ends = vertex_lines[:-1], vertex_lines[1:]
    if (ends - starts < before + after).any():
        raise RendererError(f"{path}: a vertex has fewer than {before + after} numbers")
    found = {
        "positions": _rows(values, starts, 3),
        "normals": finite(_rows(values, starts + 3, 3)) if keyword["normals"] else None,
        "uvs": finite(_rows(values, ends - 2, 2).astype(np.float32)) if keyword["uvs"] else None,
        "colors": _colors(values, starts + before, ends - after),
    }
    vertices = {name: rows for name, rows in found.items() if rows is not None}
    if not face_count:
        return point_cloud(vertices, files)

    def faces(piece: slice) -> tuple[Indices, Indices, bool]:
        return _faces(values, face_lines[piece.start : piece.stop + 1], vertex_count, files)

    corners, sizes, has_colors = zip(*in_chunks(faces, face_count), strict=True)
    polygons = Polygons(np.concatenate(corners), np.concatenate(sizes))
    if any(has_colors):
        polygons.colors = _colors(values, face_lines[:-1] + 1 + polygons.sizes, face_lines[1:])
    return polygon_mesh(vertices, polygons, files)


def _faces(
    values: Floats, lines: Indices, vertex_count: int, files: ModelFiles
) -> tuple[Indices, Indices, bool]:
    """Return the corners and the sizes of some faces, and whether anything follows the corners."""
    starts, room = lines[:-1] + 1, np.diff(lines) - 1
    sizes = values[lines[:-1]]
    if not ((sizes >= 0) & (sizes <= room)).all():
        raise files.error("a face has fewer corners than it says, or the file is cut off")
    sizes = sizes.astype(np.int32)
    corners = checked_indices(values.take(ranges(starts, sizes)), vertex_count, files)
    return corners, sizes, bool((sizes < room).any())


def _rows(values: Floats, starts: Indices, width: int) -> Floats:
    return runs(values, width)[starts].view(values.dtype).reshape(-1, width)


def _colors(values: Floats, starts: Indices, ends: Indices) -> Floats | None:
    """Return the RGB or RGBA that lies in each range, in 0..1 or 0..255.

    A row that has none is white.
    """
    if not (has_one := ends - starts >= 3).any():
        return None
    given = np.arange(4) < np.where(has_one, ends - starts, 0)[:, None]
    rows = np.where(given, values.take(starts[:, None] + np.arange(4), mode="clip"), 0)
    rgb, alpha = (
        unit_colors(own, whole=bool(own.max() >= 2)) for own in (rows[:, :3], rows[:, 3:])
    )
    rgba = np.where(given, np.hstack([rgb, alpha]), np.float32(1))
    return rgba if rgba[:, 3].any() and rgba[:, 3].min() < 1 else np.ascontiguousarray(rgba[:, :3])
