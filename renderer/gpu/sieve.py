"""Leaving out the triangles that would get no sample: those that face away, miss the picture or fall between pixels.

llvmpipe sets up every triangle that it is sent, in one thread. A fragment shader tests them far faster,
and on every core. The picture does not change.
"""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.feeder import PORTION, Feeder
from renderer.gpu.library import Library
from renderer.scene.placement import Array

_ROW = 4096  # texels
CAPACITY = _ROW * 16383  # triangles or vertices: llvmpipe's tallest texture, less a row


class Sieve:
    def __init__(self, ctx: moderngl.Context, positions: NDArray[Any], triangles: NDArray[np.uint32]) -> None:
        self._ctx, self._triangles = ctx, triangles
        self._tables = _table(ctx, triangles, "u4"), _table(ctx, positions.astype(np.float32, copy=False), "f4")
        self._verdicts = ctx.framebuffer([ctx.texture(self._tables[0].size, 1)])
        self._question: object = None
        self.passed = np.arange(0)  # the triangles' numbers, in order
        self.indices = ctx.buffer(reserve=triangles[:PORTION].nbytes, dynamic=True)  # refilled for each portion

    def sift(self, library: Library, clip_from_mesh: Array, front: int, peeled: moderngl.Texture | None) -> None:
        """Find the triangles that may show in the current framebuffer. `front` and `peeled` are as in sieve.frag."""
        ctx, target = self._ctx, self._ctx.fbo
        question = clip_from_mesh.tobytes(), front, peeled, target.viewport, target.scissor, target.samples
        if question == self._question:  # the mesh's next material
            return
        samples = raw.sample_positions(ctx, target.samples)
        left, bottom, width, height = target.scissor
        macros = {"SAMPLES": len(samples) // 2, "ROW": _ROW, "PEELING": peeled is not None}
        macros["SLACK"] = 2 ** (1 - ctx.info["GL_SUBPIXEL_BITS"])
        ctx.enable_only(0)
        self._verdicts.use()
        library.run_screen(
            "sieve",
            tuple((f"RENDERER_{name}", value) for name, value in macros.items()),
            u_Triangles=self._tables[0],
            u_Positions=self._tables[1],
            u_PeeledDepth=peeled,
            u_ClipFromMesh=clip_from_mesh,
            u_Viewport=target.viewport,
            u_Drawable=(left, bottom, left + width, bottom + height),
            u_Samples=samples,
            u_Front=front,
        )
        target.use()
        verdicts = np.frombuffer(self._verdicts.read(components=1), np.uint8, len(self._triangles))
        self.passed, self._question = np.flatnonzero(verdicts != 0), question

    def draw(self, vertices: moderngl.VertexArray, feeder: Feeder, numbers: NDArray[np.intp]) -> None:
        """Draw some triangles, through a vertex array that has `indices`."""
        for first, count in feeder.portions(0, len(numbers)):
            self.indices.write(self._triangles.take(numbers[first : first + count], axis=0))
            vertices.render(moderngl.TRIANGLES, 3 * count)

    def passed_among(self, first: int, count: int) -> NDArray[np.intp]:
        return self.passed[slice(*self.passed.searchsorted((first, first + count)))]


def _table(ctx: moderngl.Context, rows: NDArray[Any], dtype: str) -> moderngl.Texture:
    """Return n x 3 numbers as a texture, whose last row is filled up with repeats."""
    whole = len(rows) // _ROW
    texture = ctx.texture((_ROW, whole + 1), 3, dtype=dtype)
    if whole:
        texture.write(rows[: whole * _ROW], (0, 0, _ROW, whole))
    texture.write(np.resize(rows[whole * _ROW :], (_ROW, 3)), (0, whole, _ROW, 1))
    return texture
