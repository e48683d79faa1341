import itertools

import numpy as np
import pytest

from renderer.scene.mesh import Mesh


@pytest.fixture
def cube():
    """Eight vertices at -1 and 1, and six quads that face outwards."""
    positions = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
    quads = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return Mesh(
        positions, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), faces=np.arange(6).repeat(2)
    )


@pytest.fixture
def torus():
    """Rings of radius 1 round a circle of radius 3, with exact normals and a seam.

    It fills more than one chunk.
    """
    rows, columns = 200, 100
    uvs = np.mgrid[: rows + 1, : columns + 1].reshape(2, -1).T / (rows, columns)
    a, b = 2 * np.pi * (uvs % 1).T
    outwards = np.stack([np.cos(a), np.sin(a), 0 * a], axis=1)
    normals = outwards * np.cos(b)[:, None] + np.outer(np.sin(b), [0, 0, 1])
    first = np.arange(len(uvs)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = first + np.array([0, columns + 1, columns + 2, 0, columns + 2, 1])
    return Mesh(3 * outwards + normals, triangles.reshape(-1, 3), normals=normals, uvs=uvs)
