"""An OBJ file as a Mesh."""

from typing import Any

import numpy as np

from renderer.errors import plural
from renderer.formats.files.progress import Progress, stage
from renderer.formats.models.faults import NOT_FINITE, nothing_left, report_skipped, touching
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.vertices import narrowed
from renderer.formats.obj.contents import Contents, locate, read_contents
from renderer.formats.obj.parts import gather_parts, make_parts, read_names
from renderer.formats.obj.statements import ELEMENTS, Elements
from renderer.formats.obj.verbatim import is_intact, read_notes, verbatim_mesh
from renderer.formats.obj.words import Keyword
from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.strips import polyline_segments
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import srgb_from_linear
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh

_FEWEST_CORNERS = {Keyword.F: 3, Keyword.L: 2, Keyword.P: 1}


def read_obj(files: ModelFiles, progress: Progress) -> Mesh:
    notes = read_notes(files.model)
    contents = read_contents(files, stage(progress, 0, 0.7), verbatim=notes is not None)
    if notes and contents.not_finite is None and is_intact(contents, notes):
        return verbatim_mesh(contents, notes)
    runs, libraries = read_names(contents.names)
    # Where each run starts among the statements of each kind, and then where the last one ends.
    totals = [len(contents.elements[kind].sizes) for kind in ELEMENTS]
    starts = dict(zip(ELEMENTS, np.array([*(run.before for run in runs), totals]).T, strict=True))
    for kind in ELEMENTS:
        starts[kind] = _drop_faulty_elements(files, contents, kind, starts[kind])
    if not any(totals) and contents.not_finite is not None:
        _drop_faulty_vertices(files, contents, contents.not_finite)
    face_sizes, line_sizes, point_sizes = (contents.elements[kind].sizes for kind in ELEMENTS)
    if any(totals) and not (len(face_sizes) or len(line_sizes) or len(point_sizes)):
        raise nothing_left(files)

    vertices, (face_corners, line_corners, points) = _index_vertices(contents)
    progress(0.8)
    triangles, faces = triangulate(vertices["positions"], face_corners, face_sizes)
    smoothing = contents.smoothing
    if smoothing is not None and faces is not None:
        smoothing = smoothing[faces]
    lines = polyline_segments(line_corners, line_sizes)
    arrays: dict[str, Any] = {"triangles": triangles, "lines": lines, "points": points} | vertices
    mesh = Mesh(**arrays, faces=faces, smoothing=smoothing)

    triangle_starts = starts[Keyword.F]
    if faces is not None:
        triangle_starts = np.searchsorted(faces, triangle_starts.astype(faces.dtype))
    line_starts = np.append(0, np.cumsum(line_sizes - 1))[starts[Keyword.L]]
    point_starts = np.append(0, np.cumsum(point_sizes))[starts[Keyword.P]]
    point_starts[-1] = len(mesh.points)  # in a point cloud, every vertex
    mesh.parts = make_parts(runs, [triangle_starts, line_starts, point_starts])
    progress(0.9)

    if libraries or any(part.material for part in mesh.parts):
        from renderer.formats.mtl.libraries import attach_materials

        attach_materials(mesh, libraries, files)
    elif any(run.material is not None for run in runs):  # a bare `usemtl`
        mesh.parts = [part._replace(material=None) for part in mesh.parts]
    gather_parts(mesh)
    if mesh.colors is not None:
        # Colours multiply Kd, so a vertex with none shows its material, or else the default grey.
        has_materials = any(part.material is not None for part in mesh.parts)
        plain = 1 if has_materials else srgb_from_linear(Material.diffuse)
        rgb = mesh.colors[:, :3]
        np.copyto(rgb, plain, where=np.isnan(rgb), casting="same_kind")
    return mesh


def _drop_faulty_vertices(files: ModelFiles, contents: Contents, bad: Indices) -> None:
    """Remove a point cloud's points that are not finite, with whatever goes with them by order."""
    report_skipped(files, {"points": int(bad.sum())}, NOT_FINITE)
    if bad.all():
        raise nothing_left(files)
    contents.vectors = {
        kind: rows[~bad] if len(rows) == len(bad) else rows[:0]
        for kind, rows in contents.vectors.items()
    }
    contents.colors = None if contents.colors is None else contents.colors[~bad]


