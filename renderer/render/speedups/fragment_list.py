"""Translucency in one pass: a shader lists the fragments (Carpenter 1984), and NumPy sorts them.

Foliage has few translucent fragments, at the edges of its leaves, but they lie many layers deep.
"""

import numpy as np

from renderer.gpu import raw
from renderer.gpu.device import Gpu
from renderer.gpu.targets import color_of
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.translucency import DepthPeeling
from renderer.render.speedups.sorting import Fragments, blend_in_order

_NEEDS = {"GL_ARB_shader_image_load_store", "GL_ARB_shader_storage_buffer_object"}
_HEADER = 16  # bytes
# As write_list.glsl has it.
_FRAGMENT = np.dtype([("color", "f4", 4), ("depths", "f4", 2), ("x", "i4"), ("y", "i4")])
CAPACITY = 4_000_000  # fragments: llvmpipe's largest buffer
# Triangles; a few panes have many fragments and few layers, which peeling is quicker at.
LIST_FROM = 100
_DECAL_STEPS = 3  # as in start_layer.frag


class FragmentList:
    def __init__(self, gpu: Gpu) -> None:
        self._ctx = gpu.ctx
        self._works = "llvmpipe" in gpu.name and gpu.ctx.extensions >= _NEEDS
        self._buffer = gpu.ctx.buffer(reserve=_HEADER + _FRAGMENT.itemsize)

    def draw(self, peeling: DepthPeeling) -> bool:
        """Do all that peeling would, or return False and leave it to that."""
        if not self._works or sum(call.submesh.size for call in peeling.calls) < LIST_FROM:
            return False
        programs = peeling.frame.gpu.programs
        # The depth test comes before the shader, so that must not write a depth.
        is_plain = all(programs.traits_of(call.shaders).only_reflects for call in peeling.calls)
        if not is_plain or peeling.pass_.view.logarithmic:
            return False
        if (fragments := self._collect(peeling)) is None:
            return False
        box, target = peeling.box, peeling.targets.get("listed layers", "float")
        layers = np.zeros((box.width * box.height, 4), np.float32)
        blend_in_order(fragments, layers)
        color_of(target).write(layers, box)
        peeling.keep(target)
        return True

    def _collect(self, peeling: DepthPeeling) -> Fragments | None:
        """Return None if there are too many."""
        needed = min(peeling.box.width * peeling.box.height // 2, CAPACITY)  # a guess
        while needed <= CAPACITY:
            if self._buffer.size < _HEADER + needed * _FRAGMENT.itemsize:
                self._buffer.orphan(_HEADER + min(needed * 5 // 4, CAPACITY) * _FRAGMENT.itemsize)
            needed = self._list(peeling)
            if _HEADER + needed * _FRAGMENT.itemsize <= self._buffer.size:
                listed = np.empty(needed, _FRAGMENT)
                self._buffer.read_into(listed.view(np.uint8), listed.nbytes, _HEADER)
                pixels = (listed["y"] - peeling.box.y) * peeling.box.width + listed["x"]
                return Fragments(pixels, listed["depths"].copy(), listed["color"].copy())
        return None

    def _list(self, peeling: DepthPeeling) -> int:
        """Return the number of fragments, whether or not the buffer holds them all."""
        self._buffer.write(bytes(_HEADER))
        self._buffer.bind_to_storage_buffer()
        slope, steps = peeling.pass_.depth_offset
        pass_ = peeling.pass_._replace(output="list", depth_offset=(slope, steps - _DECAL_STEPS))
        target = peeling.opaque
        band, target.scissor = target.scissor, peeling.box
        try:
            with raw.depth_kept(target):
                peeling.frame.aim(target, peeling.rect)
                draw_meshes(peeling.frame, peeling.calls, pass_)
        finally:
            target.scissor = band
        self._ctx.finish()
        return int(np.frombuffer(self._buffer.read(4), np.uint32)[0])
