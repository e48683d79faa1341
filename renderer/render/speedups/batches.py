"""Handing triangles to the driver in batches, which keeps a software driver's threads busy.

llvmpipe sets triangles up in the calling thread, and its other threads fill them only after a flush.
Flushing every so many triangles lets the two overlap.
"""

from collections.abc import Iterator

from renderer.gpu import raw
from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawCall

BATCH = 32_000  # triangles


class Batches:
    def __init__(self, gpu: Gpu) -> None:
        self._flush = raw.function(gpu.ctx, "glFlush", None) if gpu.is_software else None
        self.waiting = 0  # triangles since the last flush

    def split(self, call: DrawCall) -> Iterator[DrawCall]:
        _, _, first, size = submesh = call.submesh
        if size <= BATCH or not self._flush:
            yield from self.whole(call)
            return
        for start in range(first, first + size, BATCH):
            part = submesh._replace(first=start, size=min(BATCH, first + size - start))
            yield from self.whole(call._replace(submesh=part))

    def whole(self, call: DrawCall) -> Iterator[DrawCall]:
        yield call
        self.waiting += call.submesh.size
        if self._flush and self.waiting >= BATCH:
            self._flush()
            self.waiting = 0