def _drop_faulty_elements(
    files: ModelFiles, contents: Contents, kind: Keyword, starts: Indices
) -> Indices:
    """Remove the elements that are too short to draw, or not finite.

    Return `starts`, counted without them.
    """
    sizes, columns = contents.elements[kind]
    short = sizes < _FEWEST_CORNERS[kind]
    faults = {f"with fewer than {_FEWEST_CORNERS[kind]} corners": short}
    if contents.not_finite is not None and columns[0] is not None:
        faults[NOT_FINITE] = touching(contents.not_finite, columns[0] - 1, sizes) & ~short
    for fault, faulty in faults.items():
        if count := int(np.count_nonzero(faulty)):
            what = f"{count:,} '{kind.name.lower()}' {plural(count, 'statement')} {fault}"
            files.report_skipped(what, locate(files.model, kind, int(faulty.argmax())))
    kept = ~np.logical_or.reduce(list(faults.values()))
    if kept.all():
        return starts
    corners = np.repeat(kept, sizes)
    columns = [None if column is None else column[corners] for column in columns]
    contents.elements[kind] = Elements(sizes[kept], columns)
    if kind is Keyword.F and contents.smoothing is not None:
        contents.smoothing = contents.smoothing[kept]
    return starts - np.searchsorted(np.flatnonzero(~kept), starts)


def _index_vertices(contents: Contents) -> tuple[dict[str, Floats], list[Indices]]:
    """Return a Mesh's per-vertex arrays, and the vertices of the faces, lines and points.

    OBJ numbers positions, texture coordinates and normals separately, and a GPU takes one index for
    all three. So a position gets a vertex for each pair of the others that it is used with.
    """
    columns = [contents.elements.pop(kind).columns for kind in ELEMENTS]
    lengths = [len(column[0]) for column in columns if column[0] is not None]
    corners = _joined([column[0] for column in columns], lengths)
    corners -= 1
    positions = narrowed(contents.vectors.pop(Keyword.V), corners)
    arrays = {"positions": positions}
    if contents.colors is not None:
        arrays["colors"] = contents.colors

    attributes = [
        (name, slot, contents.vectors[kind])
        for name, slot, kind in (("uvs", 1, Keyword.VT), ("normals", 2, Keyword.VN))
        if any(column[slot] is not None for column in columns)
    ]
    if attributes:
        keys = np.stack(
            [_joined([column[slot] for column in columns], lengths) for _, slot, _ in attributes],
            axis=1,
        )
        del columns
        # The one or two indices of a corner together make one key.
        keys = keys.view(f"i{4 * len(attributes)}").ravel()
        corners, keys, copied = split_vertices(corners, keys, len(positions))
        arrays = {name: with_copies(array, copied) for name, array in arrays.items()}
        by_attribute = keys.view(np.int32).reshape(len(keys), -1).T
        for (name, _, values), indices in zip(attributes, by_attribute, strict=True):
            arrays[name] = _look_up(values, indices)
    elif not (lengths[0] or lengths[1]):  # a point cloud pairs them by order
        for name, kind in (("uvs", Keyword.VT), ("normals", Keyword.VN)):
            if len(contents.vectors[kind]) == len(positions):
                arrays[name] = _look_up(contents.vectors[kind], np.arange(len(positions)) + 1)
    return arrays, np.split(corners.view(np.uint32), np.cumsum(lengths[:2]))


def _joined(columns: list[Indices | None], lengths: list[int]) -> Indices:
    filled = [
        np.zeros(n, np.int32) if column is None else column
        for column, n in zip(columns, lengths, strict=True)
    ]
    return np.concatenate(filled) if any(lengths[1:]) else filled[0]


def _look_up(values: Floats, indices: Indices) -> Floats:
    """Return rows by indices that count from 1. Index 0, or a row that is not finite, gives 0."""
    rows = np.concatenate([np.zeros((1, values.shape[1]), np.float32), values])
    if not np.isfinite(rows).all():
        rows[~np.isfinite(rows).all(axis=1)] = 0
    return rows.take(indices, axis=0)
