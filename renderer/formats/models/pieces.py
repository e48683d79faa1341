"""One Mesh from the separate pieces that another library has read."""

import numpy as np

from renderer.errors import RendererError
from renderer.formats.models.coordinates import MAX_COORDINATE, narrowed
from renderer.formats.models.model_files import ModelFiles
from renderer.geometry.indexing import weld
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.combine import joined, starts
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS, Mesh, Part


def join_pieces(pieces: list[tuple[Part, Mesh]], files: ModelFiles) -> Mesh:
    """Return the meshes as one, each a part with the names given for it."""
    pieces = [(part, mesh) for part, mesh in pieces if len(mesh.positions)]
    if not pieces:
        raise RendererError(f"{files.model}: it has no geometry, or is cut off, so there is nothing to show")
    meshes = [mesh for _, mesh in pieces]
    whole = joined(meshes)
    firsts = [starts([len(getattr(mesh, kind)) for mesh in meshes]) for kind in ELEMENTS]
    spans = [map(range, own, own[1:]) for own in firsts]
    whole.parts = [Part(*part[:3], *own) for (part, _), *own in zip(pieces, *spans, strict=True)]

    if not np.abs(whole.used_positions()).max() < np.float64(MAX_COORDINATE):
        raise RendererError(f"{files.model}: a position is not finite, or is over the limit of {MAX_COORDINATE:g}")
    for name, array in whole.attributes().items():
        np.nan_to_num(array, copy=False, nan=ATTRIBUTES[name].default, posinf=0, neginf=0)
    elements = next(own for kind in ELEMENTS if len(own := getattr(whole, kind)))
    whole.positions = narrowed(whole.positions, elements.ravel())
    return whole


def indexed(corners: Floats) -> tuple[Floats, Indices]:
    """Given a row for each corner of each triangle, return the distinct rows and the triangles over them."""
    corners = np.ascontiguousarray(corners)
    first = weld(corners)
    kept = first == np.arange(len(first))
    return corners[kept], (np.cumsum(kept) - 1)[first].reshape(-1, 3)
