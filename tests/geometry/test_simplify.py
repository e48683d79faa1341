from collections import Counter

import numpy as np
import paper
import pytest

from renderer.geometry.simplify import simplify


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e3, 1e9)])
def test_a_sphere_stays_a_sphere_with_fewer_triangles(scale, offset):
    mesh = paper.ball(200, 300)[0]
    coarse = simplify(
        mesh.positions * scale + offset, mesh.triangles, {"normals": mesh.normals}, 3000
    )
    positions = (coarse.positions - offset) / scale
    corners = positions[coarse.triangles]
    area = (
        np.linalg.norm(
            np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
        ).sum()
        / 2
    )
    assert 1500 < len(coarse.triangles) <= 3600
    assert np.linalg.norm(positions, axis=1) == pytest.approx(1, abs=0.01)
    assert area == pytest.approx(4 * np.pi * np.cos(0.2), rel=0.03)
    assert paper.dot(paper.unit(coarse.attributes["normals"]), positions).min() > 0.98
    assert (
        np.linalg.norm(
            corners.mean(1) - mesh.positions[mesh.triangles[coarse.kept, 0]], axis=1
        ).max()
        < 0.12
    )


def test_a_crease_stays_sharp_and_does_not_crack():
    ball = paper.ball(100, 100)[0]
    upper = ball.positions[ball.triangles].mean(1)[:, 1] > 0
    positions = np.vstack([ball.positions] * 2)
    normals = np.repeat([[0, -1, 0], [0, 1, 0]], len(ball.positions), axis=0).astype(float)
    coarse = simplify(
        positions, ball.triangles + len(ball.positions) * upper[:, None], {"normals": normals}, 500
    )
    assert np.array_equal(
        coarse.attributes["normals"][coarse.triangles[:, 0], 1] > 0, upper[coarse.kept]
    )
    assert np.abs(coarse.attributes["normals"][:, 1]).min() == 1
    corners = [tuple(map(tuple, triangle)) for triangle in coarse.positions[coarse.triangles]]
    edges = Counter((triangle[k], triangle[k - 1]) for triangle in corners for k in range(3))
    # Only the poles are open.
    assert all(abs(a[1]) > 0.9 for (a, b), count in edges.items() if edges[b, a] != count)
