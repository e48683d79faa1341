"""Where edges and rays pass through triangles."""

import numpy as np

from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather


def any_cross(points: Floats, triangles: Indices, ones: Indices, others: Indices) -> bool:
    """Say whether, in some pair of triangles, an edge of one passes through the other."""
    pairs = np.hstack([[ones, others], [others, ones]])

    def pierces(rows: slice) -> bool:
        needles, sheets = triangles[pairs[:, rows]]
        return _pierce(points, needles, sheets)

    return any(in_chunks(pierces, pairs.shape[1], 1 << 13))


def _pierce(points: Floats, needles: Indices, sheets: Indices) -> bool:
    sheet = gather(points, sheets.T).astype(np.float64)  # axes x corners x pairs
    needle = gather(points, needles.T) - sheet[:, :1]
    sheet -= sheet[:, :1]
    heights = dot(needle, cross(sheet[:, 1], sheet[:, 2])[:, None])
    heights[(needles.T[:, None] == sheets.T).any(axis=1)] = 0  # a corner that they share
    # The edges that pass through the sheet's plane.
    corner, pair = np.nonzero(heights * heights[[1, 2, 0]] < 0)
    start, end = needle[:, corner, pair], needle[:, (corner + 1) % 3, pair]
    rays = sheet[:, :, pair] - start[:, None]
    # Of the edge, that each of the sheet's is on.
    sides = dot(cross(rays, rays[:, [1, 2, 0]]), (end - start)[:, None])
    return bool(((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0)).any())


def winding_numbers(
    points: Floats, triangles: Indices, vertices: Indices, asked: Indices, found: Indices
) -> Floats:
    """Return the winding number just under some vertices.

    That is how many more faces a ray down leaves by than enters by. Each vertex number in `asked`
    is paired with a triangle in `found` that its ray may hit.
    """
    starts, corners = vertices[asked], triangles[found].T
    origins = gather(points, starts)[:, None]
    x, y, z = np.subtract(gather(points, corners), origins, dtype=np.float64)
    # Of the corners, where the ray meets the plane.
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
    heights = (weights * z).sum(axis=0)
    leaves = (weights < 0).all(axis=0) & (heights > 0)
    enters = (weights >= 0).all(axis=0) & (heights < 0)  # any doubt counts towards a pocket
    return np.bincount(asked, leaves.astype(int) - enters, len(vertices))
