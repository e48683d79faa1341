"""Where radiosity gathers light: the scene's triangles, made small, and cut where one surface meets
another.

Light is interpolated across a triangle. One that ran under a wall would carry the light of one room
into the next, so it is cut along the wall, and each side gets vertices of its own.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from renderer.geometry.indexing import weld
from renderer.geometry.subdivision import Subdivided, edge_lengths, subdivided
from renderer.geometry.topology import components
from renderer.geometry.vectors import Floats, Indices, unit
from renderer.render.path_tracing.soup import COLUMNS, Soup

# Given where rays start and their way: the share of it that is free.
Cast = Callable[[Floats, Floats], Floats]

_POSITION, _NORMAL = COLUMNS["positions"], COLUMNS["normals"]
# Edges, at least, along the side of a square with the area of each.
_ACROSS_SCENE, _ACROSS_OBJECT = 40, 10
_GROWTH = 0.25  # of an edge's length, with its distance from an object
_OBJECTS = 24  # the largest, around which edges are made shorter
_MOST_ADDED = 200_000  # triangles
_MOST_CUT = 4000  # edges; where many small parts cross each other, only the longest are
_LIFT = 0.003  # of an edge's length: how far off the surface rays start
_AT_THE_END = 0.01  # of an edge; it is not cut so near a vertex
_PULL = 0.15  # of the way to a triangle's centre: where a vertex that touches something gathers


class Patches(NamedTuple):
    mesh: Subdivided
    points: Floats  # n x (position, normal) x 4: where light is gathered
    point_of: Indices  # vertices x (front, back)


def make_patches(soup: Soup, cast: Cast) -> Patches:
    longest, finest, mesh = _made_small(soup)
    mesh = subdivided(mesh, partial(_overhung, cast), longest / 4, rounds=16, most=_MOST_CUT // 4)
    large = finest / 4  # triangles under this size leak too little to see
    cut = subdivided(mesh, partial(_contacts, cast), large, rounds=12, finer=16, most=_MOST_CUT)
    return _with_points(cut, len(mesh.vertices), cast, large)


def _made_small(soup: Soup) -> tuple[float, float, Subdivided]:
    """Return how long edges may be, far from small objects and near the smallest, and the mesh."""
    mesh = Subdivided(soup.vertices, soup.triangles, np.arange(len(soup.triangles)))
    longest = float(np.sqrt(soup.areas.sum())) / _ACROSS_SCENE
    objects = [k for k in np.argsort(-soup.areas)[:_OBJECTS] if soup.areas[k]]
    finest = [max(float(np.sqrt(soup.areas[k])) / _ACROSS_OBJECT, longest / 64) for k in objects]

    def halves(slack: float, start: Floats, end: Floats) -> Floats:
        middle = np.ascontiguousarray((start[:, :3] + end[:, :3]).T) / 2
        allowed = np.full(len(start), longest)
        for k, length in zip(objects, finest, strict=True):
            if length < longest:
                outside = middle - np.clip(middle, soup.lows[k, :, None], soup.highs[k, :, None])
                allowed = np.minimum(allowed, length + _GROWTH * np.linalg.norm(outside, axis=0))
        return np.where(edge_lengths(start, end) > slack * allowed, 0.5, 0)

    # Long thin triangles break into very many, so a scene of those stops at a coarser mesh.
    for slack in (16, 4, 2, 1):
        mesh = subdivided(mesh, partial(halves, slack), slack * min([longest, *finest]), rounds=64)
        if 3 * (len(mesh.triangles) - len(soup.triangles)) > _MOST_ADDED:
            break
    return longest, min([longest, *finest]), mesh


def _lifts(positions: Floats, lengths: Floats) -> Floats:
    x, y, z = np.abs(positions).T
    return np.asarray((_LIFT * lengths + 2e-6 * (x + y + z))[:, None], np.float32)


def _overhung(cast: Cast, start: Floats, end: Floats) -> Floats:
    """Halve the edges that have something close above them, since its shadow is small and dark."""
    middle, lengths = (start + end) / 2, edge_lengths(start, end)
    up = unit(middle[:, _NORMAL].T).T
    origins = middle[:, _POSITION] + up * _lifts(middle[:, _POSITION], lengths)
    return np.where(cast(origins, 2 * lengths[:, None] * up) < 1, 0.5, 0)


def _contacts(cast: Cast, start: Floats, end: Floats) -> Floats:
    """Return how far along each edge another surface crosses it, on either side; 0 if none does."""
    way = end[:, _POSITION] - start[:, _POSITION]
    up = unit((start[:, _NORMAL] + end[:, _NORMAL]).T).T
    lift = up * _lifts(start[:, _POSITION], edge_lengths(start, end))
    # From about the middle to just past each end, on both sides.
    firsts = np.array([[0.47], [0.53]])
    span = np.array([[1], [-1]]) * (0.53 + _AT_THE_END)
    on_edge = start[:, _POSITION] + firsts[:, None] * way
    origins = np.reshape([on_edge + lift, on_edge - lift], (-1, 3))
    ways = np.reshape([span[:, None] * way] * 2, (-1, 3))
    free = cast(origins, ways).reshape(2, 2, -1).min(axis=0)
    places = firsts + span * free
    ahead, behind = np.where(abs(places - 0.5) < 0.5 - _AT_THE_END, places, 0)
    # An edge from wall to wall cuts a corner off. Its halves lead to cuts that are nearer that
    # corner.
    return np.select([ahead > 0, behind > 0, free.max(axis=0) < 1], [ahead, behind, 0.5])


def _with_points(mesh: Subdivided, first_cut: int, cast: Cast, large: float) -> Patches:
    """Vertices with one position and one normal gather as one, unless something stands between
    their triangles.
    """
    vertices, triangles, parents = mesh
    positions = np.ascontiguousarray(vertices[:, _POSITION])
    normals = unit(vertices[:, _NORMAL].T).T
    alike = weld(np.hstack([positions, np.round(normals * 64)])).astype(np.intp)
    corners = alike.take(triangles)
    starts = positions.take(triangles.ravel(), axis=0)
    ends = positions.take(triangles[:, [1, 2, 0]].ravel(), axis=0)
    reach = np.zeros(len(vertices), np.float32)  # the longest edge at each vertex
    np.maximum.at(reach, corners.ravel(), edge_lengths(starts, ends))
    lifts = _lifts(positions, reach.take(alike))

    # Around large triangles and cuts, every corner becomes a vertex of its own, and the corners are
    # grouped anew.
    may_touch = reach > large
    may_touch[alike[first_cut:]] = True
    near = np.flatnonzero(may_touch.take(corners) @ np.ones(3, bool))
    own, count = triangles[near].ravel(), len(vertices)
    triangles = triangles.copy()
    triangles[near] = count + np.arange(len(own)).reshape(-1, 3)
    places, numbers = [], []
    for side in (1, -1):
        lifted = positions + side * lifts * normals
        groups, spots = _fans(lifted[own].reshape(-1, 3, 3), corners[near], cast)
        is_regrouped = may_touch.take(alike[own])
        places += [lifted, spots]
        numbers.append(np.concatenate([alike, np.where(is_regrouped, count + groups, alike[own])]))
    rows = np.concatenate([np.arange(count), own])
    wanted = np.stack([numbers[0], numbers[1] + len(rows)], axis=1)

    # Corners that came out alike are one vertex again, and only the points that a triangle uses are
    # kept.
    first_alike = weld(np.column_stack([own, wanted[count:]]).astype(float))
    same = np.concatenate([np.arange(count), count + first_alike])
    kept, triangles = _compacted(same.take(triangles), len(rows))
    used, point_of = _compacted(wanted[kept], 2 * len(rows))
    points = np.zeros((len(used), 2, 4), np.float32)
    points[:, 0, :3] = np.concatenate(places).take(used, axis=0)
    facing = np.where(used < len(rows), 1, -1)  # the back sides follow the front ones
    points[:, 1, :3] = normals.take(rows[used % len(rows)], axis=0) * facing[:, None]
    regrouped = Subdivided(vertices.take(rows[kept], axis=0), triangles, parents)
    return Patches(regrouped, points, point_of)


def _fans(corners: Floats, numbers: Indices, cast: Cast) -> tuple[Indices, Floats]:
    """Group the corners at each vertex by whether a ray gets from one triangle to the next.

    Return the first corner of each corner's group, and where that one should gather.
    """
    here = np.arange(numbers.size)
    onward = here.reshape(-1, 3)[:, [1, 2, 0]].ravel()  # edge k leads from corner k to this one
    centers = corners.mean(axis=1).repeat(3, axis=0)
    corners = corners.reshape(-1, 3)
    numbers = numbers.ravel()
    # To just past the edge.
    is_open = cast(centers, 1.08 * ((corners + corners[onward]) / 2 - centers)) == 1

    forwards = numbers < numbers[onward]
    low = np.where(forwards, here, onward)[is_open]
    high = np.where(forwards, onward, here)[is_open]
    twin = weld(np.column_stack([numbers[low], numbers[high]]).astype(float))
    groups = components(
        len(here), np.concatenate([low, high]), np.concatenate([low[twin], high[twin]])
    )

    # A vertex on a contact could be on either side of it, so its group gathers a little inside its
    # largest triangle.
    touches = np.zeros(len(here), bool)
    touches[groups[~is_open]] = touches[groups[onward[~is_open]]] = True
    inward = centers - corners
    order = np.argsort(np.linalg.norm(np.cross(inward, inward[onward]), axis=1))
    largest = here.copy()
    largest[groups[order]] = order
    return groups, corners + _PULL * touches[:, None] * inward[largest]


def _compacted(numbers: Indices, count: int) -> tuple[Indices, Indices]:
    """Return the numbers that occur, and the same array counted among only those."""
    occurs = np.zeros(count, bool)
    occurs[numbers] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1).take(numbers)
