"""A context, with everything that is kept on it between frames."""

from collections.abc import Mapping

import moderngl

from renderer.gpu import raw
from renderer.gpu.context import is_software
from renderer.gpu.environments import GpuEnvironments
from renderer.gpu.health import pending_errors
from renderer.gpu.materials import GpuMaterials
from renderer.gpu.meshes import GpuMeshes
from renderer.gpu.program_cache import ProgramCache
from renderer.gpu.programs import BLOCKS
from renderer.gpu.targets import Rect, aim, color_of
from renderer.gpu.textures import Textures
from renderer.gpu.timer import PassTimer


class Gpu:
    """The context must be current whenever this is used.

    Without `multisampling`, anti-aliasing averages jittered frames, which gives the same picture on
    every driver.
    """

    def __init__(self, ctx: moderngl.Context, *, multisampling: bool = True) -> None:
        # Dropped objects wait for ctx.gc(), when their context is sure to be current.
        ctx.gc_mode = "context_gc"
        self.ctx = ctx
        self.name: str = ctx.info["GL_RENDERER"]
        self.is_software = is_software(ctx)
        # SwiftShader takes a sample's depth at the wrong place, so hidden faces show along every
        # outline.
        multisampling = multisampling and "SwiftShader" not in self.name
        self.max_samples: int = (
            min(ctx.max_samples, ctx.info["GL_MAX_COLOR_TEXTURE_SAMPLES"]) if multisampling else 0
        )
        # Pixels; more than rounding moves a corner by.
        self.snapping: float = 2 ** (1 - ctx.info["GL_SUBPIXEL_BITS"])
        # Which interpolates between the corners as they were.
        self.snaps_varyings = "llvmpipe" not in self.name
        # As on macOS; a wider line is then an error.
        is_forward_compatible = raw.integer(ctx, raw.CONTEXT_FLAGS) & 1
        self.widest_line: float = (
            1.0 if is_forward_compatible else ctx.info["GL_ALIASED_LINE_WIDTH_RANGE"][1]
        )
        # With gl_PrimitiveID, softpipe draws nothing, and SwiftShader gives every triangle the same
        # number.
        self.numbers_primitives = not ("softpipe" in self.name or "SwiftShader" in self.name)
        self.meshes = GpuMeshes(ctx)
        self.textures = Textures(ctx)
        self.materials = GpuMaterials(self.textures)
        self.timer = PassTimer(ctx)
        self.environments = GpuEnvironments(ctx)
        self.programs = ProgramCache(ctx, self.textures.white)
        # The least that GL allows.
        self.blocks = {name: ctx.buffer(reserve=16384, dynamic=True) for name in BLOCKS}
        self._in_blocks: dict[str, bytes] = {}
        self.query = ctx.query(any_samples=False, samples=True)
        self._blit = raw.blitter(ctx)
        pending_errors(ctx)  # moderngl asks every driver for limits that only some have

    def start_frame(self) -> None:
        """Free what the last frame dropped, and set the state that every pass relies on."""
        self.ctx.gc()
        self.programs.start_frame()
        self.textures.start_frame()
        self.timer.start_frame()
        self.ctx.enable_direct(raw.FRAMEBUFFER_SRGB)
        for name, binding in BLOCKS.items():
            self.blocks[name].bind_to_uniform_block(binding)

    def write_blocks(self, blocks: Mapping[str, bytes]) -> None:
        """Fill uniform blocks, by name."""
        for name, data in blocks.items():
            if self._in_blocks.get(name) != data:
                self.blocks[name].write(data)
                self._in_blocks[name] = data

    def blend(
        self,
        source: moderngl.Framebuffer,
        target: moderngl.Framebuffer,
        function: tuple[int, int],
        rect: Rect,
    ) -> None:
        """Combine the bottom left of two framebuffers, in `target`."""
        aim(target, (0, 0, rect.width, rect.height))
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = function
        self.programs.run_screen("copy", u_Source=color_of(source))

    def copy(
        self, source: moderngl.Framebuffer, part: Rect, target: moderngl.Framebuffer, place: Rect
    ) -> None:
        """Copy pixels, and stretch them if the rectangles differ in size."""
        target.use()
        self._blit(source, *part.corners, *place.corners)
        target.use()

    def release(self) -> None:
        """Free everything but the context."""
        ctx = self.ctx
        vars(self).clear()
        ctx.gc()
