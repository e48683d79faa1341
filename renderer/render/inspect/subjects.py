"""The passes in which a user's shader can be watched, each set up to be drawn again just as
it was.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import moderngl

from renderer.glsl.screens import ScreenPass
from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import draw_lighting
from renderer.render.output.finish import gather
from renderer.render.output.tiles import tiles
from renderer.render.passes.buffers import size_of
from renderer.render.passes.lights import upload_lights
from renderer.render.passes.post import draw_post, reading, with_surfaces
from renderer.render.passes.screen import call_of, screens_of, traits_in, view_for
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.view import View

SURFACES = "surfaces"


class Setup(NamedTuple):
    frame: FrameState  # with the textures that the pass reads
    view: View
    inputs: ShaderInputs
    size: tuple[int, int]

    def draw(
        self,
        calls: list[DrawCall],
        target: moderngl.Framebuffer,
        part: Rect,
        wanted: tuple[int, int],
        at: int = 0,
    ) -> None:
        """Draw part of the pass, `at` pixels from the left of a target, for
        passes/write_watch.glsl.
        """
        target.viewport = at - part.x, -part.y, *self.size
        target.scissor = at, 0, part.width, part.height
        target.use()
        own = {
            "renderer_Tile": (part.x - at, part.y),
            "renderer_Wanted": wanted,
            "u_Resolution": self.size,
        }
        try:
            draw_meshes(
                self.frame, calls, Pass("watch", self.view, self.inputs | ShaderInputs(own))
            )
        finally:  # or moderngl would confine the next clear to it, whichever framebuffer that is of
            target.scissor = None  # type: ignore[assignment]


class Subject(NamedTuple):
    calls: list[DrawCall]
    set_up: Callable[[], Setup]


def subjects_of(frame: FrameState, targets: RenderTargets) -> dict[str, Subject]:
    """Return them by name: the surfaces, the canvas, then post-processing and the buffers."""
    screens, subjects = screens_of(frame), {}

    def add(name: str, screen: ScreenPass, with_textures: Callable[[], FrameState]) -> None:
        def set_up() -> Setup:
            return Setup(
                with_textures(),
                view_for(frame, screen),
                upload_lights(frame),
                size_of(screen, frame),
            )

        subjects[name] = Subject([call_of(frame, screen)], set_up)

    if calls := frame.draw_list.calls:
        subjects[SURFACES] = Subject(
            calls, lambda: Setup(frame, frame.view, draw_lighting(frame, targets), frame.size)
        )
    if screens.canvas:
        add("canvas", screens.canvas, lambda: frame)
    for number, screen in enumerate(screens.post):
        add(
            f"post {number + 1}",
            screen,
            partial(_before_post, frame, targets, screens.post[: number + 1]),
        )
    names = [screen.name for screen in screens.buffers]
    for number, screen in enumerate(screens.buffers):
        add(f"buffer {screen.name}", screen, partial(_before_buffers, frame, names[number:]))
    return subjects


def _before_post(frame: FrameState, targets: RenderTargets, chain: list[ScreenPass]) -> FrameState:
    """Return the frame as the last of a chain sees it."""
    parts, (first, last) = (
        list(tiles(frame)),
        (traits_in(frame)(chain[end].shaders).linear for end in (0, -1)),
    )
    picture, _ = gather(frame, targets, parts, first)
    frame = with_surfaces(frame, targets, parts, chain)
    return reading(frame, draw_post(frame, targets, picture, chain[:-1], last, ends=False))


def _before_buffers(frame: FrameState, names: list[str]) -> FrameState:
    twin = copy.copy(frame)
    twin.textures = {**frame.textures, **{name: frame.last_textures[name] for name in names}}
    return twin
