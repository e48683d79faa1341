"""The passes in which a shader can be watched, each set up to be drawn again just as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import moderngl

from renderer.glsl.screens import ScreenPass
from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import Request, draw_tile, light_frame
from renderer.render.inspect.picking import shaded_calls_of
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.buffers import size_of
from renderer.render.passes.post import as_post_sees_it, draw_post, join_tiles
from renderer.render.passes.screen import as_canvas_sees_it, call_of, view_for
from renderer.render.resolved import ResolvedFrame
from renderer.render.tiles import tiles
from renderer.scene.view import View

SURFACES = "surfaces"


class PreparedPass(NamedTuple):
    frame: ResolvedFrame  # with the textures that the pass reads
    view: View
    inputs: ShaderInputs
    size: tuple[int, int]

    def draw(
        self,
        calls: Sequence[DrawCall],
        target: moderngl.Framebuffer,
        part: Rect,
        wanted: tuple[int, int],
        at: int = 0,
    ) -> None:
        """Draw part of the pass for passes/write_watch.glsl, `at` pixels from a target's left."""
        target.viewport = at - part.x, -part.y, *self.size
        target.scissor = at, 0, part.width, part.height
        target.use()
        own = {
            "renderer_Tile": (part.x - at, part.y),
            "renderer_Wanted": wanted,
            "u_Resolution": self.size,
        }
        draw_meshes(self.frame, calls, Pass("watch", self.view, self.inputs | ShaderInputs(own)))


class Subject(NamedTuple):
    calls: Sequence[DrawCall]
    set_up: Callable[[], PreparedPass]


def subjects_of(frame: ResolvedFrame, targets: RenderTargets) -> dict[str, Subject]:
    """Return them by name: the surfaces, the canvas, then post-processing and the buffers."""
    screens, subjects = frame.screens, {}

    def add(name: str, screen: ScreenPass, with_textures: Callable[[], ResolvedFrame]) -> None:
        def set_up() -> PreparedPass:
            view = view_for(frame, screen)
            return PreparedPass(with_textures(), view, frame.light_inputs, size_of(screen, frame))

        subjects[name] = Subject([call_of(frame, screen)], set_up)

    def set_up_surfaces() -> PreparedPass:
        lit = light_frame(targets, frame)
        return PreparedPass(lit.frame, frame.view, lit.inputs, frame.size)

    if frame.calls:
        subjects[SURFACES] = Subject(shaded_calls_of(frame, targets), set_up_surfaces)
    if screens.canvas:
        add("canvas", screens.canvas, partial(as_canvas_sees_it, frame))
    for number, screen in enumerate(screens.post):
        add(f"post {number + 1}", screen, partial(_before_post, frame, targets, number))
    names = [screen.name for screen in screens.buffers]
    for number, screen in enumerate(screens.buffers):
        add(f"buffer {screen.name}", screen, partial(_before_buffers, frame, names[number:]))
    return subjects


def _before_post(frame: ResolvedFrame, targets: RenderTargets, number: int) -> ResolvedFrame:
    """Return the frame as one shader of its chain sees it."""
    chain = frame.screens.post
    request = Request(linear=frame.traits(chain[0].shaders).linear)
    parts = (draw_tile(frame, targets, tile, request) for tile in tiles(frame))
    whole = join_tiles(frame, targets, parts, request.linear)
    wants_linear = frame.traits(chain[number].shaders).linear
    picture = draw_post(frame, targets, whole.target, chain[:number], wants_linear)
    return as_post_sees_it(frame, targets, picture)


def _before_buffers(frame: ResolvedFrame, names: list[str]) -> ResolvedFrame:
    earlier = {name: frame.last_textures[name] for name in names}
    return replace(frame, textures={**frame.textures, **earlier})
