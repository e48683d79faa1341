"""How triangles join: pieces, open edges, winding. Vertices at one position count as one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.faces import edge_keys
from renderer.geometry.indexing import run_starts, weld_positions
from renderer.geometry.vectors import Floats, Indices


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
    return EdgeFaults(
        open=int((uses == 1).sum()),
        inconsistent=int((edges[pairs] == edges[pairs + 1]).sum()),
        non_manifold=int((uses > 2).sum()),
    )


def components(count: int, a: Indices, b: Indices) -> Indices:
    """Label each of `count` nodes with the lowest one that the links from `a` to `b` lead to."""
    labels = np.arange(count)
    while len(a):
        # Hang each tree under a lower one that it touches, then point every node straight at its
        # root.
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b).astype(np.intp, copy=False))
        while not np.array_equal(roots := labels.take(labels), labels):
            labels = roots
        a, b = links_between(labels, a, b)
    return labels


def links_between(labels: Indices, a: Indices, b: Indices) -> Indices:
    """Return 2 x links: the labels at the two ends of each link that joins different ones."""

    def select(rows: slice) -> Indices:
        ends = np.stack([labels.take(a[rows]), labels.take(b[rows])])
        return ends.compress(ends[0] != ends[1], axis=1)

    return np.concatenate([np.empty((2, 0), np.intp), *in_chunks(select, len(a), 1 << 17)], axis=1)


def _sorted_edges(triangles: Indices) -> NDArray[np.uint64]:
    """Return every triangle's edge keys in order, each with its direction as the lowest bit."""
    edges = np.empty(triangles.shape, np.uint64)

    def encode(rows: slice) -> None:
        chunk = triangles[rows]
        edges[rows] = edge_keys(chunk) << np.uint64(1) | (chunk > chunk[:, [1, 2, 0]])

    in_chunks(encode, len(triangles))
    edges.ravel().sort()
    return edges.ravel()
