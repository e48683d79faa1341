"""How triangles join: pieces, open edges, winding. Vertices at one position count as one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.faces import edge_keys
from renderer.geometry.indexing import run_starts, weld
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather


class EdgeFaults(NamedTuple):
    open: int  # edges of one triangle
    inconsistent: int  # edges whose two triangles are wound against each other
    non_manifold: int  # edges of three or more triangles


def edge_faults(positions: Floats, triangles: Indices) -> EdgeFaults:
    """Count the edges that keep a mesh from being a closed, consistently wound surface."""
    edges = _sorted_edges(_welded(positions, triangles))
    starts = np.flatnonzero(run_starts(edges >> np.uint64(1)))
    uses = np.diff(starts, append=len(edges))
    pairs = starts[uses == 2]
    return EdgeFaults(int((uses == 1).sum()), int((edges[pairs] == edges[pairs + 1]).sum()), int((uses > 2).sum()))


def is_solid(positions: Floats, triangles: Indices) -> bool:
    """Say whether every piece of a mesh is closed and wound outwards, so that no back face shows from outside."""
    triangles = _welded(positions, triangles)
    if not len(triangles) or len(triangles) % 2 or _has_unmatched_edge(triangles):
        return False
    edges = _sorted_edges(triangles)
    if not (np.array_equal(edges[::2] ^ np.uint64(1), edges[1::2]) and run_starts(edges).all()):
        return False
    del edges
    piece = components(len(positions), np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel()).take(triangles[:, 0])

    def volumes(rows: slice) -> Floats:
        # Measured from a vertex of the piece itself, which keeps the terms small far from the origin.
        apex = gather(positions, piece[rows])[:, None]
        rays = np.subtract(gather(positions, triangles[rows].T), apex, dtype=np.float64)
        return dot(rays[:, 0], cross(rays[:, 1], rays[:, 2]))

    totals = np.bincount(piece, np.concatenate(in_chunks(volumes, len(triangles))))
    return bool((totals.take(piece) > 0).all())


def components(count: int, a: Indices, b: Indices) -> Indices:
    """Label each of `count` nodes with the lowest node that the links from `a` to `b` connect it to."""
    labels = np.arange(count)
    while len(a):
        # Hang each tree under a lower one that it touches, then point every node straight at its root.
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b).astype(np.intp, copy=False))
        while not np.array_equal(roots := labels.take(labels), labels):
            labels = roots
        a, b = labels.take(a), labels.take(b)
        apart = np.flatnonzero(a != b)
        a, b = a.take(apart), b.take(apart)
    return labels


def _welded(positions: Floats, triangles: Indices) -> Indices:
    """Return the triangles over welded vertices, less those that collapse."""
    welded = weld(positions)[triangles]
    a, b, c = welded.T
    whole = (a != b) & (b != c) & (c != a)
    return welded if whole.all() else welded[whole]


def _has_unmatched_edge(triangles: Indices) -> bool:
    """A quick test with no sort: a term that changes sign with an edge's direction cancels on a closed mesh."""

    def imbalance(rows: slice) -> int:
        a, b, c = triangles[rows].T.astype(np.uint64, order="C")
        return int(((a - b) * (b - c) * (c - a)).sum())  # the sum of a b (b - a) over the three edges

    return sum(in_chunks(imbalance, len(triangles))) % 2**64 != 0


def _sorted_edges(triangles: Indices) -> NDArray[np.uint64]:
    """Return every triangle's edge keys in order, each with its direction as the lowest bit."""
    edges = np.empty(triangles.shape, np.uint64)

    def encode(rows: slice) -> None:
        chunk = triangles[rows]
        edges[rows] = edge_keys(chunk) << np.uint64(1) | (chunk > chunk[:, [1, 2, 0]])

    in_chunks(encode, len(triangles))
    edges.ravel().sort()
    return edges.ravel()
