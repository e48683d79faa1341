"""The faces that close a mesh where a plane cuts it."""

from typing import NamedTuple

import numpy as np
from mapbox_earcut import triangulate_float64

from renderer.geometry.faces import area_vectors
from renderer.geometry.indexing import weld_positions
from renderer.geometry.solids import closed_pieces
from renderer.geometry.topology import components
from renderer.geometry.vectors import Floats, Indices

# Of a piece's size: how far under the plane its caps lie. Where two overlap, the smaller shows.
_SINK = 2e-5


class Shells(NamedTuple):
    """The closed pieces of a mesh, with one vertex at each place."""

    triangles: Indices
    sizes: Floats  # for each vertex, the root of its piece's area
    samples: Indices  # for each vertex, the mesh's number for its piece's largest triangle


class Cap(NamedTuple):
    """One flat face, which may have holes."""

    positions: Floats
    triangles: Indices
    sample: int  # a triangle of the mesh, whose look it takes


class _Loop(NamedTuple):
    positions: Floats
    flat: Floats  # in the plane, as seen from the side that is cut away
    area: float  # under 0 if it runs clockwise, round a hollow
    sample: int


def shells_of(positions: Floats, triangles: Indices) -> Shells:
    welded = weld_positions(positions)[triangles].astype(np.intp)
    piece_of = components(len(positions), welded[:, :2].ravel(), welded[:, 1:].ravel())
    pieces = piece_of[welded[:, 0]]
    areas = np.linalg.norm(area_vectors(positions, triangles), axis=0)
    largest = np.zeros(len(positions))
    np.maximum.at(largest, pieces, areas)
    samples = np.zeros(len(positions), np.intp)
    samples[pieces[areas == largest[pieces]]] = np.flatnonzero(areas == largest[pieces])
    sizes = np.sqrt(np.bincount(pieces, areas, len(positions)))
    is_closed = closed_pieces(welded, pieces, len(positions))
    return Shells(welded[is_closed[pieces]], sizes[piece_of], samples[piece_of])


def caps_of(positions: Floats, shells: Shells, plane: Floats) -> list[Cap]:
    """The plane has a unit normal, and is positive where it cuts away.

    What is solid is behind the faces, so a shell that is wound inwards, as a room is, gets no cap.
    """
    loops = _loops(positions, shells, plane)
    outlines = sorted((loop for loop in loops if loop.area > 0), key=lambda loop: loop.area)
    rings = [[outline] for outline in outlines]
    lows = np.reshape([outline.flat.min(axis=0) for outline in outlines], (-1, 2))
    highs = np.reshape([outline.flat.max(axis=0) for outline in outlines], (-1, 2))
    for hole in (loop for loop in loops if loop.area < 0):
        boxes = (lows <= hole.flat.min(axis=0)) & (hole.flat.max(axis=0) <= highs)
        around = (k for k in np.flatnonzero(boxes.all(axis=1)) if _holds(outlines[k], hole))
        if (smallest := next(around, None)) is not None:
            rings[smallest].append(hole)
    return [cap for cap in map(_filled, rings) if len(cap.triangles)]


def _loops(positions: Floats, shells: Shells, plane: Floats) -> list[_Loop]:
    """Return the outlines along which a plane cuts some closed pieces.

    Each triangle that is cut gives a stretch, from an edge that falls through the plane to one that
    rises. That edge falls in the next triangle.
    """
    with np.errstate(all="ignore"):  # a vertex that no triangle uses may hold anything
        heights = positions @ plane[:3] + plane[3] + _SINK * shells.sizes
    # A piece that only touches the plane has a face of its own there.
    is_clear = (heights > 2 * _SINK * shells.sizes) & (shells.sizes > 0)
    is_split = np.isin(shells.samples, shells.samples[is_clear], kind="table")
    is_above = ((heights > 0) & is_split).take(shells.triangles)
    is_cut = (is_above[:, 0] != is_above[:, 1]) | (is_above[:, 0] != is_above[:, 2])
    starts, is_above = shells.triangles[is_cut], is_above[is_cut]
    ends, ends_above = starts[:, [1, 2, 0]], is_above[:, [1, 2, 0]]
    falls, rises = is_above & ~ends_above, ~is_above & ends_above
    top, bottom = starts[falls], ends[falls]
    following = np.empty(len(top), np.intp)
    following[np.lexsort((ends[rises], starts[rises]))] = np.lexsort((top, bottom))

    share = heights[top] / (heights[top] - heights[bottom])
    points = positions[top] + share[:, None] * (positions[bottom] - positions[top].astype(float))
    flat = points @ _axes_across(plane[:3])
    return [
        _Loop(points[cycle], flat[cycle], _area(flat[cycle]), int(shells.samples[top[cycle[0]]]))
        for cycle in _cycles(following.tolist())
    ]


def _cycles(following: list[int]) -> list[list[int]]:
    """Return the cycles of a permutation."""
    cycles, seen = [], set[int]()
    for first in range(len(following)):
        if first not in seen:
            cycle = [first]
            while following[cycle[-1]] != first:
                cycle.append(following[cycle[-1]])
            seen.update(cycle)
            cycles.append(cycle)
    return cycles


def _axes_across(normal: Floats) -> Floats:
    """Return, as columns, two unit axes that make a right-handed frame with a normal."""
    first = np.cross(np.eye(3)[np.abs(normal).argmin()], normal)
    first /= np.linalg.norm(first)
    return np.column_stack([first, np.cross(normal, first)])


def _area(polygon: Floats) -> float:
    """By the shoelace formula."""
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def _holds(outline: _Loop, hole: _Loop) -> bool:
    """A ray from a point inside a polygon crosses an odd number of its edges."""
    x, y = (outline.flat - hole.flat[0]).T
    next_x, next_y = np.roll(x, -1), np.roll(y, -1)
    is_to_the_right = (x * next_y - next_x * y > 0) == (next_y > y)
    crossings = np.count_nonzero(((y > 0) != (next_y > 0)) & is_to_the_right)
    return outline.area > -hole.area and bool(crossings % 2)


def _filled(rings: list[_Loop]) -> Cap:
    """The first ring is the outline, and the others are holes."""
    flat = np.concatenate([ring.flat for ring in rings])
    ring_ends = np.cumsum([len(ring.flat) for ring in rings], dtype=np.uint32)
    triangles = triangulate_float64(flat, ring_ends).reshape(-1, 3)  # all counter-clockwise
    return Cap(np.concatenate([ring.positions for ring in rings]), triangles, rings[0].sample)
