"""How triangles join: pieces, open edges, winding. Vertices at one position count as one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.faces import edge_keys
from renderer.geometry.indexing import run_starts, scrambled, weld_positions
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather
from renderer.geometry.winding import turns_inside_out


class EdgeFaults(NamedTuple):
    open: int  # edges of one triangle
    inconsistent: int  # edges whose two triangles are wound against each other
    non_manifold: int  # edges of three or more triangles


def edge_faults(positions: Floats, triangles: Indices) -> EdgeFaults:
    """Count the edges that keep a mesh from being a closed, consistently wound surface."""
    welded = weld_positions(positions)[triangles]
    a, b, c = welded.T
    edges = _sorted_edges(welded[(a != b) & (b != c) & (c != a)])
    starts = np.flatnonzero(run_starts(edges >> np.uint64(1)))
    uses = np.diff(starts, append=len(edges))
    pairs = starts[uses == 2]
    return EdgeFaults(int((uses == 1).sum()), int((edges[pairs] == edges[pairs + 1]).sum()), int((uses > 2).sum()))


def is_solid(positions: Floats, triangles: Indices) -> bool:
    """Say whether every piece of a mesh is closed and wound outwards, so that no back face shows from outside."""
    if not len(triangles):
        return False
    if not _is_closed(triangles, len(positions)):  # as it stands; most meshes then need no welding
        triangles = weld_positions(positions)[triangles]
        if not _is_closed(triangles, len(positions)):
            return False
    a, b, c = triangles.T
    piece_of = components(len(positions), a, b)
    piece_of = components(len(positions), *_links_between(piece_of, a, c)).take(piece_of)

    def volumes(rows: slice) -> tuple[Indices, Floats]:
        # Measured from a vertex of the piece itself, which keeps the terms small far from the origin.
        piece = piece_of.take(a[rows])
        rays = np.subtract(gather(positions, triangles[rows].T), gather(positions, piece)[:, None], dtype=np.float64)
        runs = np.flatnonzero(run_starts(piece))
        return piece[runs], np.add.reduceat(dot(rays[:, 0], cross(rays[:, 1], rays[:, 2])), runs)

    pieces, terms = map(np.concatenate, zip(*in_chunks(volumes, len(triangles)), strict=True))
    return bool((np.bincount(pieces, terms).take(pieces) > 0).all()) and not turns_inside_out(positions, triangles)


def components(count: int, a: Indices, b: Indices) -> Indices:
    """Label each of `count` nodes with the lowest node that the links from `a` to `b` connect it to."""
    labels = np.arange(count)
    while len(a):
        # Hang each tree under a lower one that it touches, then point every node straight at its root.
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b).astype(np.intp, copy=False))
        while not np.array_equal(roots := labels.take(labels), labels):
            labels = roots
        a, b = _links_between(labels, a, b)
    return labels


def _links_between(labels: Indices, a: Indices, b: Indices) -> Indices:
    """Return 2 x links: the labels at the two ends of each link that joins different ones."""

    def select(rows: slice) -> Indices:
        ends = np.stack([labels.take(a[rows]), labels.take(b[rows])])
        return ends.compress(ends[0] != ends[1], axis=1)

    return np.concatenate([np.empty((2, 0), np.intp), *in_chunks(select, len(a), 1 << 17)], axis=1)


def _is_closed(triangles: Indices, count: int) -> bool:
    """Say whether every edge is run along as often in one direction as in the other.

    This is Freivalds' test, which needs no sort. With two scrambled numbers f and g for each vertex,
    f(a) g(b) - f(b) g(a) summed over the edges is zero if they cancel, and otherwise all but never.
    """
    f = scrambled(np.arange(1, count + 1, dtype=np.uint64))
    g = scrambled(f)

    def total(rows: slice) -> int:
        corners = triangles[rows].T.astype(np.intp, order="C")
        (fa, fb, fc), (ga, gb, gc) = f.take(corners), g.take(corners)
        return int((fa * (gb - gc) + fb * (gc - ga) + fc * (ga - gb)).sum())

    return sum(in_chunks(total, len(triangles))) % 2**64 == 0


def _sorted_edges(triangles: Indices) -> NDArray[np.uint64]:
    """Return every triangle's edge keys in order, each with its direction as the lowest bit."""
    edges = np.empty(triangles.shape, np.uint64)

    def encode(rows: slice) -> None:
        chunk = triangles[rows]
        edges[rows] = edge_keys(chunk) << np.uint64(1) | (chunk > chunk[:, [1, 2, 0]])

    in_chunks(encode, len(triangles))
    edges.ravel().sort()
    return edges.ravel()
