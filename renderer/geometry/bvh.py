"""A bounding volume hierarchy: a binary tree of boxes, so that a ray meets few triangles.

It is built from the bottom up, by parallel locally-ordered clustering (Meister and Bittner 2018).
The boxes are lined up along a space-filling curve. Each finds the neighbour with which it makes the
smallest box, and two that choose each other are joined, until one is left.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_BITS = 21  # of each coordinate, in a place on the curve
# Boxes; these are the top of the tree, where a wide search costs little and matters most.
_FEW = 4096


class Bvh(NamedTuple):
    """Of n leaves, numbered from 0. Node k has the number n + k, and the last node is the root."""

    children: NDArray[np.int32]  # nodes x 2 numbers
    boxes: Floats  # nodes x 2 children x (low, high) x 3
    depth: int  # no leaf has more nodes above it


def build_bvh(low: Floats, high: Floats) -> Bvh:
    """Return a tree over boxes, given their corners as 3 x n."""
    count = low.shape[1]
    numbers = curve_order(low + high).astype(np.int32)
    # So that one minimum joins two boxes.
    boxes = np.concatenate([low, -high]).take(numbers, axis=1)
    children = np.empty((count - 1, 2), np.int32)
    child_boxes = np.empty((count - 1, 2, 6), np.float32)
    made = depth = 0
    while len(numbers) > 1:
        left, right = _pairs(boxes)
        new = slice(made, made + len(left))
        children[new, 0], children[new, 1] = numbers[left], numbers[right]
        first, second = boxes.take(left, axis=1), boxes.take(right, axis=1)
        child_boxes[new, 0], child_boxes[new, 1] = first.T, second.T
        for row, joined in zip(boxes, np.minimum(first, second), strict=True):
            row[left] = joined
        numbers[left] = np.arange(count + new.start, count + new.stop)
        stays = np.ones(len(numbers), bool)
        stays[right] = False
        kept = np.flatnonzero(stays)
        boxes, numbers = boxes.take(kept, axis=1), numbers[kept]
        made = new.stop
        depth += 1
    child_boxes[:, :, 3:] *= -1
    return Bvh(children, child_boxes.reshape(-1, 2, 2, 3), depth)


def _pairs(boxes: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the places of the boxes that are each other's best neighbour."""
    count = boxes.shape[1]
    least, offsets = np.full(count, np.inf, np.float32), np.zeros(count, np.int8)
    for offset in range(1, min(12 if count < _FEW else 4, count - 1) + 1):
        joined = np.minimum(boxes[:, :-offset], boxes[:, offset:])
        x, y, z = joined[:3] + joined[3:]
        area = x * y + z * (x + y)  # a ray meets a box in proportion to its surface
        if offset == 1:
            area[::2] *= 0.9999  # or in a regular grid every box would choose the one before it
        for own, step in ((slice(None, -offset), offset), (slice(offset, None), -offset)):
            offsets[own] += (area < least[own]) * (np.int8(step) - offsets[own])
            np.minimum(least[own], area, out=least[own])
    left = np.flatnonzero(offsets > 0)
    right = left + offsets[left]
    mutual = offsets[right] == -offsets[left]
    if 16 * mutual.sum() < count:  # boxes that grow along the curve would be joined one at a time
        left = np.arange(0, count - 1, 2)
        return left, left + 1
    return left[mutual], right[mutual]


def curve_order(points: Floats) -> NDArray[np.intp]:
    """Sort 3 x n points by their Morton codes, which interleave the bits of x, y and z.

    Neighbours are then near.
    """
    points = points - points.min(axis=1, keepdims=True)
    cells = (points / (points.max() or 1) * (2**_BITS - 1)).astype(np.int32)
    # For each number of 11 bits, the same bits with two zeros after each.
    halves = np.arange(1 << 11, dtype=np.uint64)
    spread = np.bitwise_or.reduce([(halves >> bit & 1) << 3 * bit for bit in range(11)])
    x, y, z = spread.take(cells & 2047) | spread.take(cells >> 11) << 33
    return np.argsort(x << 2 | y << 1 | z)
