"""Many transforms at once, as n x 4 x 4 matrices that act on column vectors.

Quaternions are x, y, z, w.
"""

import math

import numpy as np

from renderer.geometry.vectors import Floats, Indices


def compose(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    """Return translate @ rotate @ scale for each row. A quaternion need not be of length 1."""
    x, y, z, w = (rotations / np.maximum(np.linalg.norm(rotations, axis=1, keepdims=True), 1e-30)).T
    rotation = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.zeros((len(translations), 4, 4))
    matrices[:, :3, :3] = np.moveaxis(np.array(rotation), 2, 0) * scales[:, None]
    matrices[:, :3, 3], matrices[:, 3, 3] = translations, 1
    return matrices


def root_from_nodes(parent_from_node: Floats, parents: Indices) -> Floats:
    """Multiply each node's matrix by those of all its ancestors. A root's parent is -1.

    Each round joins a node to its ancestor's ancestor, so a chain of n nodes takes log n rounds.
    """
    ancestor_from_node, ancestors = parent_from_node.copy(), parents.copy()
    while len(below := np.flatnonzero(ancestors >= 0)):
        above = ancestors[below]
        ancestor_from_node[below] = ancestor_from_node[above] @ ancestor_from_node[below]
        ancestors[below] = ancestors[above]
    return ancestor_from_node


def direction_matrices(linear: Floats) -> tuple[Floats, Floats, Floats]:
    """Given n x 3 x 3 transforms, return those of tangents and of normals, and which are mirrors.

    They keep lengths near 1. The normals' is the inverse transpose, made of cofactors so that it
    always exists.
    """
    along = linear / np.maximum(np.linalg.norm(linear, axis=1).max(axis=1), 1e-30)[:, None, None]
    cofactors = np.cross(along[:, [1, 2, 0]], along[:, [2, 0, 1]])
    mirrored = (cofactors[:, 0] * along[:, 0]).sum(axis=1) < 0
    lengths = np.maximum(np.linalg.norm(cofactors, axis=1).max(axis=1), 1e-30)
    return along, cofactors / np.where(mirrored, -lengths, lengths)[:, None, None], mirrored


def slerp(a: Floats, b: Floats, share: float) -> Floats:
    """Turn from one unit quaternion to another at a steady rate, the short way (Shoemake 1985)."""
    cosine = float(a @ b)
    angle = math.acos(min(abs(cosine), 1))
    if angle < 1e-6:
        return a
    weight_a = math.sin((1 - share) * angle)
    weight_b = math.copysign(math.sin(share * angle), cosine)
    return np.asarray((weight_a * a + weight_b * b) / math.sin(angle))
