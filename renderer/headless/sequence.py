"""Scenes that change from frame to frame."""

import contextlib
import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from renderer.errors import SettingError
from renderer.formats.files.progress import counted
from renderer.formats.images.animation import ANIMATION_SUFFIXES, Picture, save_animation
from renderer.formats.inputs import Source
from renderer.formats.overwriting import InputFiles
from renderer.geometry.chunks import in_threads
from renderer.geometry.matrices import matrix33
from renderer.headless.dependencies import dependencies
from renderer.headless.fingerprints import Fingerprints
from renderer.headless.frame import SUFFIXES, Frame, OutputName, pass_for
from renderer.headless.frame_names import has_number_mark, numbered_paths
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.headless.opening import as_scene
from renderer.headless.outputs import Output, OutputFolder
from renderer.scene.model_choices import chosen_camera
from renderer.scene.placement import scene_bounds
from renderer.scene.sampling import pattern, sample_count
from renderer.scene.scene import Scene

FPS = 30.0
MAX_FRAMES = 1_000_000
_MOST_SHOWN = 120  # frames, in a notebook


@dataclass(frozen=True)
class Animation:
    """A scene that changes from frame to frame.

    Attributes:
        scene_at: Gives the scene at a frame's number. Motion blur also asks it for the moments in
            between.
        frames: How many frames there are.
        fps: Frames a second.
        same_files: Promises that every frame reads only the files that the first does.
    """

    scene_at: Callable[[float], Scene]
    frames: int
    fps: float = FPS
    same_files: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if not 0.01 <= self.fps <= 1000:
            raise SettingError("fps: expected a number from 0.01 to 1000")
        if not 1 <= self.frames <= MAX_FRAMES:
            raise SettingError(
                f"an animation has from 1 to {MAX_FRAMES:,} frames, not {self.frames:,}"
            )

    @classmethod
    def over_time(cls, source: Source, start: float, end: float, fps: float = FPS) -> "Animation":
        """Run `u_Time` from `start` up to `end`, in seconds.

        The end is left out, so that one period loops.
        """
        scene, steps = as_scene(source), round((end - start) * fps, 6)
        if not end > start:
            raise SettingError("a time range must end after it starts")
        frames = math.ceil(steps) if math.isfinite(steps) else 0

        def scene_at(frame: float) -> Scene:
            return scene.replace(
                time=start + frame / fps, frame=scene.frame + round(frame), time_step=1 / fps
            )

        return cls(scene_at, frames, fps, same_files=True)

    @classmethod
    def turntable(
        cls, source: Source, frames: int, fps: float = FPS, time: tuple[float, float] | None = None
    ) -> "Animation":
        """Take the camera once round its target, from where it is.

        Meanwhile `u_Time` may run over a range.
        """
        scene = as_scene(source).with_time()
        scene = scene.replace(camera=chosen_camera(scene), model_camera=None)
        camera = scene.camera
        start, end = time or (scene.time, scene.time)
        pivot = np.array(camera.target or scene_bounds(scene).center) if camera.eye else np.zeros(3)

        def scene_at(frame: float) -> Scene:
            share = frame / frames
            if camera.eye is None:
                moved = camera.replace(orbit=(camera.orbit[0] + 360 * share, camera.orbit[1]))
            else:  # pyrr uses row vectors
                turn = matrix33.create_from_axis_rotation(np.array(camera.up), math.tau * share)
                moved = camera.replace(eye=pivot + np.subtract(camera.eye, pivot) @ turn)
            return scene.replace(
                camera=moved,
                time=start + (end - start) * share,
                frame=scene.frame + round(frame),
                time_step=(end - start) / frames,
            )

        return cls(scene_at, frames, fps, same_files=True)

    def render(self, offscreen: Offscreen, number: int, name: OutputName = "image") -> Frame:
        """Draw one frame's "image", or one of its passes.

        The shutter is open equally before and after it.
        """
        scene = self.scene_at(number)
        if "frame" not in vars(scene):
            scene = scene.replace(frame=number, time=scene.time, time_step=1 / self.fps)
        return offscreen.render_only(scene, name, self._moments(scene, number, name))

    def save(
        self,
        path: str | os.PathLike[str],
        name: OutputName = "color",
        *,
        offscreen: Offscreen | None = None,
        resume: bool = False,
    ) -> list[Path]:
        """Write one GIF, WebP or MP4 file, or else a file for each frame, and return the files.

        The frame's number replaces `####` or `%04d` in the name, or else is added to it. With
        `resume`, numbered files that were made from the same scenes are kept. No file that a frame
        reads is replaced.
        """
        path = Path(path)
        suffix, name = path.suffix.lower(), pass_for(path.suffix, name)
        is_loop = suffix in ANIMATION_SUFFIXES
        numbered = suffix in SUFFIXES and (not is_loop or has_number_mark(path))
        if not (numbered or is_loop):
            known = ", ".join(sorted({*SUFFIXES, *ANIMATION_SUFFIXES}))
            raise SettingError(f"{path}: the name must end in one of {known}")
        paths = numbered_paths(path, self.frames) if numbered else [path]
        with given_or_new(offscreen) as context:
            if numbered:
                self._save_frames(context, paths, name, resume)
            else:
                self._save_loop(context, path, name)
        return paths

    def _repr_html_(self) -> str:
        """Show itself in a notebook. A long one leaves frames out, and lasts as long."""
        import base64
        import tempfile

        from renderer.headless.notebook import at_cell_size, shared_offscreen

        step = math.ceil(max(self.frames / _MOST_SHOWN, self.fps / 60))
        frames, fps = math.ceil(self.frames / step), max(self.fps / step, 0.01)
        with tempfile.TemporaryDirectory() as folder:
            shown = Animation(lambda frame: at_cell_size(self.scene_at(frame * step)), frames, fps)
            (loop,) = shown.save(Path(folder, "loop.webp"), offscreen=shared_offscreen())
            data = base64.b64encode(loop.read_bytes()).decode()
        return f'<img alt="an animation" src="data:image/webp;base64,{data}">'

    def _save_loop(self, offscreen: Offscreen, path: Path, name: OutputName) -> None:
        read = InputFiles()

        def picture(number: int) -> Picture:
            if number == 0 or not self.same_files:
                for scene in self._scenes(offscreen, number, name):
                    read.add(dependencies(scene))
            read.check(path)  # which is replaced only after the last frame
            return self.render(offscreen, number, name).picture()

        pictures = map(picture, counted(range(self.frames), "frame"))
        save_animation(pictures, path, offscreen.size or self.scene_at(0).size, self.fps)

    def _save_frames(
        self, offscreen: Offscreen, paths: list[Path], name: OutputName, resume: bool
    ) -> None:
        read, fingerprints = InputFiles(), Fingerprints()
        outputs = OutputFolder(paths[0].parent, read, resume=resume, hold_back=not self.same_files)
        settings = (
            name,
            offscreen.size,
            offscreen.samples,
            offscreen.multisampling,
            offscreen.device_name,
        )

        def drawn() -> Iterator[tuple[Frame, Path, str]]:
            for number, path in enumerate(counted(paths, "frame")):
                fingerprint = ""
                for scene in self._scenes(offscreen, number, name):
                    files = dependencies(scene)
                    read.add(files)
                    fingerprint = fingerprints.of((fingerprint, settings, scene), files)
                if number == 0:
                    read.check(*paths)
                if fingerprint != outputs.resumable(path):
                    yield self.render(offscreen, number, name), path, fingerprint

        def write(frame: Frame, path: Path, fingerprint: str) -> None:
            outputs.write(Output(path, frame.encode(path.suffix, name), fingerprint))

        with contextlib.closing(outputs):
            list(in_threads(lambda done: write(*done), drawn()))
            if not self.same_files:
                read.check(*paths)
            for output in outputs.release():
                outputs.write(output)

    def _moments(
        self, scene: Scene, number: int, name: OutputName
    ) -> Callable[[float], Scene] | None:
        """Return what gives the scene at a share of the shutter's time, if there is blur."""
        shutter = scene.shutter
        if not (shutter and name in ("image", "linear")):
            return None
        return lambda share: self.scene_at(number + shutter * (share - 0.5))

    def _scenes(self, offscreen: Offscreen, number: int, name: OutputName) -> Iterator[Scene]:
        """Yield a frame's own scene, and under motion blur one for each sample."""
        scene = self.scene_at(number)
        yield scene
        if moment := self._moments(scene, number, name):
            if offscreen.samples is not None:
                scene = scene.replace(samples=offscreen.samples)
            for sample in pattern(sample_count(scene, moving=True)):
                yield moment(sample.moment)
