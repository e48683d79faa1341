"""Translucent surfaces, peeled off in layers from the front in any order (Everitt 2001)."""

import contextlib

import moderngl

from renderer.gpu.targets import OVER, Rect, RenderTargets, clear, color_of
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.opaque import shaded_calls, surface_offset
from renderer.render.resolved import ResolvedFrame
from renderer.scene.view import View

_DRAFT_LAYERS = 3
_HALF_FLOAT_LAYERS = 16  # after so many, a faint layer could be lost in rounding


def draw_translucent(
    frame: ResolvedFrame,
    view: View,
    inputs: ShaderInputs,
    targets: RenderTargets,
    opaque: moderngl.Framebuffer,
    rect: Rect,
) -> None:
    """Lay every translucent surface that is in front of `opaque` over it."""
    calls = [call for call in shaded_calls(frame) if frame.is_translucent(call)]
    # The opaque pass has drawn all there is of a cut-out.
    calls = [call for call in calls if call.shaders.frag or not call.material.is_cut_out]
    if calls:
        pass_ = Pass("layer", view, inputs, surface_offset(frame))
        peeling = DepthPeeling(frame, pass_, calls, targets, opaque, rect)
        peel = frame.renderer.shortcuts.peel or peel_all
        peel(peeling)
        frame.gpu.blend(peeling.front, opaque, OVER, rect)


def peel_all(peeling: "DepthPeeling") -> None:
    """Peel until a layer finds nothing."""
    while peeling.wants_more:
        layer = peeling.next_target()
        if not peeling.peel(peeling.calls, peeling.front, layer, peeling.box, count=True):
            return
        peeling.keep(layer)


class DepthPeeling:
    """A layer has two textures: the colour of all the layers so far, and the depth of the last."""

    def __init__(
        self,
        frame: ResolvedFrame,
        pass_: Pass,
        calls: list[DrawCall],
        targets: RenderTargets,
        opaque: moderngl.Framebuffer,
        rect: Rect,
    ) -> None:
        self.frame = frame
        self.pass_ = pass_
        self.calls = calls
        self.targets = targets
        self.opaque = opaque
        self.rect = rect
        _, bottom, _, height = targets.band or (0, 0, 0, rect.height)
        # A band may overhang the picture.
        self.box = Rect(0, bottom, rect.width, min(height, rect.height - bottom))
        self.layers = -1
        self.keep(self.next_target())
        clear(self.front)

    @property
    def wants_more(self) -> bool:
        return not (self.frame.is_draft and self.layers >= _DRAFT_LAYERS)

    def next_target(self) -> moderngl.Framebuffer:
        format_ = "half" if self.layers < _HALF_FLOAT_LAYERS else "float"
        return self.targets.get(
            f"{format_} layer {self.layers % 2}", format_, "one float", depth=True
        )

    def keep(self, layer: moderngl.Framebuffer) -> None:
        self.front, self.layers = layer, self.layers + 1

    def peel(
        self,
        calls: list[DrawCall],
        before: moderngl.Framebuffer,
        layer: moderngl.Framebuffer,
        box: Rect,
        *,
        under: moderngl.Framebuffer | None = None,
        count: bool = False,
    ) -> int:
        """Draw the nearest surfaces behind `before` into a box of `layer`.

        They are laid under the layers so far, or else `under` some other colours. With `count`,
        return the number of fragments.
        """
        frame, gpu = self.frame, self.frame.gpu
        layer.scissor = box
        frame.aim(layer, self.rect)
        gpu.ctx.enable_only(moderngl.DEPTH_TEST)
        gpu.ctx.polygon_offset, gpu.ctx.depth_func = (0, 0), "1"  # always
        depths = color_of(before, 1)
        gpu.programs.run_screen(
            "start_layer",
            u_Peeled=color_of(self.front),
            u_PeeledDepth=depths,
            u_OpaqueDepth=self.opaque.depth_attachment,
        )
        gpu.ctx.depth_func = "<"
        peeled = ShaderInputs(
            {"renderer_Peeled": color_of(under or self.front), "renderer_PeeledDepth": depths}
        )
        with gpu.query if count else contextlib.nullcontext():
            draw_meshes(frame, calls, self.pass_._replace(inputs=self.pass_.inputs | peeled))
        return gpu.query.samples if count else 0
