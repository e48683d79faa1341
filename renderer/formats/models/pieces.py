"""One Mesh from the separate pieces that another library has read."""

from renderer.formats.models.coordinates import narrowed
from renderer.formats.models.faults import (
    NOT_FINITE,
    finite,
    nothing_left,
    report_skipped,
    unusable_positions,
)
from renderer.formats.models.model_files import ModelFiles
from renderer.geometry.indexing import distinct_rows
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.combine import joined, starts
from renderer.scene.mesh import ELEMENTS, Mesh, Part


def join_pieces(pieces: list[tuple[Part, Mesh]], files: ModelFiles) -> Mesh:
    """Return the meshes as one, each a part with the names given for it. They may be changed."""
    skipped = dict.fromkeys(ELEMENTS, 0)
    for _, mesh in pieces:
        if (bad := unusable_positions(mesh.positions, files)) is not None:
            mesh.positions = finite(mesh.positions)
            for kind, corners in ELEMENTS.items():
                faulty = bad[getattr(mesh, kind).reshape(-1, corners)].any(axis=1)
                skipped[kind] += int(faulty.sum())
                setattr(mesh, kind, getattr(mesh, kind)[~faulty])
    report_skipped(files, skipped, NOT_FINITE)
    pieces = [
        (part, mesh) for part, mesh in pieces if any(len(getattr(mesh, kind)) for kind in ELEMENTS)
    ]
    if not pieces:
        raise nothing_left(files)

    meshes = [mesh for _, mesh in pieces]
    whole = joined(meshes)
    firsts = [starts([len(getattr(mesh, kind)) for mesh in meshes]) for kind in ELEMENTS]
    spans = [map(range, own, own[1:]) for own in firsts]
    whole.parts = [Part(*part[:3], *own) for (part, _), *own in zip(pieces, *spans, strict=True)]
    for name, array in whole.attributes().items():
        setattr(whole, name, finite(array))
    elements = next(own for kind in ELEMENTS if len(own := getattr(whole, kind)))
    whole.positions = narrowed(whole.positions, elements.ravel())
    return whole


def indexed(corners: Floats) -> tuple[Floats, Indices]:
    """Given a row for each corner of each triangle, return the distinct rows and the triangles over
    them.
    """
    rows, numbers = distinct_rows(corners)
    return rows, numbers.reshape(-1, 3)
