"""Handing triangles to the driver in portions, which keeps a software driver's threads busy.

llvmpipe sets triangles up in the calling thread, and its other threads fill them only after a flush.
Flushing every so many triangles lets the two overlap.
"""

from collections.abc import Iterator

import moderngl

from renderer.gpu import raw

PORTION = 32_000  # triangles


class Feeder:
    def __init__(self, ctx: moderngl.Context, active: bool) -> None:
        self._flush = raw.function(ctx, "glFlush", None) if active else None
        self.waiting = 0  # triangles since the last flush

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
