"""Telling a solid, whose back faces can be culled, from any other mesh."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import scrambled, weld_positions
from renderer.geometry.pockets import may_have_pocket
from renderer.geometry.topology import components, links_between
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather, sum_by


def is_solid(positions: Floats, triangles: Indices) -> bool:
    """Say whether a mesh is sure to be closed and wound outwards, so that no back face shows."""
    if not len(triangles):
        return False
    if not _is_closed(triangles, len(positions)):  # as it stands; most meshes then need no welding
        triangles = weld_positions(positions)[triangles]
        if not _is_closed(triangles, len(positions)):
            return False
    a, b, c = triangles.T
    piece_of = components(len(positions), a, b)
    piece_of = components(len(positions), *links_between(piece_of, a, c)).take(piece_of)

    labels = piece_of.take(a)
    pieces = (np.cumsum(np.bincount(labels) > 0) - 1).take(labels)  # numbered from 0
    volumes = _volumes(positions, triangles, pieces)
    if not (np.bincount(pieces, volumes) > 0).all():
        return False
    # A point's winding number is the sum of the signs of the tetrahedra that hold it. Most simple
    # shapes have none < 0.
    in_doubt = (np.bincount(pieces, volumes < 0) > 0).take(pieces) & (a != b) & (b != c) & (c != a)
    if not in_doubt.any():
        return True
    del labels, volumes  # the proof needs their room
    if not in_doubt.all():
        triangles, pieces = triangles.compress(in_doubt, axis=0), pieces.compress(in_doubt)
    return not may_have_pocket(positions, triangles, pieces)


def _volumes(positions: Floats, triangles: Indices, pieces: Indices) -> Floats:
    """Return 6 times the signed volume between each triangle and the middle of its piece."""
    sums = sum_by(pieces, gather(positions, triangles[:, 0]), pieces.max() + 1)
    middles = sums / np.bincount(pieces)

    def measure(rows: slice) -> Floats:
        rays = gather(positions, triangles[rows].T) - middles.take(pieces[rows], axis=1)[:, None]
        return dot(rays[:, 0], cross(rays[:, 1], rays[:, 2]))

    return np.concatenate(in_chunks(measure, len(triangles)))


def closed_pieces(triangles: Indices, pieces: Indices, count: int) -> NDArray[np.bool_]:
    """Say which pieces are closed, given each triangle's. There are `count` vertices and pieces."""
    totals = np.zeros(count, np.uint64)
    np.add.at(totals, pieces, _edge_sums(count)(triangles))
    return np.asarray(totals == 0)


def _is_closed(triangles: Indices, count: int) -> bool:
    """Say whether every edge is run along as often in one direction as in the other."""
    sums = _edge_sums(count)
    totals = in_chunks(lambda rows: int(sums(triangles[rows]).sum()), len(triangles))
    return sum(totals) % 2**64 == 0


def _edge_sums(count: int) -> Callable[[Indices], NDArray[np.uint64]]:
    """Return what gives a number for each triangle. Those of a closed surface add up to zero.

    This is Freivalds' test, which needs no sort. With two scrambled numbers f and g for each
    vertex, f(a) g(b) - f(b) g(a) summed over the edges is zero if they cancel, and otherwise all
    but never.
    """
    f = scrambled(np.arange(1, count + 1, dtype=np.uint64))
    g = scrambled(f)

    def sums(triangles: Indices) -> NDArray[np.uint64]:
        corners = triangles.T.astype(np.intp, order="C")
        (fa, fb, fc), (ga, gb, gc) = f.take(corners), g.take(corners)
        return np.asarray(fa * (gb - gc) + fb * (gc - ga) + fc * (ga - gb))

    return sums
