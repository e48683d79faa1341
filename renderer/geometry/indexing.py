"""Making vertices distinct where they must differ, and one where they coincide."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import CHUNK_ROWS, in_chunks
from renderer.geometry.vectors import Floats, Indices

# 2^64 over the golden ratio: multiplying by it spreads bits upwards.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class VertexSplit(NamedTuple):
    corners: NDArray[np.uint32]  # the vertex of each corner
    keys: NDArray[Any]  # for each vertex, the key that its corners share; 0 if it has no corners
    copied: Indices  # for each added vertex, the one that it is a copy of


def split_vertices(corners: Indices, keys: NDArray[Any], count: int) -> VertexSplit:
    """Give each distinct pair of vertex and key a vertex of its own.

    The `count` vertices keep their numbers, and copies follow them. Most vertices have one key or a
    few, so instead of sorting, every corner writes its key on its vertex and the losers try again.
    """
    table = np.zeros(count, keys.dtype)
    result = corners.astype(np.uint32)

    def losers(vertices: Indices, wanted: NDArray[Any]) -> NDArray[np.bool_]:
        table[vertices] = wanted

        def differ(rows: slice) -> NDArray[np.bool_]:
            return np.asarray(table.take(vertices[rows]) != wanted[rows])

        return np.concatenate(in_chunks(differ, len(vertices), 1 << 17))

    waiting = np.flatnonzero(losers(corners, keys)) if len(corners) else np.empty(0, np.intp)
    all_keys, copied = [table.copy()], [np.empty(0, np.intp)]
    total = count
    while len(waiting):
        vertices, wanted = corners.take(waiting).astype(np.intp), keys.take(waiting)
        present = np.zeros(count, bool)
        present[vertices] = True
        owners = np.flatnonzero(present)
        if len(waiting) > 8 * len(owners) or len(waiting) < count // 64:
            # Hubs would take a round for each spoke, and a few stragglers do not repay a round's
            # tables.
            order = np.lexsort((wanted, vertices))
            vertices, wanted = vertices[order], wanted[order]
            fresh = run_starts(vertices) | run_starts(wanted)
            result[waiting[order]] = total - 1 + np.cumsum(fresh)
            all_keys.append(wanted[fresh])
            copied.append(vertices[fresh])
            break
        lost = losers(vertices, wanted)
        result[waiting] = (total - 1 + np.cumsum(present)).take(vertices)
        all_keys.append(table[owners])
        copied.append(owners)
        total += len(owners)
        waiting = waiting[lost]
    return VertexSplit(result, np.concatenate(all_keys), np.concatenate(copied))


def with_copies(values: NDArray[Any], copied: Indices) -> NDArray[Any]:
    """Return a per-vertex array extended to the vertices that a split added."""
    return np.concatenate([values, values.take(copied, axis=0)]) if len(copied) else values


def weld(rows: Floats) -> Indices:
    """Return, for each row, the number of the first row that equals it."""
    first = np.arange(len(rows), dtype=np.uint32)
    hashes: Indices = np.zeros(len(rows), np.uint64)

    def hash_rows(piece: slice) -> None:
        for column in rows[piece].T:
            # -0 + 0 is 0.
            hashes[piece] = scrambled(hashes[piece] ^ (column + 0).view(f"u{rows.itemsize}"))

    in_chunks(hash_rows, len(rows))
    hashes >>= np.uint64(32)
    order, hashes = sort_with_order(hashes)
    starts = run_starts(hashes)
    while not starts.all():
        # Each row is held against the first with its hash. The few that only share the hash go
        # round again.
        later = np.flatnonzero(~starts)
        leader = order[starts].take(np.cumsum(starts).take(later) - 1)
        order, hashes = order.take(later), hashes.take(later)
        differ = np.zeros(len(later), bool)
        for column in (rows.take(order, axis=0) != rows.take(leader, axis=0)).T:
            differ |= column
        first[order] = np.where(differ, order, leader)
        order, hashes = order[differ], hashes[differ]
        starts = run_starts(hashes)
    return first


def distinct_rows(rows: Floats) -> tuple[Floats, Indices]:
    """Return the distinct rows, in order of first appearance, and each row's number among them."""
    rows = np.ascontiguousarray(rows)
    numbers = np.empty(len(rows), np.uint32)
    if len(rows) <= CHUNK_ROWS:
        return _only_firsts(rows, weld(rows))

    # Most repeats lie close together, as the corners of neighbouring triangles do. Those go first,
    # cheaply.
    def thin(piece: slice) -> tuple[slice, Floats]:
        thinned, numbers[piece] = _only_firsts(rows[piece], _weld_most(rows[piece]))
        return piece, thinned

    pieces = in_chunks(thin, len(rows))
    left = np.concatenate([thinned for _, thinned in pieces])
    distinct, renumbered = _only_firsts(left, weld(left))
    for piece, thinned in pieces:
        numbers[piece] = renumbered.take(numbers[piece])
        renumbered = renumbered[len(thinned) :]
    return distinct, numbers


