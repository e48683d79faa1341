"""A context, with everything that is kept on it between frames."""

import moderngl

from renderer.gpu.context import is_software
from renderer.gpu.feeder import Feeder
from renderer.gpu.library import Library
from renderer.gpu.programs import BLOCKS
from renderer.gpu.raw import FRAMEBUFFER_SRGB
from renderer.gpu.stage import Stages
from renderer.gpu.textures import Textures


class Gpu:
    """The context must be current whenever this is used.

    Without `multisampling`, anti-aliasing averages jittered frames, which gives the same picture on every
    driver. Without `shortcuts`, nothing is culled, merged or cropped; the picture must not change.
    """

    def __init__(self, ctx: moderngl.Context, *, multisampling: bool = True, shortcuts: bool = True) -> None:
        ctx.gc_mode = "context_gc"  # dropped objects wait for ctx.gc(), when their context is sure to be current
        self.ctx, self.shortcuts = ctx, shortcuts
        self.name: str = ctx.info["GL_RENDERER"]
        self.is_software = is_software(ctx)
        self.max_samples: int = min(ctx.max_samples, ctx.info["GL_MAX_COLOR_TEXTURE_SAMPLES"]) if multisampling else 0
        self.library = Library(ctx)
        anisotropy = ctx.max_anisotropy if multisampling and not self.is_software else 1  # see lib/filtering.glsl
        self.textures = Textures(ctx, anisotropy)
        self.feeder = Feeder(ctx, self.is_software and shortcuts)
        self.stages = Stages(ctx, merge=shortcuts)
        self.overlay_stages = Stages(ctx, merge=False, kept=1)
        self.blocks = {name: ctx.buffer(reserve=16384, dynamic=True) for name in BLOCKS}  # the least that GL allows
        self.query = ctx.query(any_samples=False, samples=True)

    def start_frame(self) -> None:
        """Free what the last frame dropped, and set the state that every pass relies on."""
        self.ctx.gc()
        self.library.start_frame()
        self.feeder.waiting = 0
        self.ctx.enable_direct(FRAMEBUFFER_SRGB)
        for name, binding in BLOCKS.items():
            self.blocks[name].bind_to_uniform_block(binding)

    def release(self) -> None:
        """Free everything but the context."""
        ctx = self.ctx
        vars(self).clear()
        ctx.gc()
