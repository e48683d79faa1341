"""A tree with four children to a node, and boxes packed into bytes (Ylitie et al. 2017).

Walking a tree is mostly waiting for its nodes. This one is half as deep as the binary tree that it
is made from, and a node is smaller than the two exact boxes of a binary one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.bvh import Bvh, Floats

WIDTH = 4
_SLACK = 1e-4  # of a side's distance from the node's corner; it covers the shader's rounding
_CELLS = 254.9  # along a node's longest side: what a byte holds, less that slack


class WideBvh(NamedTuple):
    """Leaves and nodes share one list, in which a node's children are neighbours.

    The first entry is a leaf, and the last is the root.
    """

    leaf_entries: NDArray[np.intp]  # where each leaf is in the list
    node_entries: NDArray[np.intp]
    first_children: NDArray[np.intp]  # the entry of each node's first child
    child_counts: NDArray[np.intp]
    corners: Floats  # nodes x 3: where each node's grid starts
    cell_sizes: Floats
    boxes: NDArray[np.uint8]  # nodes x (low, high) x 3 x children, in cells; rounded outwards
    depth: int  # no leaf has more nodes above it


def widened(bvh: Bvh) -> WideBvh:
    leaf_count = len(bvh.children) + 1
    # A branch leads from a binary node to one of its children. Node k has branches 2k and 2k + 1.
    child_of = bvh.children.ravel()
    box_of = bvh.boxes.reshape(-1, 2, 3)
    levels = _levels(child_of, box_of, leaf_count)[::-1]  # the deepest first
    nodes = np.concatenate([level.nodes for level in levels])
    branches = np.concatenate([level.branches for level in levels], axis=1)
    child_counts = np.concatenate([level.child_counts for level in levels])

    is_used = np.arange(WIDTH) < child_counts[:, None]
    children = child_of[branches.T[is_used]]
    entry_of = np.full(2 * leaf_count - 1, len(children))  # the root is nobody's child
    entry_of[children] = np.arange(len(children))
    corners, cell_sizes, boxes = _packed(box_of.take(branches, axis=0))
    return WideBvh(
        leaf_entries=entry_of[:leaf_count],
        node_entries=entry_of[leaf_count + nodes],
        first_children=np.cumsum(child_counts) - child_counts,
        child_counts=child_counts,
        corners=corners,
        cell_sizes=cell_sizes,
        boxes=boxes,
        depth=len(levels) - 1,
    )


class _Level(NamedTuple):
    nodes: NDArray[np.intp]  # of the binary tree, from 0
    branches: NDArray[np.intp]  # WIDTH x nodes; those that are not used repeat another
    child_counts: NDArray[np.intp]


def _levels(child_of: NDArray[np.int32], box_of: Floats, leaf_count: int) -> list[_Level]:
    """Go down from the root, to a level that is empty.

    Until a node is full, its largest child gives way to that child's own two.
    """
    x, y, z = (box_of[:, 1] - box_of[:, 0]).T
    areas = np.where(child_of < leaf_count, -1, x * y + z * (x + y))  # a leaf cannot be opened
    nodes = np.arange(leaf_count - 1)[-1:]
    levels = []
    while True:
        branches = np.tile(2 * nodes, (WIDTH, 1))
        branches[1] += 1
        child_counts = np.full(len(nodes), 2)
        for slot in range(2, WIDTH):
            largest = areas[branches[:slot]].argmax(axis=0)
            child = child_of[branches[largest, np.arange(len(nodes))]] - leaf_count
            growing = np.flatnonzero(child >= 0)
            branches[largest[growing], growing] = 2 * child[growing]
            branches[slot, growing] = 2 * child[growing] + 1
            child_counts[growing] += 1
        is_used = np.arange(WIDTH)[:, None] < child_counts
        levels.append(_Level(nodes, np.where(is_used, branches, branches[0]), child_counts))
        if not len(nodes):
            return levels
        children = child_of[branches.T[is_used.T]].astype(np.intp)
        nodes = children[children >= leaf_count] - leaf_count


def _packed(boxes: Floats) -> tuple[Floats, Floats, NDArray[np.uint8]]:
    """Lay a grid over each node, given boxes as children x nodes x (low, high) x 3."""
    corners = boxes[:, :, 0].min(axis=0)
    from_corner = boxes - corners[:, None]
    x, y, z = from_corner[:, :, 1].max(axis=0).T
    cell_sizes = np.maximum(np.maximum.reduce([x, y, z]) / _CELLS, 1e-30)
    cells = from_corner / cell_sizes[:, None, None]
    low = np.floor(cells[:, :, 0] * (1 - _SLACK)).astype(np.uint8)
    high = np.ceil(cells[:, :, 1] * (1 + _SLACK)).astype(np.uint8)
    return corners, cell_sizes, np.stack([low, high]).transpose(2, 0, 3, 1).copy()