def _weld_most(rows: Floats) -> Indices:
    """Do as `weld` does, in one pass over a small hash table.

    A row that collides with another stays itself.
    """
    columns = np.ascontiguousarray(rows.T).view(f"u{rows.itemsize}")
    own = np.arange(len(rows))
    hashes = np.zeros(len(rows), np.uint64)
    for column in columns:
        hashes = (hashes ^ column) * _GOLDEN
    slots = (hashes >> np.uint64(48)).view(np.int64)
    table = np.empty(1 << 16, np.intp)
    table[slots[::-1].copy()] = own[::-1].copy()  # so that the first is written last
    first = table.take(slots)
    return np.where((columns.take(first, axis=1) == columns).all(axis=0), first, own)


def _only_firsts(rows: Floats, first: Indices) -> tuple[Floats, Indices]:
    kept = np.flatnonzero(first == np.arange(len(first), dtype=first.dtype))
    numbers = np.empty(len(rows), np.uint32)
    numbers[kept] = np.arange(len(kept), dtype=np.uint32)
    return rows.take(kept, axis=0), numbers.take(first)


def weld_positions(positions: Floats) -> Indices:
    """Do as `weld` does, but take for 0 the 1e-16 that CAD programs leave in its place."""
    typical = np.abs(positions[:: len(positions) // 256 + 1]).max(axis=1, initial=0)
    shift = np.sort(typical)[len(typical) // 2] / 1024 if len(typical) else 0
    return weld(positions + shift if np.isfinite(shift) else positions)


def scrambled(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return a hash of each value."""
    mixed = values * _GOLDEN
    mixed ^= mixed >> np.uint64(29)
    mixed *= _GOLDEN
    mixed ^= mixed >> np.uint64(32)
    return mixed


def sort_with_order(keys: Indices) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Return the stable order of 32-bit keys, and the keys in that order.

    Sorting each key with its number is several times quicker than argsort.
    """
    packed = np.empty((len(keys), 2), "<u4")
    packed[:, 0], packed[:, 1] = np.arange(len(keys), dtype=np.uint32), keys
    packed.view("<u8").ravel().sort()
    return packed[:, 0], packed[:, 1]


def run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark each value that differs from the one before it."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def runs(values: NDArray[Any], length: int) -> NDArray[np.void]:
    """Return a view whose item n is `length` rows from row n on.

    NumPy copies such items faster than it does rows.
    """
    row = values.itemsize * math.prod(values.shape[1:])
    return np.ndarray(max(len(values) - length + 1, 0), f"V{length * row}", values, strides=row)


def ranges(starts: Indices, lengths: Indices, step: int = 1) -> Indices:
    """Return, joined, `length` numbers from each start."""
    indices: Indices = np.repeat(starts - step * (np.cumsum(lengths) - lengths), lengths)
    indices += np.arange(0, step * len(indices), step)
    return indices
