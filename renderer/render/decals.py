"""Lifting a translucent decal off the translucent sheet that it lies in.

Surfaces at one depth count as one layer, so one of the two would be lost. The smaller is moved a
hair along its normal, or of two of a size the later.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from renderer.geometry.faces import area_vectors
from renderer.geometry.vectors import Indices, unit
from renderer.render.cache import cached
from renderer.scene.placement import Array, Bounds
from renderer.scene.prepared import PreparedMesh, Submesh

_FLAT = 1e-5  # of its size: rounding may put a vertex this far out of its plane
_GAP = 1e-3  # of the largest sheet's size
_MOST_GAPS = 8
_SAMPLE = 256  # triangles, which are enough to rule out most meshes
_ANY_WEIGHTS = np.array([0.31, 0.59, 0.73, 1.0])  # make one number of a plane, to sort by


class _Sheet(NamedTuple):
    corners: Array  # of a box round it, 8 x 4
    normal: Array


class PlacedSubmesh(NamedTuple):
    mesh: PreparedMesh
    submesh: Submesh
    world_from_object: Array
    normal_matrix: Array


def decal_shifts(surfaces: Sequence[PlacedSubmesh], radius: float) -> dict[int, Array]:
    """Return how to move each decal, by its number, in a scene of some radius."""
    if len(surfaces) < 2:
        return {}
    numbers, corners, normals = [], [], []
    for number, surface in enumerate(surfaces):
        if sheet := _sheet(surface.mesh, surface.submesh):
            numbers.append(number)
            corners.append(sheet.corners @ surface.world_from_object[:3].T)
            normals.append(surface.normal_matrix @ sheet.normal)
    if len(numbers) < 2:
        return {}
    boxes, facing = np.array(corners), unit(np.array(normals).T).T
    centers = boxes.mean(axis=1)
    heights = np.sum(facing * (centers - centers.mean(axis=0)), axis=1)
    return {
        numbers[index]: distance * facing[index]
        for group in _coplanar(np.column_stack([facing, heights / radius]))
        for index, distance in zip(group, _lifts(boxes[group]), strict=True)
        if distance
    }


def _coplanar(planes: Array) -> Iterator[Indices]:
    """Yield the numbers of each two or more planes that are the same, and face the same way."""
    keys = planes @ _ANY_WEIGHTS
    order = np.argsort(keys)
    breaks = np.abs(np.diff(planes[order], axis=0)).max(axis=1) > _FLAT
    for group in np.split(order, np.flatnonzero(breaks) + 1):
        if len(group) > 1:
            yield np.sort(group)


def _lifts(corners: Array) -> Array:
    """Return how far to lift each sheet of one plane: a gap above all larger ones that it meets."""
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    sizes = np.linalg.norm(highs - lows, axis=1).astype(np.float32)
    gap = _GAP * sizes.max() / 2
    # Sheets that only touch, such as tiles, do not meet. Across the plane they have no extent.
    margins = np.where(highs - lows > 2 * gap, gap / 2, -gap)
    lows, highs = lows + margins, highs - margins
    levels = np.full(len(sizes), -1)
    for index in np.argsort(-sizes, kind="stable"):
        meets = ((lows < highs[index]) & (highs > lows[index])).all(axis=1)
        levels[index] = min(levels[meets].max(initial=-1) + 1, _MOST_GAPS)
    return np.asarray(gap * levels)


@cached(kept=4096)
def _sheet(mesh: PreparedMesh, submesh: Submesh) -> _Sheet | None:
    """Return None unless its triangles lie in one plane, and face one way."""
    spans = mesh.mesh.spans_by_material("triangles")[submesh.material]
    triangles = np.concatenate([mesh.mesh.triangles[span.start : span.stop] for span in spans])
    positions = mesh.vertex_positions("smooth")
    vectors = area_vectors(positions, triangles[:: len(triangles) // _SAMPLE + 1])
    total = vectors.sum(axis=1)
    if not np.linalg.norm(total) > 0.999 * np.linalg.norm(vectors, axis=0).sum():
        return None
    normal = total / np.linalg.norm(total)
    points = positions[triangles.ravel()].astype(float)
    heights = points @ normal
    box = Bounds.of_points(points)
    if np.ptp(heights) > _FLAT * (box.radius + np.abs(box.center).max()):
        return None
    corners = box.corners.copy()
    corners[:, :3] -= np.outer(corners[:, :3] @ normal - heights.mean(), normal)
    return _Sheet(corners, normal)
