"""Leaving out the triangles that face away, miss the picture or fall between its samples.

llvmpipe sets up every triangle that it is sent, in one thread. A fragment shader tests them far
faster, and on every core. The picture does not change.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import Pass
from renderer.scene.view import View

_SIDE_BITS = {"front": 1, "back": 2}
BATCH = 32_000  # triangles that are sent at once, so that their indices take little memory
_ROW = 4096  # texels
CAPACITY = _ROW * 16383  # triangles or vertices: llvmpipe's tallest texture, less a row


class Sieve:
    def __init__(self, gpu: Gpu, positions: NDArray[Any], triangles: NDArray[np.uint32]) -> None:
        ctx = gpu.ctx
        self._gpu = gpu
        self._triangles = triangles
        self._tables = (
            _table(ctx, triangles, "u4"),
            _table(ctx, positions.astype(np.float32, copy=False), "f4"),
        )
        self._verdicts = ctx.framebuffer([ctx.texture(self._tables[0].size, 1)])
        self.passed = np.arange(0)  # the triangles' numbers, in order
        self._sides = np.zeros(0, np.uint8)  # for each triangle, a bit for each side that may show
        # Refilled for each batch.
        self._indices = ctx.buffer(reserve=triangles[:BATCH].nbytes, dynamic=True)

    def sift(self, call: DrawCall, pass_: Pass) -> None:
        """Find the triangles of the whole mesh that may show in the current framebuffer."""
        ctx, target = self._gpu.ctx, self._gpu.ctx.fbo
        samples = raw.sample_positions(ctx, target.samples)
        left, bottom, width, height = target.scissor
        macros: dict[str, float] = {
            "SAMPLES": len(samples) // 2,
            "ROW": _ROW,
            "SLACK": self._gpu.snapping,
        }
        ctx.enable_only(0)
        self._verdicts.use()
        self._gpu.programs.run_screen(
            "sieve",
            tuple((f"RENDERER_{name}", value) for name, value in macros.items()),
            u_Triangles=self._tables[0],
            u_Positions=self._tables[1],
            u_ClipFromMesh=pass_.view.clip_from_world @ call.world_from_object,
            u_Viewport=target.viewport,
            u_Drawable=(left, bottom, left + width, bottom + height),
            u_Samples=samples,
            u_Front=-1 if call.mirrored else 1,
            u_BothSides="back" in call.sides,
        )
        target.use()
        self._sides = np.frombuffer(
            self._verdicts.read(components=1), np.uint8, len(self._triangles)
        )
        self.passed = np.flatnonzero(self._sides != 0)

    def calls(self, call: DrawCall, view: View) -> Iterator[DrawCall]:
        """Yield calls for those of a submesh's triangles that passed."""
        _, _, first, size = call.submesh
        start, stop = self.passed.searchsorted((first, first + size))
        return self._calls_for(call, self.passed[start:stop])

    def _calls_for(self, call: DrawCall, numbers: NDArray[np.intp]) -> Iterator[DrawCall]:
        for side in call.sides:
            own = numbers
            if len(call.sides) > 1:
                own = numbers.compress(self._sides.take(numbers) & _SIDE_BITS[side])
            for first in range(0, len(own), BATCH):
                batch = own[first : first + BATCH]
                self._indices.write(self._triangles.take(batch, axis=0))
                submesh = call.submesh._replace(first=0, size=len(batch))
                yield replace(call, submesh=submesh, sides=(side,), indices=self._indices)


def _table(ctx: moderngl.Context, rows: NDArray[Any], dtype: str) -> moderngl.Texture:
    """Return n x 3 numbers as a texture, whose last row is filled up with repeats."""
    whole = len(rows) // _ROW
    texture = ctx.texture((_ROW, whole + 1), 3, dtype=dtype)
    if whole:
        texture.write(rows[: whole * _ROW], (0, 0, _ROW, whole))
    texture.write(np.resize(rows[whole * _ROW :], (_ROW, 3)), (0, whole, _ROW, 1))
    return texture
