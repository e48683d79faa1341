"""The vertices that the GPU gets.

Flat shading needs more than the mesh has, to carry each face's own normal.
"""

from typing import NamedTuple

import numpy as np

from renderer.geometry.vectors import Indices


class VertexLayout(NamedTuple):
    triangles: Indices
    copies: Indices | None = None  # for each vertex, the mesh's vertex
    # For each vertex, the triangle whose centre and normal it carries.
    owners: Indices | None = None


def flat_layout(triangles: Indices, faces: Indices | None, vertex_count: int) -> VertexLayout:
    """Give each triangle a last corner of its own.

    One of those that end at a vertex can keep it.
    """
    numbers = np.arange(len(triangles), dtype=np.uint32)
    last = triangles[:, 2]
    owners = np.zeros(vertex_count, np.uint32)
    owners[last] = numbers
    faces = numbers if faces is None else faces
    homeless = np.flatnonzero(faces[owners[last]] != faces)
    triangles = triangles.copy()
    triangles[homeless, 2] = vertex_count + np.arange(len(homeless))
    copies = np.concatenate([np.arange(vertex_count, dtype=np.uint32), last[homeless]])
    return VertexLayout(triangles, copies, np.concatenate([owners, numbers[homeless]]))


def faceted_layout(triangles: Indices) -> VertexLayout:
    """Give each triangle three corners of its own."""
    corners = np.arange(triangles.size, dtype=np.uint32)
    return VertexLayout(corners.reshape(-1, 3), triangles.ravel(), corners // 3)
