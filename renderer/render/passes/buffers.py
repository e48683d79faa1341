"""The user's buffers. Each has two textures that take turns, so it can read its own last frame."""

from dataclasses import replace

import moderngl

from renderer.errors import SettingError
from renderer.glsl.projects.isf import SizeFormula
from renderer.glsl.screens import ScreenPass
from renderer.gpu.live_textures import note_redrawn
from renderer.gpu.targets import RenderTargets, aim, clamped, clear, color_of
from renderer.render.cache import key_of
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.passes.screen import draw_timed, screen_draws
from renderer.render.resolved import ResolvedFrame

MAX_FRAMES = 100_000  # that are run for one picture
_QUEUED = 64  # frames, at most, that the driver has yet to draw


class Buffers:
    """Holds the last frame that was run, and goes on from there if a fresh start would pass it.

    A `live` one, the window's, also goes on when parameters, the mouse or the pace have changed.
    """

    def __init__(self, ctx: moderngl.Context, live: bool = False) -> None:
        self._ctx = ctx
        self._live = live
        self._targets = RenderTargets(ctx)
        self._pairs: dict[str, list[moderngl.Framebuffer]] = {}  # the latest, and the one before
        self._start: object = None  # the key of all that their frames so far have followed from
        self._held = -1  # the frame that they hold
        self.has_feedback = False

    def run(self, frame: ResolvedFrame) -> ResolvedFrame:
        """Bring the buffers up to a frame, and return it with their textures.

        A live one that has to start again stops at frame 0, and the frame's clock says so.
        """
        if not (frame.screens.buffers or self._pairs):
            return frame
        self.has_feedback = _has_feedback(frame)
        wanted = self._rewind(frame)
        if wanted - self._held > MAX_FRAMES + 1:
            raise SettingError(
                f"frame = {wanted}: buffers are run for at most {MAX_FRAMES:,} frames at once"
            )
        while self._held < wanted:
            self._draw(replace(frame, clock=frame.clock.at_frame(self._held + 1)))
            self._held += 1
        self._start = self._start_of(frame) if self.has_feedback else None
        return replace(
            frame,
            clock=frame.clock._replace(frame=wanted),
            textures=self._textures(),
            last_textures=self._textures(age=1),
        )

    def _rewind(self, frame: ResolvedFrame) -> int:
        """Go back as far as is needed, and return the frame to run to."""
        wanted = frame.clock.frame
        start, self._start = self._start, None  # an error leaves them half drawn
        if not self.has_feedback:
            self._clear(frame)
            self._held = wanted - 1
        elif start != self._start_of(frame) or wanted < self._held:
            wanted = 0 if self._live and self._pairs else wanted
            self._clear(frame)
        elif wanted == self._held and self._live:
            for pair in self._pairs.values():  # to draw that frame again
                pair.reverse()
            self._held -= 1
        return wanted

    def _start_of(self, frame: ResolvedFrame) -> object:
        passes = frame.screens.buffers
        versions = [frame.gpu.programs.version_of(buffer.shaders) for buffer in passes]
        layout = versions, [(buffer.name, size_of(buffer, frame)) for buffer in passes]
        if self._live:
            return key_of(layout)
        first = replace(frame, clock=frame.clock.at_frame(0))
        later = first.clock.step, frame.scene.keys
        return key_of((layout, later, [_draws(first, buffer) for buffer in passes]))

    def _textures(self, age: int = 0) -> dict[str, moderngl.Texture]:
        return {name: color_of(pair[age]) for name, pair in self._pairs.items()}

    def _clear(self, frame: ResolvedFrame) -> None:
        passes = frame.screens.buffers
        if list(self._pairs) != list(dict.fromkeys(buffer.name for buffer in passes)):
            self._pairs, self._targets = {}, RenderTargets(self._ctx)
        turns = (0, 1) if self.has_feedback else (0, 0)
        for buffer in passes:
            size = size_of(buffer, frame)
            is_linear = frame.traits(buffer.shaders).linear
            format_ = "bytes" if buffer.in_bytes and not is_linear else "float"
            names = [f"{buffer.name} {format_} {turn}" for turn in turns]
            pair = [self._targets.get(name, format_, size=size) for name in names]
            self._pairs[buffer.name] = pair
            for target in pair:
                clamped(color_of(target))
                if self.has_feedback or frame.traits(buffer.shaders).discards:
                    clear(target)
                    note_redrawn(color_of(target))
        self._held = -1

    def _draw(self, frame: ResolvedFrame) -> None:
        for buffer in frame.screens.buffers:
            pair = self._pairs[buffer.name]
            latest, target = pair
            if frame.traits(buffer.shaders).discards and latest is not target:
                self._ctx.copy_framebuffer(target, latest)  # a discarded pixel keeps its value
            aim(target, (0, 0, *target.size))
            draws = _draws(replace(frame, textures=self._textures()), buffer)
            draw_timed(frame, f"buffer {buffer.name}", draws)
            note_redrawn(color_of(target))
            pair.reverse()
        if (frame.clock.frame + 1) % _QUEUED == 0:
            self._ctx.finish()


def size_of(buffer: ScreenPass, frame: ResolvedFrame) -> tuple[int, int]:
    if isinstance(buffer.size, SizeFormula):
        return buffer.size.size(frame.size, frame.scene.parameters)
    if isinstance(buffer.size, tuple):
        return buffer.size
    width, height = (max(int(side * buffer.size), 1) for side in frame.size)
    return width, height


def _has_feedback(frame: ResolvedFrame) -> bool:
    """Say whether a buffer reads itself or a later one, and so the frame before."""
    passes = frame.screens.buffers
    names = [buffer.name for buffer in passes]
    return any(
        frame.traits(buffer.shaders).earlier_passes.intersection(names[place:])
        for place, buffer in enumerate(passes)
    )


def _draws(frame: ResolvedFrame, buffer: ScreenPass) -> Draws:
    return screen_draws(frame, buffer, ShaderInputs({"u_Resolution": size_of(buffer, frame)}))
