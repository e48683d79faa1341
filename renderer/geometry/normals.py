"""Vertex normals: the mean of the faces round a vertex, each weighted by its angle there.

Angles, unlike areas, do not depend on how a surface was cut into triangles (Thürmer and Wüthrich,
1998).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks, in_threads
from renderer.geometry.creases import MeasuredTriangles, split_into_fans
from renderer.geometry.faces import face_normals
from renderer.geometry.indexing import split_vertices, weld_positions
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather, spokes, unit

_THREADED_FROM = 16384  # hubs


class WithNormals(NamedTuple):
    triangles: Indices
    normals: Floats  # vertices x 3
    copied: Indices  # for each added vertex, the one that it is a copy of


def complete_normals(
    positions: Floats,
    triangles: Indices,
    faces: Indices | None,
    smoothing: Indices | None,
    crease: float,
    given: Floats | None,
    keep_winding: bool = False,
) -> WithNormals:
    """Return a unit normal for every vertex: the given one if usable, else a made one, else +Z."""
    if given is None or (not keep_winding and are_scrambled(positions, given, triangles)):
        shaded = make_normals(positions, triangles, faces, smoothing, crease)
    else:
        given = unit_normals(given)
        wound = triangles if keep_winding else wind_to_normals(positions, given, triangles, faces)
        shaded = WithNormals(wound, given, np.empty(0, np.intp))
        missing = _is_zero(given)
        if missing.any() and (wanted := missing[shaded.triangles]).any():
            made = make_normals(positions, shaded.triangles, faces, smoothing, crease)
            # Of the vertices that were added, keep those that stand in for one with no normal.
            kept = np.concatenate([np.ones(len(given), bool), missing[made.copied]])
            normals = made.normals[kept]
            normals[: len(given)][~missing] = given[~missing]
            renumbered = np.where(wanted, (np.cumsum(kept) - 1)[made.triangles], shaded.triangles)
            shaded = WithNormals(renumbered, normals, made.copied[missing[made.copied]])
    shaded.normals[_is_zero(shaded.normals), 2] = 1
    return shaded


def make_normals(
    positions: Floats,
    triangles: Indices,
    faces: Indices | None,
    smoothing: Indices | None,
    crease: float,
) -> WithNormals:
    """Make normals that are smooth within each smoothing group, or else up to `crease` degrees.

    Vertices at one position are smoothed as one, so a texture seam leaves no mark. Each corner's
    normal is on the front side of its own triangle, even where neighbours are wound the other way.
    A vertex that no triangle with an area meets gets zeros.
    """
    # A hub is a place where normals may be shared: a position, or a position within one group.
    hub_of = weld_positions(positions)
    hubs = triangles if np.array_equal(hub_of, np.arange(len(positions))) else hub_of[triangles]
    hub_count = len(positions)
    if smoothing is not None:
        polygon = np.arange(len(triangles)) if faces is None else faces.astype(np.int64)
        # "off" puts each polygon in a group of its own.
        groups = np.where(smoothing > 0, smoothing, -1 - polygon)
        split = split_vertices(hubs.ravel(), np.repeat(groups, 3), hub_count)
        hubs, hub_count = split.corners.reshape(-1, 3), len(split.keys)
        crease = 180

    surface = _measure(positions, triangles, faces, hubs)
    means = _mean_normals(surface, hub_count)
    rough = _rough_hubs(surface, means, crease)
    if smoothing is None and not rough.any():
        normals = means if hubs is triangles else means.take(hub_of, axis=0)
        return WithNormals(triangles, normals, copied=np.empty(0, np.intp))

    # For each corner, a row of `means` or of the fans that follow them.
    corner_normal = hubs.ravel().copy()
    rough_corners = np.flatnonzero(rough[corner_normal])
    fans = split_into_fans(surface, rough_corners, crease, corner_normal, hub_count)
    del surface
    split = split_vertices(triangles.ravel(), corner_normal + np.uint32(1), len(positions))
    table = np.concatenate([np.zeros((1, 3), np.float32), means, *fans])
    return WithNormals(split.corners.reshape(-1, 3), table.take(split.keys, axis=0), split.copied)


def unit_normals(normals: Floats) -> NDArray[np.float32]:
    """Return vertices x 3 at length 1, with zeros for those that have no direction."""
    scaled = np.empty(normals.shape, np.float32)

    def scale(rows: slice) -> None:
        vectors = normals[rows].T.astype(np.float64, order="C")
        vectors[:, ~np.isfinite(dot(vectors, vectors))] = 0
        scaled[rows] = unit(vectors).T

    in_chunks(scale, len(normals))
    return scaled


def are_scrambled(positions: Floats, normals: Floats, triangles: Indices) -> bool:
    """Say whether normals belong to other vertices than their own, as some exporters leave them.

    Normals that were bent on purpose stay on one side of most triangles. These point out of both.
    """
    if len(triangles) < 100:  # too few to tell
        return False
    sample = _sample(triangles, 512)
    given = unit_normals(normals[sample.ravel()]).reshape(-1, 3, 3).T  # axes x corners x triangles
    cosines = dot(given, face_normals(positions, sample, None)[:, None])
    return bool(((cosines.min(axis=0) < -0.1) & (cosines.max(axis=0) > 0.1)).mean() > 1 / 3)


def wind_to_normals(
    positions: Floats, normals: Floats, triangles: Indices, faces: Indices | None
) -> Indices:
    """Return the triangles, with each polygon reversed whose unit normals point out of its back."""
    if not len(triangles):
        return triangles
    fronts = face_normals(positions, triangles, faces)

    def agree(rows: slice) -> Floats:
        return dot(gather(normals, triangles[rows].T).mean(axis=1), fronts[:, rows])

    agreement = np.concatenate(in_chunks(agree, len(triangles)))
    if faces is not None:
        agreement = (np.bincount(faces, agreement) / np.maximum(np.bincount(faces), 1))[faces]
    backwards = agreement < -0.5  # more than 120 degrees apart
    if not backwards.any():
        return triangles
    return np.where(backwards[:, None], triangles[:, [0, 2, 1]], triangles)


def _sample(triangles: Indices, count: int) -> Indices:
    """Steps of the golden ratio cover a mesh evenly, and fall in with no pattern of its own."""
    shares = np.arange(count) * 0.6180339887 % 1
    return triangles.take((shares * len(triangles)).astype(np.intp), axis=0)


def _is_zero(normals: Floats) -> NDArray[np.bool_]:
    zero: NDArray[np.bool_] = (normals[:, 0] == 0) & (normals[:, 1] == 0) & (normals[:, 2] == 0)
    return zero


def _measure(
    positions: Floats, triangles: Indices, faces: Indices | None, hubs: Indices
) -> MeasuredTriangles:
    if faces is None:
        normals = np.empty((3, len(triangles)), np.float32)
    else:
        normals = face_normals(positions, triangles, faces)
    angles = np.empty((3, len(triangles)), np.float32)

    def measure(rows: slice) -> None:
        sides = spokes(positions, triangles[rows])
        ab, ac = sides[:, 0], sides[:, 1]
        normal = cross(ab, ac)
        length = np.sqrt(dot(normal, normal))
        ab_ab, ab_ac = dot(ab, ab), dot(ab, ac)
        # A sliver's normal is only the rounding error of its corners.
        solid = length > 1e-6 * (ab_ab + dot(ac, ac))
        inverse = solid / np.maximum(length, 1e-300)
        if faces is None:
            np.multiply(normal, inverse, out=normals[:, rows], casting="same_kind")
        # The cotangent of a corner's angle is the dot product of its sides over the length of their
        # cross product.
        angles[0, rows], angles[1, rows] = ab_ac * inverse, (ab_ab - ab_ac) * inverse
        angles[:2, rows] = np.pi / 2 - np.arctan(angles[:2, rows])
        angles[2, rows] = np.maximum(np.pi - angles[0, rows] - angles[1, rows], 1e-7)
        angles[:, rows] *= solid

    in_chunks(measure, len(triangles))
    return MeasuredTriangles(hubs, normals, angles)


def _mean_normals(surface: MeasuredTriangles, count: int) -> Floats:
    """Return hubs x 3: the normals that there would be if nothing creased."""
    sums = np.zeros((3, count), np.float32)

    def add_up(axis: int) -> None:
        for corner in range(3):
            weighted = surface.normals[axis] * surface.angles[corner]
            np.add.at(sums[axis], surface.hubs[:, corner], weighted)

    list(in_threads(add_up, range(3)) if count > _THREADED_FROM else map(add_up, range(3)))
    return np.ascontiguousarray(unit(sums).T)


def _rough_hubs(surface: MeasuredTriangles, means: Floats, crease: float) -> NDArray[np.bool_]:
    """Mark the hubs that may hold a crease.

    Faces all within half its angle of their mean cannot.
    """
    rough = np.zeros(len(means), bool)
    limit = max(math.cos(math.radians(crease) / 2), 0.1)

    def mark(rows: slice) -> None:
        hubs = surface.hubs[rows].T
        astray = dot(gather(means, hubs), surface.normals[:, None, rows]) < limit
        if astray.any():
            rough[hubs[astray & (surface.angles[:, rows] > 0)]] = True

    in_chunks(mark, len(surface.hubs))
    return rough
