"""Handing triangles to the driver in portions, which keeps a software driver's threads busy.

llvmpipe sets triangles up in the calling thread, and its other threads fill them only after a flush.
Flushing every so many triangles lets the two overlap.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw

PORTION = 32_000  # triangles
_UNSIGNED_INT = 0x1405


class Feeder:
    def __init__(self, ctx: moderngl.Context, active: bool) -> None:
        self._flush = raw.function(ctx, "glFlush", None) if active else None
        number, pointer = ctypes.c_uint, ctypes.c_void_p
        self._draw_many = raw.function(ctx, "glMultiDrawElements", None, number, pointer, number, pointer, number)
        self.waiting = 0  # triangles since the last flush

    def draw_chosen(self, vertices: moderngl.VertexArray, starts: NDArray[Any], chosen: NDArray[np.bool]) -> None:
        """Draw some groups of triangles, given where each starts and where the last one ends."""
        edges = starts[np.flatnonzero(np.diff(chosen, prepend=False, append=False))] * 3
        counts, offsets = (edges[1::2] - edges[::2]).astype(np.int32), (edges[::2] * 4).astype(np.uintp)
        ends = np.cumsum(counts) // 3
        vertices.render(moderngl.TRIANGLES, 0)  # binds it, and its program
        for first, count in self.portions(0, int(counts.sum(dtype=int)) // 3):
            start, stop = np.searchsorted(ends, (first, first + count), "right").tolist()
            if stop > start:
                own_counts, own_offsets = counts[start:].ctypes.data, offsets[start:].ctypes.data
                self._draw_many(moderngl.TRIANGLES, own_counts, _UNSIGNED_INT, own_offsets, stop - start)

    def portions(self, first: int, count: int, whole: bool = False) -> Iterator[tuple[int, int]]:
        """Yield the start and length of each piece to draw. A shader that may count primitives needs them `whole`."""
        step = count if whole or not self._flush else PORTION
        for start in range(first, first + count, step):
            size = min(step, first + count - start)
            yield start, size
            self.waiting += size
            if self._flush and self.waiting >= PORTION:
                self._flush()
                self.waiting = 0
