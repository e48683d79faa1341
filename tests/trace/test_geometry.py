import numpy as np
import pytest

from renderer.geometry.bvh import build_bvh
from renderer.geometry.subdivision import Subdivided, edge_lengths, subdivided
from renderer.geometry.wide_bvh import widened

RANDOM = np.random.default_rng(7)


each_layout = pytest.mark.parametrize(
    "centers",
    [
        RANDOM.random((3, 1)),
        RANDOM.random((3, 5000)),
        np.zeros((3, 5000)),  # all in one place
        np.indices((20, 20, 1)).reshape(3, -1),
        np.ones((3, 1)) * 1.02 ** np.arange(1000),  # ever farther apart
    ],
)


@each_layout
def test_a_tree_is_shallow_and_each_box_is_that_of_its_leaves(centers):
    low, high = (centers - 0.5).astype(np.float32), (centers + 0.5).astype(np.float32)
    bvh, count = build_bvh(low, high), centers.shape[1]
    assert sorted(bvh.children.ravel()) == list(range(2 * count - 2))
    boxes, depths = list(zip(low.T, high.T, strict=True)), [0] * count
    for (left, right), own in zip(bvh.children, bvh.boxes, strict=True):
        assert np.array_equal(own, [boxes[left], boxes[right]])
        boxes.append((own[:, 0].min(axis=0), own[:, 1].max(axis=0)))
        depths.append(max(depths[left], depths[right]) + 1)
    assert depths[-1] <= bvh.depth < 64


@each_layout
def test_a_wide_tree_reaches_each_leaf_once_and_its_boxes_are_at_most_a_cell_too_large(centers):
    low, high = (centers - 0.5).astype(np.float32), (centers + 0.5).astype(np.float32)
    tree = widened(build_bvh(low, high))
    exact = dict(zip(tree.leaf_entries, np.stack([low.T, high.T], axis=1), strict=True))
    depths = dict.fromkeys(exact, 0)
    assert 0 in exact
    for node, entry in enumerate(tree.node_entries):
        children = tree.first_children[node] + np.arange(tree.child_counts[node])
        inside = np.array([exact.pop(child) for child in children], float)
        cells = (inside - tree.corners[node]) / tree.cell_sizes[node]
        packed = tree.boxes[node].transpose(2, 0, 1)[: len(children)]
        spare = (packed - cells) * [[-1], [1]]
        assert spare.min() >= 0 and spare.max() < 1.03
        exact[entry] = inside[:, 0].min(axis=0), inside[:, 1].max(axis=0)
        depths[entry] = 1 + max(depths[child] for child in children)
    root = len(depths) - 1
    assert list(exact) == [root]
    assert depths[root] == tree.depth


def test_subdividing_keeps_the_surface_closed_and_its_attributes_in_place():
    positions = np.array([[0, 0, 0], [3.1, 0, 0], [0, 1.3, 0], [0, 0, 0.7]], np.float32)
    triangles = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], np.uint32)
    mesh = Subdivided(np.hstack([positions, 2 * positions]), triangles, np.arange(4))
    vertices, triangles, parents = subdivided(
        mesh, lambda a, b: 0.5 * (edge_lengths(a, b) > 0.3), 0, rounds=64
    )
    corners = vertices[triangles, :3]
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max() <= 0.3
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(3.1 * 1.3 * 0.7 / 6, rel=1e-5)
    assert np.array_equal(vertices[:, 3:], 2 * vertices[:, :3]) and list(parents) == sorted(parents)
    edges = {
        (*a, *b)
        for triangle in corners.tolist()
        for a, b in zip(triangle, triangle[1:] + triangle[:1], strict=True)
    }
    assert edges == {edge[3:] + edge[:3] for edge in edges}
