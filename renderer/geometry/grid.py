"""A hashed grid that tells which triangles of one piece of a mesh lie near one another."""

import numpy as np

from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import ranges, run_starts
from renderer.geometry.vectors import Floats, Indices, gather

# To hash x, y, z and the piece (Teschner et al. 2003).
_PRIMES = 73856093, 19349663, 83492791, 49979687


class Grid:
    """Each piece has cells that suit its triangles.

    Two cells may share a number, which only adds neighbours.
    """

    def __init__(self, points: Floats, triangles: Indices, pieces: Indices, width: float) -> None:
        """`width` scales the cells."""
        self.points, self.triangles, self._pieces = points, triangles, pieces
        # Cell numbers; a large mesh has wide cells.
        self.size = min(8 << len(triangles).bit_length(), 1 << 22)
        self._low, self._high = np.empty((2, 3, len(triangles)), points.dtype)
        cubes = np.concatenate(in_chunks(self._measure, len(triangles)))
        # By the mean of the cubes, so that even a few huge triangles lie in no more cells than
        # there are triangles.
        widths = np.cbrt(np.bincount(pieces, cubes) / np.maximum(np.bincount(pieces), 1))
        self._widths = np.where(widths, widths, 1) * width * max(1, len(triangles) ** 0.25 / 10)

    def _measure(self, rows: slice) -> Floats:
        corners = gather(self.points, self.triangles[rows].T)
        self._low[:, rows], self._high[:, rows] = corners.min(axis=1), corners.max(axis=1)
        longest: Floats = (self._high[:, rows] - self._low[:, rows]).max(axis=0).astype(np.float64)
        return np.asarray(longest * longest * longest)

    def cells(self, rows: slice, axes: int) -> tuple[Indices, Indices]:
        """Return a triangle, counted within `rows`, and a cell, for each cell that a box meets."""
        return self._touched(self._low[:axes, rows], self._high[:axes, rows], self._pieces[rows])

    def _touched(self, low: Floats, high: Floats, pieces: Indices) -> tuple[Indices, Indices]:
        widths = self._widths.take(pieces)
        firsts, lasts = (np.floor(corner / widths).astype(np.int64) for corner in (low, high))
        numbers, cells = np.arange(len(pieces)), pieces.astype(np.int64) * _PRIMES[3]
        for first, last, prime in zip(firsts, lasts, _PRIMES, strict=False):
            counts = (last - first + 1).take(numbers)
            cells = ranges(cells + first.take(numbers) * prime, counts, prime)
            numbers = numbers.repeat(counts)
        return numbers, cells & self.size - 1

    def overlapping(self, ones: Indices, others: Indices) -> tuple[Indices, Indices]:
        """Return, once each, the pairs of triangles that are of one piece and whose boxes meet."""
        pairs = np.stack([ones, others]).compress(ones < others, axis=1)
        for low, high in zip(self._low, self._high, strict=True):
            pairs = pairs.compress((low.take(pairs) <= high.take(pairs[::-1])).all(axis=0), axis=1)
        pairs = pairs.compress(np.equal(*self._pieces.take(pairs)), axis=1)
        return np.divmod(distinct(pairs[0].astype(np.int64) << 32 | pairs[1]), 1 << 32)

    def in_columns(
        self, vertices: Indices, owners: Indices, most: int
    ) -> tuple[Indices, Indices] | None:
        """Pair some vertices, each of an owning triangle, with the triangles over and under it."""
        places, pieces = gather(self.points, vertices)[:2], self._pieces[owners]
        _, columns = self._touched(places, places, pieces)
        is_wanted = np.zeros(self.size, bool)
        is_wanted[columns] = True

        def select(rows: slice) -> Indices:
            numbers, cells = self.cells(rows, axes=2)
            return np.stack([numbers + rows.start, cells]).compress(is_wanted.take(cells), axis=1)

        numbers, cells = np.hstack(in_chunks(select, len(self.triangles)))
        if (pairs := matches(columns, cells, most)) is None:
            return None
        asked, found = np.divmod(distinct(pairs[0] << 32 | numbers[pairs[1]]), 1 << 32)
        is_own = pieces[asked] == self._pieces[found]
        return asked[is_own], found[is_own]


def distinct(numbers: Indices) -> Indices:
    """Do as np.unique does, which takes longer to import np.ma than a small mesh takes to test."""
    numbers = np.sort(numbers)
    return numbers.compress(run_starts(numbers))


def matches(ones: Indices, others: Indices, most: int) -> Indices | None:
    """Return 2 x n places at which two arrays hold the same number, or None if n is over `most`."""
    order = np.argsort(others)
    firsts, ends = (others[order].searchsorted(ones, side) for side in ("left", "right"))
    counts = ends - firsts
    if counts.sum() > most:
        return None
    return np.stack([np.arange(len(ones)).repeat(counts), order.take(ranges(firsts, counts))])
