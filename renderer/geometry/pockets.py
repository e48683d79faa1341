"""Finding any pocket where a closed surface has passed through itself and turned inside out.

The winding number of a point is how often the surface wraps round it: 1 inside, 0 outside, and less
in a pocket. Every pocket has a lowest point, where the normals of its walls have straight up among
them. That point is either on two triangles that cross, or at the bottom of a pit. So only the few
places that face up need a close look.
"""

import numpy as np

from renderer.geometry.chunks import in_chunks
from renderer.geometry.crossings import any_cross, winding_numbers
from renderer.geometry.grid import Grid, distinct, matches
from renderer.geometry.topology import components
from renderer.geometry.vectors import Floats, Indices, cross, gather, spokes

# Of triangles to test, and more for each one in the mesh. Past that, proof does not pay.
_PAIRS, _PAIRS_PER_TRIANGLE = 200_000, 8
# A sculpt has fine detail on a coarse base, and cells that suit the base hold too many pairs.
_CELL_WIDTHS = 1, 0.5
# A turn that lines up with no axis, so that no face is level and no ray runs through an edge.
TURN = np.array([[0.8018, 0.2673, 0.5345], [-0.5835, 0.5437, 0.6033], [-0.1294, -0.7956, 0.5919]])


def may_have_pocket(positions: Floats, triangles: Indices, pieces: Indices) -> bool:
    """Say whether some closed piece may wind less than 0 times round a point.

    `pieces` labels each triangle.
    """
    points = _turned(positions, triangles)
    budget = _PAIRS + _PAIRS_PER_TRIANGLE * len(triangles)
    for width in _CELL_WIDTHS:
        grid = Grid(points, triangles, pieces, width)
        numbers, cells = _in_cells_that_face_up(grid)
        if (pairs := matches(cells, cells, budget)) is not None:
            break
    else:
        return True
    if any_cross(points, triangles, *grid.overlapping(*numbers.take(pairs))):
        return True
    if (pits := _pits(points, triangles, distinct(numbers))) is None:
        return True
    if not len(pits):
        return False
    bottoms = _lowest_first(points, triangles[pits])[:, 0]
    if (above_or_below := grid.in_columns(bottoms, pits, budget)) is None:
        return True
    # Under a dent is the inside of the solid. Under a pocket is not.
    return bool((winding_numbers(points, triangles, bottoms, *above_or_below) < 1).any())


def _turned(positions: Floats, triangles: Indices) -> Floats:
    """Round to float32, as drawing does.

    The products of such numbers are then all but exact in float64.
    """
    points = np.empty(positions.shape, np.float32)

    @np.errstate(all="ignore")  # a vertex that no face uses may hold anything
    def turn(rows: slice) -> None:
        offsets = np.subtract(positions[rows], positions[triangles[0, 0]], dtype=np.float64)
        points[rows] = offsets @ TURN.T

    in_chunks(turn, len(points))
    return points


def _in_cells_that_face_up(grid: Grid) -> tuple[Indices, Indices]:
    """Return triangles and their cells, for cells whose normals lean each way, and also up."""
    leanings = np.zeros((5, grid.size), bool)

    def mark(rows: slice) -> Indices:
        sides = spokes(grid.points, grid.triangles[rows])
        x, y, z = cross(sides[:, 0], sides[:, 1])
        numbers, cells = grid.cells(rows, axes=3)
        for marks, leans in zip(leanings, (x >= 0, x <= 0, y >= 0, y <= 0, z > 0), strict=True):
            marks[cells.compress(leans.take(numbers))] = True
        return np.array([numbers + rows.start, cells], np.int32)

    chunks = in_chunks(mark, len(grid.triangles))
    faces_up = leanings.all(axis=0)
    kept = [pairs.compress(faces_up.take(pairs[1]), axis=1) for pairs in chunks]
    numbers, cells = np.hstack(kept)
    return numbers, cells


def _pits(points: Floats, triangles: Indices, numbers: Indices) -> Indices | None:
    """Return a triangle of each pit among some triangles.

    A pit is a ring of them that rises from one vertex, and faces inwards. Return None if a ring
    shares its vertex with other triangles, since it then has no one "under".
    """
    tips, *rim = _lowest_first(points, triangles[numbers]).T.astype(np.int64)
    edges, ends = np.unique(tips << 32 | np.array(rim), return_inverse=True)
    ends = ends.reshape(2, -1)
    fan_of_edge = components(len(edges), *ends)
    fans, firsts, fan_of, sizes = np.unique(
        fan_of_edge[ends[0]], return_index=True, return_inverse=True, return_counts=True
    )
    edge_counts = np.bincount(fan_of_edge)[fans]
    is_ring = sizes >= edge_counts
    valences = np.bincount(triangles[numbers].ravel())[tips[firsts]]
    if (is_ring & ((sizes != edge_counts) | (sizes != valences))).any():
        return None
    # The area of a level slice through a ring is positive if its triangles face inwards.
    bottoms = gather(points, tips)[:, None]
    rising = np.subtract(gather(points, np.array(rim)), bottoms, dtype=np.float64)
    x, y = rising[:2] / np.maximum(rising[2], 1e-100)
    areas = np.bincount(fan_of, x[0] * y[1] - x[1] * y[0])
    pits: Indices = numbers[firsts[is_ring & (areas >= 0)]]
    return pits


def _lowest_first(points: Floats, triangles: Indices) -> Indices:
    """Return the triangles, wound as before.

    Of two corners at one height, the lower number is the lower.
    """
    first = np.lexsort((triangles, points[triangles, 2]))[:, :1]
    return np.take_along_axis(triangles, (first + np.arange(3)) % 3, axis=1)
