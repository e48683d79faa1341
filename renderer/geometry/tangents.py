"""Tangent frames for normal maps (Lengyel's method)."""

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Floats, Indices, cross, dot, spokes, sum_by, unit


def vertex_tangents(
    positions: Floats, normals: Floats, uvs: Floats, triangles: Indices
) -> NDArray[np.float32]:
    """Return vertices x 4: the unit tangent T, along which u grows, and a sign w.

    v grows along w (N x T), so w is -1 where the texture is mirrored. A vertex with no usable
    texture coordinates gets any tangent at right angles to its normal.
    """
    slopes = np.empty((6, len(triangles)), np.float32)  # the directions of u, then of v

    def measure(rows: slice) -> None:
        sides = spokes(positions, triangles[rows])
        du, dv = spokes(uvs, triangles[rows])
        mirrored = np.sign(du[0] * dv[1] - du[1] * dv[0])
        slopes[:3, rows] = unit(sides[:, 0] * dv[1] - sides[:, 1] * dv[0]) * mirrored
        slopes[3:, rows] = unit(sides[:, 1] * du[0] - sides[:, 0] * du[1]) * mirrored

    in_chunks(measure, len(triangles))
    sums = sum_by(triangles[:, 0], slopes, len(positions))
    for corner in (1, 2):
        sums += sum_by(triangles[:, corner], slopes, len(positions))
    frames = np.empty((len(positions), 4), np.float32)

    def orthogonalize(rows: slice) -> None:
        normal = normals[rows].T.astype(np.float64)
        along_u, along_v = sums[:3, rows], sums[3:, rows]
        tangent = along_u - normal * dot(normal, along_u)
        lost = np.flatnonzero(dot(tangent, tangent) < 1e-8)
        farthest_axis = np.eye(3)[:, np.abs(normal[:, lost]).argmin(axis=0)]
        tangent[:, lost] = cross(normal[:, lost], farthest_axis)
        frames[rows, :3] = unit(tangent).T
        frames[rows, 3] = np.where(dot(cross(normal, tangent), along_v) < 0, -1, 1)

    in_chunks(orthogonalize, len(positions))
    return frames
