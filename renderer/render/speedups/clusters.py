"""Skipping the hidden parts of a large mesh, where every triangle costs CPU time.

The picture does not change.
"""

from collections.abc import Iterator

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.geometry.clusters import cluster
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, read
from renderer.render.draw_list import DrawCall
from renderer.render.speedups.sieve import Sieve
from renderer.scene.placement import Array
from renderer.scene.view import View

BLOCK = 4  # pixels a side, in the coarse depth map


class ClusterSieve(Sieve):
    """A sieve for a mesh that cannot be culled, because it has holes or is wound at random.

    The clusters that were visible last time are drawn first. Every cluster is then tested against
    the depths that they left, and any other that may show is drawn too.
    """

    def __init__(self, gpu: Gpu, call: DrawCall, layout: str) -> None:
        _, _, first, size = call.submesh
        positions = call.mesh.vertex_positions(layout)
        triangles = call.mesh.indices("triangles", layout)[first : first + size]
        order, self._starts, centers, self._radii = cluster(positions, triangles)
        super().__init__(gpu, positions, triangles.take(order, axis=0))
        self._centers = np.vstack([centers, np.ones(len(self._radii))])
        self.visible = np.ones(len(self._radii), bool)
        self._coarse: moderngl.Framebuffer | None = None

    def calls(self, call: DrawCall, view: View) -> Iterator[DrawCall]:
        """Yield calls for the triangles that passed, less the clusters that are hidden."""
        clip_from_mesh = view.clip_from_world @ call.world_from_object
        drawn = self.visible
        sizes = np.diff(self.passed.searchsorted(self._starts))
        yield from self._calls_for(call, self.passed[drawn.repeat(sizes)])
        x, y, width, height = self._gpu.ctx.viewport
        depths = self._farthest()
        # Rows of this give a block's column and row, the depth buffer's value, and w.
        window_from_clip = np.diag([width / 2 / BLOCK, height / 2 / BLOCK, 0.5, 1])
        window_from_clip[:3, 3] = (x + width / 2) / BLOCK, (y + height / 2) / BLOCK, 0.5
        self.visible = _may_show(
            self._centers, self._radii, clip_from_mesh, window_from_clip, depths
        )
        yield from self._calls_for(call, self.passed[(self.visible & ~drawn).repeat(sizes)])

    def _farthest(self) -> NDArray[np.float32]:
        target = self._gpu.ctx.fbo
        size = -(-target.width // BLOCK), -(-target.height // BLOCK)
        if self._coarse is None or self._coarse.size != size:
            self._coarse = self._gpu.ctx.framebuffer([self._gpu.ctx.texture(size, 1, dtype="f4")])
        self._gpu.ctx.enable_only(0)
        self._coarse.use()
        macros = ("RENDERER_SAMPLES", max(target.samples, 1)), ("RENDERER_BLOCK", BLOCK)
        self._gpu.programs.run_screen("farthest", macros, u_Depth=target.depth_attachment)
        target.use()
        return read(self._coarse, Rect(0, 0, *size), channels=1)[:, :, 0]


def _may_show(
    centers: Array,
    radii: Array,
    clip_from_mesh: Array,
    window_from_clip: Array,
    depths: NDArray[np.float32],
) -> NDArray[np.bool]:
    """Test spheres against a coarse depth map. Any doubt counts as visible."""
    clip = clip_from_mesh @ centers
    reach = np.linalg.norm(clip_from_mesh[:, :3], axis=1)[:, None] * radii
    low, high = clip - reach, clip + reach
    crosses_eye = low[3] <= 0
    near_w = np.where(crosses_eye, 1, low[3])
    scale, shift = window_from_clip.diagonal()[:3, None], window_from_clip[:3, 3:]
    first = np.minimum(low[:2] / near_w, low[:2] / high[3]) * scale[:2] + shift[:2]
    last = np.maximum(high[:2] / near_w, high[:2] / high[3]) * scale[:2] + shift[:2]
    nearest = low[2] / near_w * scale[2] + shift[2]

    size = np.array(depths.shape[::-1])[:, None]
    on_screen = ((last >= 0) & (first < size)).all(axis=0)
    first, last = (np.clip(corner, 0, size - 1).astype(np.intp) for corner in (first, last))
    # Four squares with a side of 2^level cover each rectangle.
    level = np.log2((last - first).max(axis=0) + 1).astype(np.intp)
    tables = _window_maxima(depths, int(level.max()))
    x0, y0 = first
    x1, y1 = np.maximum(last + 1 - (1 << level), first)
    farthest = np.max([tables[level, y, x] for x in (x0, x1) for y in (y0, y1)], axis=0)
    is_in_front = nearest <= farthest + 1e-6
    return np.asarray(np.where(crosses_eye, high[3] > 0, on_screen & is_in_front))


def _window_maxima(values: NDArray[np.float32], levels: int) -> NDArray[np.float32]:
    """Return tables whose [k, y, x] is the maximum over the square of side 2^k from (x, y)."""
    tables = np.repeat(values[None], levels + 1, axis=0)
    for level in range(levels):
        step, table = 1 << level, tables[level + 1]
        table[:] = tables[level]
        np.maximum(table[:-step], tables[level, step:], out=table[:-step])
        table[:, :-step] = np.maximum(table[:, :-step], table[:, step:])
    return tables
