"""One Mesh from separate pieces, which a tree of transforms may show any number of times."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from renderer.formats.models.faults import (
    NOT_FINITE,
    finite,
    nothing_left,
    report_skipped,
    unusable_positions,
)
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.vertices import narrowed
from renderer.geometry.vectors import Floats
from renderer.scene.combine import joined, starts, transformed
from renderer.scene.mesh import ELEMENTS, Mesh, Part

Key = TypeVar("Key", bound=Hashable)

# A small file can place one mesh any number of times.
MAX_VERTICES = 1 << 28  # and as many triangles
MAX_PLACES = 1 << 19


class Node(NamedTuple):
    shown: list[tuple[Part, Mesh]]
    children: list[tuple[Hashable, Floats]]  # each with its node-from-child transform


def scaling(factor: float) -> Floats:
    return np.diag([factor, factor, factor, 1.0])


def placed_mesh(
    root: Key, model_from_root: Floats, read_node: Callable[[Key], Node], files: ModelFiles
) -> Mesh:
    """Each node is read once, however many others hold it."""
    read = cache(read_node)
    waiting = [(root, model_from_root)]
    placed: list[tuple[Part, Mesh, Floats]] = []
    places = 0
    while waiting:
        key, model_from_node = waiting.pop()
        shown, children = read(key)
        if (places := places + len(shown) + len(children)) > MAX_PLACES:
            raise files.error(f"its nodes form a loop, or are over the limit of {MAX_PLACES:,}")
        placed += [(part, mesh, model_from_node) for part, mesh in shown]
        waiting += [(child, model_from_node @ matrix) for child, matrix in reversed(children)]  # type: ignore[misc]
    return join_placed(placed, files)


def join_placed(placed: list[tuple[Part, Mesh, Floats]], files: ModelFiles) -> Mesh:
    """Each is a part's names, its mesh and its transform."""
    sizes = (max(len(own.positions), len(own.triangles), len(own.lines)) for _, own, _ in placed)
    if sum(sizes) > MAX_VERTICES:
        limit = f"{MAX_VERTICES:,} vertices or elements"
        raise files.error(f"what it places is over the limit of {limit}")
    with np.errstate(all="ignore"):
        pieces = [(part, transformed(mesh, matrix)) for part, mesh, matrix in placed]
        return join_pieces(pieces, files)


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
