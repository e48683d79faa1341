"""One Mesh from the separate pieces that another library has read."""

from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.coordinates import MAX_COORDINATE, narrowed
from renderer.formats.model_files import ModelFiles
from renderer.geometry.indexing import weld
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import Mesh, Part

_ELEMENTS = ("triangles", "lines", "points")
_FILLERS = {"positions": 0, "normals": 0, "uvs": 0, "colors": 1}  # for the vertices of a piece that lacks an array


def join_pieces(pieces: list[tuple[Part, Mesh]], files: ModelFiles) -> Mesh:
    """Return the meshes as one, each a part with the names given for it."""
    pieces = [(part, mesh) for part, mesh in pieces if len(mesh.positions)]
    if not pieces:
        raise RendererError(f"{files.model}: it has no geometry, or is cut off, so there is nothing to show")
    meshes = [mesh for _, mesh in pieces]
    arrays: dict[str, Any] = {name: _stack(meshes, name, filler) for name, filler in _FILLERS.items()}
    first_vertex = _starts([len(mesh.positions) for mesh in meshes])
    spans = []
    for name in _ELEMENTS:
        elements = [getattr(mesh, name) for mesh in meshes]
        arrays[name] = np.concatenate([own + first for own, first in zip(elements, first_vertex, strict=False)])
        starts = _starts([len(own) for own in elements])
        spans.append(map(range, starts, starts[1:]))
    parts = [Part(*part[:3], *own) for (part, _), *own in zip(pieces, *spans, strict=True)]
    joined = Mesh(**arrays, parts=parts, faces=meshes[0].faces if len(meshes) == 1 else None)

    used = joined.used_positions()
    if not np.abs(used).max() < np.float64(MAX_COORDINATE):
        raise RendererError(f"{files.model}: a position is not finite, or is over the limit of {MAX_COORDINATE:g}")
    positions = np.nan_to_num(joined.positions, posinf=0, neginf=0)
    joined.positions = narrowed(positions, next(arrays[name] for name in _ELEMENTS if len(arrays[name])).ravel())
    return joined


def indexed(corners: Floats) -> tuple[Floats, Indices]:
    """Given a row for each corner of each triangle, return the distinct rows and the triangles over them."""
    corners = np.ascontiguousarray(corners)
    first = weld(corners)
    kept = first == np.arange(len(first))
    return corners[kept], (np.cumsum(kept) - 1)[first].reshape(-1, 3)


def _starts(lengths: list[int]) -> list[int]:
    return [0, *np.cumsum(lengths).tolist()]


def _stack(meshes: list[Mesh], name: str, filler: float) -> Floats | None:
    given = [array for mesh in meshes if (array := getattr(mesh, name)) is not None]
    if not given:
        return None
    starts = _starts([len(mesh.positions) for mesh in meshes])
    dtype = np.result_type(*{array.dtype for array in given})
    stacked = np.full((starts[-1], max(array.shape[1] for array in given)), filler, dtype)
    for mesh, start in zip(meshes, starts, strict=False):
        if (array := getattr(mesh, name)) is not None:
            stacked[start : start + len(array), : array.shape[1]] = array
    return stacked if name == "positions" else np.nan_to_num(stacked, copy=False, nan=filler, posinf=0, neginf=0)
