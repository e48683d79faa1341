"""Dividing the faces round a vertex into fans, which meet along smooth edges and share a normal.

Scans often wind neighbouring triangles against each other. Such an edge is judged as if one of the
two were turned over, and each side then takes the shared normal turned to its own front.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import CHUNK_ROWS, in_threads
from renderer.geometry.indexing import run_starts, sort_with_order
from renderer.geometry.topology import components
from renderer.geometry.vectors import Floats, Indices, dot, sum_by, unit


class MeasuredTriangles(NamedTuple):
    hubs: Indices  # triangles x 3: the corners, numbered alike where they may share a normal
    normals: Floats  # 3 axes x triangles, of unit length
    angles: Floats  # 3 corners x triangles; 0 in a triangle with no area


class _Corners(NamedTuple):
    hub: Indices  # counting up from 0
    ahead: Indices  # the hub at the triangle's next corner
    behind: Indices  # and at its previous one
    normal: Floats
    angle: Floats


def split_into_fans(
    surface: MeasuredTriangles, corners: Indices, crease: float, fan_of: Indices, first: int
) -> list[Floats]:
    """Write the fan of each of `corners` into `fan_of`, counting from `first`.

    Return the fans' normals, in pieces.
    """
    order, hubs = sort_with_order(surface.hubs.ravel().take(corners))
    cuts = sorted({*np.searchsorted(hubs, hubs[:: 2 * CHUNK_ROWS]).tolist(), len(hubs)})

    def divide(cut: tuple[int, int]) -> tuple[Indices, Indices, Floats]:
        chosen, found = _look_up(surface, corners.take(order[slice(*cut)]))
        fans, sums = _fans(found, math.radians(crease))
        used = np.zeros(sums.shape[1], bool)
        used[fans] = True
        renumbered = (np.cumsum(used) - 1).take(fans)
        normals = unit(sums.compress(used, axis=1)).T.astype(np.float32, order="C")
        return chosen, renumbered, normals

    normals = []
    for chosen, fans, piece in in_threads(divide, pairwise(cuts)):
        fan_of[chosen] = first + fans
        first += len(piece)
        normals.append(piece)
    return normals


def _look_up(surface: MeasuredTriangles, corners: Indices) -> tuple[Indices, _Corners]:
    """Given corners in order of hub, return those that have an area, and what is known of them."""
    triangle = corners // 3
    place = corners - 3 * triangle
    angle = surface.angles.ravel().take(place * len(surface.hubs) + triangle)
    if not angle.all():
        return _look_up(surface, corners[angle > 0])
    hubs = surface.hubs.ravel()
    ahead = hubs.take(corners + np.array([1, 1, -2]).take(place))
    behind = hubs.take(corners + np.array([2, -1, -1]).take(place))
    hub = np.cumsum(run_starts(hubs.take(corners))) - 1
    return corners, _Corners(hub, ahead, behind, surface.normals.take(triangle, axis=1), angle)


def _fans(corners: _Corners, crease: float) -> tuple[Indices, Floats]:
    """Return each corner's fan, and 3 x fans of weighted sums of normals.

    Some fans may have no corners.
    """
    hub, ahead, behind, normal, angle = corners
    # Most hubs of a scan are here only for their winding. Turn each face to agree with its hub's
    # first: if the faces then lie close together and close up into a ring, there is no need to
    # follow edges.
    turned = dot(normal, normal.compress(run_starts(hub), axis=1).take(hub, axis=1)) < 0
    sign = 1 - 2 * turned.astype(np.float32)
    sums = sum_by(hub, normal * (sign * angle), 0)
    # Round a closed ring, every neighbour is once ahead and once behind.
    in_doubt = np.bincount(hub, sign * np.subtract(ahead, behind, dtype=np.float64)) != 0
    cosines = sign * dot(normal, unit(sums).astype(np.float32).take(hub, axis=1))
    in_doubt[hub[cosines < math.cos(min(crease, 1.5) / 2)]] = True
    fans = hub + turned * len(in_doubt)

    rest = np.flatnonzero(in_doubt.take(hub))
    corners_left = _Corners(*(array.take(rest, axis=-1) for array in corners))
    labels, fan_sums = _follow_edges(corners_left, crease)
    fans[rest] = 2 * len(in_doubt) + labels
    return fans, np.concatenate([sums, -sums, fan_sums], axis=1)


def _follow_edges(corners: _Corners, crease: float) -> tuple[Indices, Floats]:
    """Find fans by following smooth edges. Returns as `_fans` does."""
    count = len(corners.hub)
    a, b, against = _neighbours(corners)
    cosine = dot(corners.normal.take(a, axis=1), corners.normal.take(b, axis=1))
    # The slack keeps flat faces together at a crease of 0. Faces back to back never join.
    least = max(math.cos(crease) - 1e-6, -0.99)
    smooth = np.flatnonzero(np.where(against, -cosine, cosine) >= least)
    a, b, against = a.take(smooth), b.take(smooth), against.take(smooth)
    weighted = corners.normal * corners.angle
    if against.any():
        # Give each corner a second node for its back, and link front to back across these edges.
        a = np.concatenate([a, a + count])
        b = np.concatenate([b + count * against, b + count * ~against])
        weighted = np.concatenate([weighted, -weighted], axis=1)
    labels = components(weighted.shape[1], a, b)
    return labels[:count], sum_by(labels, weighted, 0)


def _neighbours(corners: _Corners) -> tuple[Indices, Indices, NDArray[np.bool_]]:
    """Return the pairs of corners at a hub that share an edge, and if both run the same way."""
    edges = (corners.hub[:, None] << 32 | np.stack([corners.ahead, corners.behind], axis=1)).ravel()
    order = np.argsort(edges, kind="stable")  # nearly in order already, which this sort is quick at
    edges = edges.take(order)
    # Up to four faces meet at an edge of a double-sided sheet, or of two solids that touch.
    matches = [np.flatnonzero(edges[:-apart] == edges[apart:]) for apart in (1, 2, 3)]
    a = order.take(np.concatenate(matches))
    b = order.take(np.concatenate([match + apart for apart, match in enumerate(matches, 1)]))
    return a >> 1, b >> 1, (a ^ b) & 1 == 0
