"""Scenes that change from frame to frame."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyrr import matrix33

from renderer.errors import SettingError
from renderer.formats.animation import ANIMATION_SUFFIXES, save_animation
from renderer.formats.inputs import Source, as_scene
from renderer.formats.progress import counted
from renderer.geometry.chunks import in_threads
from renderer.headless.frame import SUFFIXES, Frame, pass_for
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.scene.placement import scene_bounds
from renderer.scene.scene import Scene

FPS = 30.0
MAX_FRAMES = 1_000_000
# Where a frame's number goes. A short mark that runs on into more text is text: "spin #2", "C# demo", "100%done".
_NUMBER = re.compile(r"##+|%0\d?d|(?:#|%\d{0,2}d)(?![^\W_]|\s)")


@dataclass(frozen=True)
class Animation:
    """`scene_at` gives the scene at a frame's number. Motion blur also asks it for the moments in between."""

    scene_at: Callable[[float], Scene]
    frames: int
    fps: float = FPS

    def __post_init__(self) -> None:
        if not 0.01 <= self.fps <= 1000:
            raise SettingError("fps: expected a number from 0.01 to 1000")
        if not 1 <= self.frames <= MAX_FRAMES:
            raise SettingError(f"an animation has from 1 to {MAX_FRAMES:,} frames, not {self.frames:,}")

    @classmethod
    def over_time(cls, source: Source, start: float, end: float, fps: float = FPS) -> "Animation":
        """Run `u_Time` from `start` up to `end`, in seconds. The end is left out, so that one period loops."""
        scene, steps = as_scene(source), round((end - start) * fps, 6)
        if not end > start:
            raise SettingError("a time range must end after it starts")
        return cls(
            lambda frame: scene.replace(time=start + frame / fps), math.ceil(steps) if math.isfinite(steps) else 0, fps
        )

    @classmethod
    def turntable(
        cls, source: Source, frames: int, fps: float = FPS, time: tuple[float, float] | None = None
    ) -> "Animation":
        """Take the camera once round its target, from where it is. Meanwhile `u_Time` may run over a range."""
        scene = as_scene(source)
        camera, (start, end) = scene.camera, time or (scene.time, scene.time)
        pivot = np.array(camera.target or scene_bounds(scene).center) if camera.eye else np.zeros(3)

        def scene_at(frame: float) -> Scene:
            share = frame / frames
            if camera.eye is None:
                moved = camera.replace(orbit=(camera.orbit[0] + 360 * share, camera.orbit[1]))
            else:  # pyrr uses row vectors
                turn = matrix33.create_from_axis_rotation(np.array(camera.up), math.tau * share)
                moved = camera.replace(eye=pivot + np.subtract(camera.eye, pivot) @ turn)
            return scene.replace(camera=moved, time=start + (end - start) * share)

        return cls(scene_at, frames, fps)

    def render(self, offscreen: Offscreen, number: int, name: str = "image") -> Frame:
        """Draw one frame's "image", or one of its passes. The shutter is open equally before and after it."""
        shutter = self.scene_at(number).shutter

        def moment(share: float) -> Scene:
            return self.scene_at(number + shutter * (share - 0.5))

        blurred = shutter and name in ("image", "linear")
        return offscreen.render_only(self.scene_at(number), name, moment if blurred else None)

    def save(
        self,
        path: str | os.PathLike[str],
        name: str = "color",
        *,
        offscreen: Offscreen | None = None,
        resume: bool = False,
    ) -> list[Path]:
        """Write one GIF, WebP or MP4 file, or else a file for each frame, and return the files.

        The frame's number replaces `####` or `%04d` in the name, or else is added to it. With `resume`,
        numbered files that exist are kept.
        """
        path = Path(path)
        suffix, name = path.suffix.lower(), pass_for(path.suffix, name)
        numbered = suffix in SUFFIXES and (suffix not in ANIMATION_SUFFIXES or _NUMBER.search(path.stem))
        if not (numbered or suffix in ANIMATION_SUFFIXES):
            raise SettingError(f"{path}: the name must end in one of {', '.join(sorted({*SUFFIXES, '.gif', '.mp4'}))}")

        with given_or_new(offscreen) as context:

            def drawn(numbers: Iterable[int]) -> Iterator[tuple[int, Frame]]:
                return ((number, self.render(context, number, name)) for number in counted(list(numbers), "frame"))

            if not numbered:
                pictures = (frame.picture() for _, frame in drawn(range(self.frames)))
                save_animation(pictures, path, context.size or self.scene_at(0).size, self.fps)
                return [path]
            paths = [self._numbered(path, number) for number in range(self.frames)]
            wanted = (number for number, each in enumerate(paths) if not (resume and each.is_file()))
            list(in_threads(lambda done: done[1].save(paths[done[0]], name), drawn(wanted)))
        return paths

    def _numbered(self, path: Path, number: int) -> Path:
        if not (marks := list(_NUMBER.finditer(path.stem))):
            return path.with_stem(f"{path.stem}_{number:0{max(4, len(str(self.frames - 1)))}}")
        mark = marks[-1]
        digits = len(mark[0]) if "#" in mark[0] else int(mark[0][1:-1] or 1)
        return path.with_stem(f"{path.stem[: mark.start()]}{number:0{digits}}{path.stem[mark.end() :]}")
