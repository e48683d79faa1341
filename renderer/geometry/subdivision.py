"""Cutting triangles into smaller ones, without moving the surface."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from renderer.geometry.vectors import Floats, Indices, dot

# Given the rows at both ends of some edges: how far along each to cut it, or 0 to leave it whole.
Cuts = Callable[[Floats, Floats], Floats]


class Subdivided(NamedTuple):
    vertices: Floats  # the old rows, and then new ones
    triangles: Indices
    parents: Indices  # for each triangle, the one that it was cut from


def edge_lengths(start: Floats, end: Floats) -> Floats:
    way = (end[:, :3] - start[:, :3]).T
    lengths: Floats = np.sqrt(dot(way, way))
    return lengths


def subdivided(
    mesh: Subdivided, cuts: Cuts, shortest: float, rounds: int, finer: float = 1, most: int = 0
) -> Subdivided:
    """Cut each triangle in two, across the longest edge that is to be cut, and again until none is.

    A row of `vertices` starts with its position, and all of it is interpolated. Edges up to
    `shortest` are left alone, but pieces are cut down to edges `finer` times shorter. If at first
    more than `most` edges are to be cut, `shortest` is raised until they are not. An edge is cut
    alike for both its triangles, so no crack opens between them.
    """
    vertices, triangles, parents = mesh
    finished = []
    for round_ in range(rounds):
        starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
        positions = np.ascontiguousarray(vertices[:, :3])
        lengths = edge_lengths(positions.take(starts, axis=0), positions.take(ends, axis=0))
        long = np.flatnonzero(lengths > shortest / (finer if round_ else 1))
        shares = np.zeros(len(starts), vertices.dtype)
        if len(long):
            shares[long] = cuts(*_in_order(vertices, starts[long], ends[long]))
        if most and not round_ and np.count_nonzero(shares) > most:
            shortest, finer = float(np.sort(lengths[shares > 0])[-most]), 1
            shares[lengths <= shortest] = 0
        if not shares.any():
            break
        urgency = (lengths * (shares > 0)).reshape(-1, 3)
        is_cut = urgency[:, 0] + urgency[:, 1] + urgency[:, 2] > 0
        finished.append((triangles[~is_cut], parents[~is_cut]))
        cut = np.flatnonzero(is_cut)
        side = urgency[cut].argmax(axis=1)
        a, b, c = (triangles[cut, (side + turn) % 3] for turn in range(3))
        start, end = _in_order(vertices, a, b)
        new = np.arange(len(vertices), len(vertices) + len(cut), dtype=triangles.dtype)
        vertices = np.concatenate([vertices, start + shares[3 * cut + side, None] * (end - start)])
        triangles = np.hstack([[a, new, c], [new, b, c]]).T
        parents = np.tile(parents[cut], 2)
    if not finished:
        return mesh
    triangles, parents = map(np.concatenate, zip(*finished, (triangles, parents), strict=True))
    order = np.argsort(parents, kind="stable")
    return Subdivided(vertices, triangles[order], parents[order])


def _in_order(vertices: Floats, a: Indices, b: Indices) -> tuple[Floats, Floats]:
    """Return the ends of edges in an order that depends only on where they are.

    Then the rounding of a cut does too.
    """
    x, y, z = (vertices[b, :3] - vertices[a, :3]).T
    forwards = np.where(x != 0, x, np.where(y != 0, y, z)) > 0
    starts, ends = np.where(forwards, a, b), np.where(forwards, b, a)
    return vertices.take(starts, axis=0), vertices.take(ends, axis=0)
