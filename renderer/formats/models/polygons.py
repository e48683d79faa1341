"""A Mesh from one list of vertices and the polygons over it, under the rule for small faults."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from renderer.formats.models.faults import (
    NOT_FINITE,
    TOO_SHORT,
    nothing_left,
    report_skipped,
    touching,
    unusable_positions,
)
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.vertices import narrowed
from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import ranges, run_starts, split_vertices, weld, with_copies
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import Mesh, Part

MAX_CORNERS = 1 << 16  # the time to fill a concave face can grow with the square of its corners


@dataclass
class Polygons:
    corners: Indices  # the vertices of one polygon after another
    sizes: Indices
    colors: Floats | None = None  # for each polygon
    uvs: Floats | None = None  # for each corner
    labels: Indices | None = None  # for each polygon, its number among `parts`
    parts: list[Part] = field(default_factory=lambda: [Part()])

    def take(self, chosen: Indices) -> "Polygons":
        corners = ranges((np.cumsum(self.sizes) - self.sizes)[chosen], self.sizes[chosen])
        colors = None if self.colors is None else self.colors[chosen]
        labels = None if self.labels is None else self.labels[chosen]
        uvs = None if self.uvs is None else self.uvs[corners]
        return Polygons(self.corners[corners], self.sizes[chosen], colors, uvs, labels, self.parts)


def checked_indices(indices: Indices, vertices: int, files: ModelFiles) -> Indices:
    """Return numbers of any type as indices, or refuse one that is out of range."""
    is_whole_array = indices.flags.c_contiguous and indices.flags.owndata
    in_place = is_whole_array and indices.dtype in (np.int32, np.uint32)
    checked = indices.view(np.uint32) if in_place else np.empty(indices.shape, np.uint32)

    def check(rows: slice) -> None:
        given = np.ascontiguousarray(indices[rows])
        if given.size and not (given.min() >= 0 and given.max() < vertices):
            bad = given[~((given >= 0) & (given < vertices))][0]
            raise files.error(
                f"vertex index {bad:.0f} is out of range: it has {vertices:,} vertices"
            )
        if not in_place:
            checked[rows] = given

    in_chunks(check, len(indices), 1 << 17)
    return checked


def check_corners(sizes: Indices, files: ModelFiles) -> None:
    if (most := sizes.max(initial=0)) > MAX_CORNERS:
        raise files.error(f"a face of {most:,} corners is over the limit of {MAX_CORNERS:,}")


def point_cloud(vertices: dict[str, Any], files: ModelFiles) -> Mesh:
    if (bad := unusable_positions(vertices["positions"], files)) is not None:
        report_skipped(files, {"points": int(bad.sum())}, NOT_FINITE)
        vertices = {name: rows[~bad] for name, rows in vertices.items()}
    if not len(vertices["positions"]):
        raise nothing_left(files)
    vertices["positions"] = narrowed(vertices["positions"], np.arange(0))
    mesh = Mesh(**vertices)
    mesh.parts = [Part(points=range(len(mesh.points)))]
    return mesh


def polygon_mesh(
    vertices: dict[str, Any], polygons: Polygons, files: ModelFiles, lines: Indices | None = None
) -> Mesh:
    """The indices must be in range. The lines go in the last part."""
    lines = np.empty((0, 2), np.uint32) if lines is None else lines
    check_corners(polygons.sizes, files)
    if (short := polygons.sizes < 3).any():
        report_skipped(files, {"triangles": int(short.sum())}, TOO_SHORT)
        polygons = polygons.take(np.flatnonzero(~short))
    if (bad := unusable_positions(vertices["positions"], files)) is not None:
        bad_faces = touching(bad, polygons.corners, polygons.sizes)
        bad_lines = bad[lines].any(axis=1)
        counts = {"triangles": int(bad_faces.sum()), "lines": int(bad_lines.sum())}
        report_skipped(files, counts, NOT_FINITE)
        polygons, lines = polygons.take(np.flatnonzero(~bad_faces)), lines[~bad_lines]
        vertices["positions"][bad] = 0
    if not (len(polygons.sizes) or len(lines)):
        raise nothing_left(files)
    if polygons.labels is not None and (np.diff(polygons.labels) < 0).any():
        polygons = polygons.take(np.argsort(polygons.labels, kind="stable"))

    corners = polygons.corners
    used = corners if len(corners) else lines.ravel()
    vertices["positions"] = narrowed(vertices["positions"], used)
    if polygons.colors is not None and len(corners):
        corners = with_face_colors(vertices, polygons)
    if polygons.uvs is not None and len(corners):
        # The bits of u and v together make one key.
        keys = np.ascontiguousarray(polygons.uvs, np.float32).view(np.int64).ravel()
        corners, keys = _split(vertices, corners, keys)
        vertices["uvs"] = keys.view(np.float32).reshape(-1, 2)
    triangles, faces = triangulate(vertices["positions"], corners, polygons.sizes)
    parts = _parts(polygons, faces, len(triangles))
    parts[-1] = parts[-1]._replace(lines=range(len(lines)))
    return Mesh(**vertices, triangles=triangles, lines=lines, faces=faces, parts=parts)


def with_face_colors(vertices: dict[str, Any], polygons: Polygons) -> Indices:
    """Give the vertices the colours of their polygons, and return the new corners."""
    assert polygons.colors is not None
    corners, keys = _split(vertices, polygons.corners, weld(polygons.colors).repeat(polygons.sizes))
    vertices["colors"] = polygons.colors.take(keys, axis=0)
    return corners


def _split(vertices: dict[str, Any], corners: Indices, keys: Indices) -> tuple[Indices, Indices]:
    """Copy each vertex whose corners have different keys.

    Return the new corners, and each vertex's key.
    """
    corners, keys, copied = split_vertices(corners, keys, len(vertices["positions"]))
    vertices.update({name: with_copies(rows, copied) for name, rows in vertices.items()})
    return corners, keys


def _parts(polygons: Polygons, faces: Indices | None, triangles: int) -> list[Part]:
    if polygons.labels is None or not triangles:
        return [polygons.parts[0]._replace(triangles=range(triangles))]
    labels = polygons.labels if faces is None else polygons.labels[faces]
    starts = np.flatnonzero(run_starts(labels)).tolist()
    spans = map(range, starts, [*starts[1:], triangles])
    return [polygons.parts[labels[span.start]]._replace(triangles=span) for span in spans]
