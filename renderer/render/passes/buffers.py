"""The user's buffers.

Each has two textures that take turns, so that it can read its own last frame.
"""

import copy
from collections.abc import Hashable

import moderngl
import numpy as np

from renderer.errors import SettingError
from renderer.glsl.screens import ScreenPass
from renderer.gpu.targets import RenderTargets, aim, clamped, color_of
from renderer.render.passes.screen import draw_screen, screens_of, traits_in
from renderer.render.state import FrameState, ShaderInputs

MAX_FRAMES = 100_000  # that are run for one picture
_BY_THE_CLOCK = {"time", "date"}
_NOT_OF_THE_SCENE = _BY_THE_CLOCK | {
    "earlier_pass",
    "frame",
    "time_step",
    "frame_rate",
    "mouse",
    "mouse_and_click",
}
_NOT_OF_THE_SCENE |= {
    "resolution",
    "pixel_size",
    "picture_size",
    "picture",
    "noise",
    "constant",
    "white",
}


class Buffers:
    """Holds the last frame that was run, and goes on from there whenever that gives what a fresh
    start would.

    A `live` one, the window's, also goes on when parameters, the mouse or the pace of time have
    changed.
    """

    def __init__(self, ctx: moderngl.Context, live: bool = False) -> None:
        self._ctx, self._live, self._targets = ctx, live, RenderTargets(ctx)
        self._pairs: dict[str, list[moderngl.Framebuffer]] = {}  # the latest, and the one before
        self._key: Hashable = None
        self.frame = -1  # that they hold
        self.has_feedback = False

    def textures(self, age: int = 0) -> dict[str, moderngl.Texture]:
        return {name: color_of(pair[age]) for name, pair in self._pairs.items()}

    def run(self, frame: FrameState) -> None:
        """Bring the buffers up to the scene's frame.

        A live one that has to start again stops at frame 0.
        """
        passes, wanted = screens_of(frame).buffers, frame.scene.frame
        if not (passes or self._pairs):
            self.frame = wanted
            return
        names = [each.name for each in passes]
        reads = [traits_in(frame)(each.shaders).earlier_passes for each in passes]
        self.has_feedback = any(own.intersection(names[place:]) for place, own in enumerate(reads))
        key, self._key = self._key, None  # an error leaves them half drawn
        if not self.has_feedback:
            self._clear(frame, passes)
            self.frame = wanted - 1
        elif key != self._key_of(frame, passes) or wanted < self.frame:
            wanted = 0 if self._live and self._pairs else wanted
            self._clear(frame, passes)
        elif wanted == self.frame and self._live:
            self._go_back()
        if wanted - self.frame > MAX_FRAMES + 1:
            raise SettingError(
                f"frame = {wanted}: buffers are run for at most {MAX_FRAMES:,} frames at once"
            )
        while self.frame < wanted:
            self._draw(at_frame(frame, self.frame + 1), passes)
            self.frame += 1
        self._key = self._key_of(frame, passes)

    def _clear(self, frame: FrameState, passes: list[ScreenPass]) -> None:
        if list(self._pairs) != [each.name for each in passes]:
            self._pairs, self._targets = {}, RenderTargets(self._ctx)
        for each in passes:
            names = [f"{each.name} {turn if self.has_feedback else 0}" for turn in range(2)]
            self._pairs[each.name] = [
                self._targets.get(name, "float", size=size_of(each, frame)) for name in names
            ]
            for target in self._pairs[each.name]:
                clamped(color_of(target))
                if self.has_feedback or traits_in(frame)(each.shaders).discards:
                    target.clear()
        self.frame = -1

    def _go_back(self) -> None:
        for pair in self._pairs.values():
            pair.reverse()
        self.frame -= 1

    def _draw(self, frame: FrameState, passes: list[ScreenPass]) -> None:
        for each in passes:
            latest, target = pair = self._pairs[each.name]
            # Such a pixel keeps its value.
            if traits_in(frame)(each.shaders).discards and latest is not target:
                self._ctx.copy_framebuffer(target, latest)
            frame.textures = self.textures()
            aim(target, (0, 0, *target.size))
            draw_screen(frame, each, ShaderInputs({"u_Resolution": target.size}))
            pair.reverse()
        if frame.scene.frame % 64 == 63:  # or the driver's queue would grow with the frames
            self._ctx.finish()

    def _key_of(self, frame: FrameState, passes: list[ScreenPass]) -> Hashable:
        """Return all that the frames so far depend on."""
        scene, versions = (
            frame.scene,
            [frame.gpu.programs.version_of(each.shaders) for each in passes],
        )
        layout = *versions, *((each.name, size_of(each, frame)) for each in passes)
        if self._live:
            return layout
        values: list[Hashable] = [scene.mouse, scene.time_step]
        for each, version in zip(passes, versions, strict=True):
            for program in list(version.programs.values())[:1]:
                given = frame.gpu.materials.parameters(
                    program, {**scene.parameters, **each.parameters}, {}
                )
                values += [
                    (name, own.tobytes() if isinstance(own, np.ndarray) else own)
                    for name, own in given.items()
                ]
                inputs = {feed.input for _, feed in program.fed}
                if inputs & _BY_THE_CLOCK:
                    values.append(round(at_frame(frame, 0).scene.time, 9) + 0.0)
                if inputs - _NOT_OF_THE_SCENE or version.traits.uses_library:
                    values += [frame.view.clip_from_world.tobytes(), repr(frame.lights)]
                    values += [scene.ambient, scene.sky_light, scene.ground_light]
        return layout, *values


def at_frame(frame: FrameState, number: int) -> FrameState:
    """Return a frame with its clock put back."""
    scene, twin = frame.scene, copy.copy(frame)
    twin.scene = scene.replace(
        frame=number, time=scene.time - (scene.frame - number) * scene.time_step
    )
    return twin


def size_of(buffer: ScreenPass, frame: FrameState) -> tuple[int, int]:
    if isinstance(buffer.size, tuple):
        return buffer.size
    return max(int(frame.size[0] * buffer.size), 1), max(int(frame.size[1] * buffer.size), 1)
