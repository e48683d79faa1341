"""Drawing the panes: a quick draft while things move, then the exact picture, a little at a
time.
"""

import itertools
import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, ShaderError
from renderer.gpu.program_cache import ShaderVersion
from renderer.gpu.programs import Program
from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.feeds.channels import plays_media
from renderer.render.feeds.values import is_animated
from renderer.render.frame import Request, draw_frame, start_frame
from renderer.render.inspect.watch import draw_watch
from renderer.render.output.present import Screen, StoredPicture
from renderer.render.output.thumbnails import Thumbnail, thumbnails_of
from renderer.render.passes.buffers import Buffers
from renderer.render.passes.resolve import Picture
from renderer.render.passes.screen import every_call
from renderer.render.resolved import Renderer, ResolvedFrame
from renderer.render.speedups.shortcuts import Speedups
from renderer.scene.playback import chosen_clip
from renderer.scene.sampling import is_path_traced, sample_count
from renderer.scene.scene import Object, Scene
from renderer.viewer.coarse_meshes import CoarseMeshes
from renderer.viewer.examiner import Examiner
from renderer.viewer.indirect_light import (
    cast_rays,
    has_rays_to_cast,
    method_of_draft,
    samples_of_step,
)
from renderer.viewer.layout import WindowLayout
from renderer.viewer.pace import Pace, elements_in

T = TypeVar("T")
# It yields the share that is done, and returns RGBA pictures, top row first.
Pictures = Generator[float, None, list[NDArray[np.uint8]]]
_DRAFT_SAMPLES = 12  # at most, where the samples are what a comparison is about
_COMPILING_SECONDS = 0.3  # after which the other panes wait their turn between events
_SLICE_SECONDS = 0.04  # of refining, between looks at the window's events


def draw_shown(frame: ResolvedFrame, targets: RenderTargets, steps: slice = slice(None)) -> Picture:
    """Draw the picture as one tile."""
    if frame.scene.watch:
        return draw_watch(frame, targets, frame.scene.watch)
    return next(draw_frame(frame, targets, [Rect(0, 0, *frame.size)], Request(steps=steps)))


class Pane:
    """What one pane is drawn with.

    Drafts have targets of their own, so that neither is made again and again.
    """

    def __init__(self, screen: Screen) -> None:
        self.picture = StoredPicture(screen)
        self.targets = RenderTargets(screen.gpu.ctx)
        self.draft_targets = RenderTargets(screen.gpu.ctx)
        self.buffers = Buffers(screen.gpu.ctx, live=True)
        self.draft: ResolvedFrame | None = None  # holds the coarse meshes' buffers


class Painter:
    def __init__(self, screen: Screen) -> None:
        self.screen, self.gpu = screen, screen.gpu
        self.gpu.timer.turn_on()
        self.renderer = Renderer(self.gpu, Speedups(self.gpu))
        self.pace = Pace()
        self._coarse_meshes = CoarseMeshes()
        self.examiner = Examiner(self.gpu)
        self.panes: list[Pane] = []
        self._scenes: list[Scene] = []
        self.frames: list[ResolvedFrame] = []
        self.versions: list[ShaderVersion] = []  # of the shaders in use
        self.files: set[Path] = set()  # that those were read from
        self.errors: dict[str, None] = {}
        self.seconds = 0.0  # that the picture on show has taken
        self.progress = ""  # of indirect light, in words, while it is being worked out
        self._drafted: float | None = None
        self._is_finished = False  # the work has ended, and not in an error
        self._plays_media = False  # a sampler is set to a video or a sound
        self.clip_seconds = 0.0  # the length of the longest clip on show
        self._share_done = 0.0  # of the samples of the picture that was last refined
        self._small = RenderTargets(self.gpu.ctx)
        self._work: Iterator[bool] | None = None

    @property
    def compiled(self) -> float | None:
        """The share of the panes that have a first picture, while the others wait for shaders."""
        return None if self.is_exact else self._drafted

    @property
    def is_exact(self) -> bool:
        return self._work is None

    @property
    def is_animated(self) -> bool:
        has_feedback = any(pane.buffers.has_feedback for pane in self.panes)
        plays = self.clip_seconds or self._plays_media
        return bool(plays or has_feedback or is_animated(self.programs))

    @property
    def inputs(self) -> set[str]:
        """What the user's shaders are fed."""
        return {feed.input for program in self.programs for _, feed in program.fed}

    @property
    def programs(self) -> list[Program]:
        return [program for version in self.versions for program in version.programs.values()]

    def begin(self, scenes: Sequence[Scene], moving: bool) -> None:
        """Put a first picture of each scene on its picture.

        If this raises, the pictures stay as they were.
        """
        self._work, self._is_finished = None, False
        self.progress, self._drafted = "", None
        if self.errors and not moving:
            self.gpu.programs.retry()
        self.errors = {}
        self.gpu.start_frame()
        self.panes = self.panes[: len(scenes)]
        self.panes += [Pane(self.screen) for _ in scenes[len(self.panes) :]]
        # A window has nothing behind it, so its background is always opaque.
        self._scenes = [scene.replace(background=(*scene.background[:3], 1)) for scene in scenes]
        clips = (chosen_clip(obj) for obj in scenes[0].objects if obj.visible)
        self._plays_media = any(map(plays_media, scenes))
        self.clip_seconds = max((clip.duration for clip in clips if clip), default=0)
        try:
            self.frames = [
                self.forgiving(partial(start_frame, self.renderer, scene, scene.size, pane.buffers))
                for scene, pane in zip(self._scenes, self.panes, strict=True)
            ]
            if len(scenes) > 1 and scenes[0].watch:
                self._watch_where_possible()
            self.pace.prepare(self.frames)
            # In software a multisampled program takes twice as long to compile, so a new shader is
            # drafted first.
            is_new = not all(version.programs for version in self._versions())
            compiling = is_new and (self.gpu.is_software or len(scenes) > 1)
            work = self._refinement(self.frames, self.panes)
            level = self.pace.draft_level(moving, compiling)
            if level is None and self.forgiving(lambda: any(map(has_rays_to_cast, self.frames))):
                level = self.pace.level
            if level is not None:
                # A buffer is often read pixel for pixel.
                drafts = self._drafts(0 if self.frames[0].textures else level)
                if self._start_on(drafts, may_wait=is_new or not moving):
                    work = itertools.chain(drafts, work)
            self._work = work
            if level is None:
                self.refine(whole_step=True)
            self.versions = self._versions()
        finally:
            self.files = self.gpu.programs.files()

    def refine(self, whole_step: bool = False) -> None:
        """Work on the exact picture for a moment."""
        work, self._work = self._work, None  # so that an error ends it
        until = time.perf_counter() + _SLICE_SECONDS
        for step_done in work or ():
            if time.perf_counter() > until and (step_done or not whole_step):
                self._work = work
                return
        self.progress = ""
        self._is_finished = self._is_finished or work is not None
        for scene, frame in zip(self._scenes, self.frames, strict=False):
            self._draft_objects(scene, frame)  # ready for when it first moves

    def exact_pictures(self, scenes: Sequence[Scene]) -> Pictures:
        """Start on the pictures of the scenes that are on show, this time with their alpha.

        Whatever the window draws in the meantime, they are of the scenes as they are now.
        """
        if len(self.frames) != len(scenes):
            raise RendererError("not saved, since the scene cannot be drawn")
        if self._is_finished and all(scene.background[3] == 1 for scene in scenes):
            return self._finish([], [], [pane.picture.read()[::-1] for pane in self.panes])
        frames = [
            self.forgiving(
                partial(frame.with_scene, scene.replace(watch=frame.scene.watch), frame.size)
            )
            for frame, scene in zip(self.frames, scenes, strict=True)
        ]
        return self._finish(frames, [Pane(self.screen) for _ in frames], [])

    def _finish(
        self, frames: list[ResolvedFrame], panes: list[Pane], done: list[NDArray[np.uint8]]
    ) -> Pictures:
        self._share_done = 0
        for _ in self._refinement(frames, panes) if frames else ():
            yield self._share_done
        return done or [pane.picture.read()[::-1] for pane in panes]

    def settled_frame(self, pane: int) -> ResolvedFrame:
        """Return a pane's frame, to inspect. It is a draft while there are rays to wait for."""
        frame = self.frames[pane]
        if self.is_exact or frame.scene.indirect == "ambient":
            return frame
        return replace(frame, is_draft=True)

    def forgiving(self, draw: Callable[[], T]) -> T:
        result, errors = self.gpu.programs.forgiving(draw)
        self.errors |= dict.fromkeys(map(str, errors))
        return result

    def show(self, layout: WindowLayout) -> None:
        """Copy the pictures to the window."""
        height = layout.size[1]
        pictures = [pane.picture for pane in self.panes]
        top = layout.window[1]  # OpenGL counts from the bottom
        area = Rect(0, top - layout.area[1], *layout.area)
        if layout.arrangement == "difference" and len(pictures) == 2:
            self.screen.show_difference(
                pictures[0], pictures[1], layout.state.comparison.gain, area
            )
            return
        if layout.size != layout.area:  # the panes may not fill it
            self.screen.fill(area, layout.state.scene.background)
        for index, (picture, (x, y)) in enumerate(zip(pictures, layout.corners, strict=False)):
            left, right = layout.span(index)
            self.screen.show(picture, Rect(left, 0, right - left, height), x, top - y - height)

    def pass_times(self) -> dict[str, float]:
        """Return the seconds that each of the user's passes took, in their order."""
        if not self.frames:
            return {}
        buffers, canvas, post = self.frames[0].screens
        names = [f"buffer {each.name}" for each in buffers] + (["canvas"] if canvas else [])
        names += [f"post {number + 1}" for number in range(len(post))]
        seconds = self.gpu.timer.seconds
        return {name: seconds[name] for name in names if name in seconds}

    def thumbnails(self) -> dict[str, Thumbnail]:
        return thumbnails_of(self.gpu, self.frames[0].textures, self._small) if self.frames else {}

    def _versions(self) -> list[ShaderVersion]:
        def versions() -> list[ShaderVersion]:
            choices = dict.fromkeys(
                call.shaders for frame in self.frames for call in every_call(frame)
            )
            return [self.gpu.programs.version_of(shaders) for shaders in choices]

        return self.forgiving(versions)

    def _watch_where_possible(self) -> None:
        """Let the variants that never run the watched line show their own pictures."""
        for index, (frame, pane) in enumerate(zip(self.frames, self.panes, strict=True)):
            try:
                draw_shown(frame.with_scene(self._scenes[index], (4, 4)), pane.draft_targets)
            except ShaderError:
                self._scenes[index] = self._scenes[index].replace(watch=None)
                self.frames[index] = replace(frame, scene=frame.scene.replace(watch=None))

    def _differ_in(self, name: str) -> bool:
        """Say whether the variants differ in a setting, which their drafts must then keep."""
        return len({attrgetter(name)(scene) for scene in self._scenes}) > 1

    def _draft_objects(self, scene: Scene, frame: ResolvedFrame) -> list[Object]:
        """Coarse meshes would need their own tree for rays, and would have no gathered light."""
        if scene.indirect != "ambient":
            return scene.objects
        return self._coarse_meshes.objects(scene, frame, len(self.frames))

    def _start_on(self, drafts: Iterator[bool], may_wait: bool) -> bool:
        """Draw drafts for a moment, and return whether some are left. Their panes are blank."""
        until = time.perf_counter() + _COMPILING_SECONDS
        for done, _ in enumerate(drafts, 1):
            if may_wait and time.perf_counter() > until:
                for frame, pane in zip(self.frames[done:], self.panes[done:], strict=True):
                    pane.picture.blank(frame)
                return True
        return False

    def _drafts(self, level: int) -> Iterator[bool]:
        """Yield between one pane and the next."""
        started = time.perf_counter()
        for exact, frame, pane in zip(self._scenes, self.frames, self.panes, strict=True):
            if done := self.panes.index(pane):
                self._drafted = done / len(self.panes)
                yield False
            width, height = (max(round(side / 2 ** (level / 2)), 1) for side in frame.size)
            scene = self._draft_scene(exact, frame, width)
            resolve_draft = partial(frame.with_scene, scene, (width, height), is_draft=True)
            pane.draft = draft = self.forgiving(resolve_draft)
            picture = self.forgiving(partial(draw_shown, draft, pane.draft_targets))
            pane.picture.take(draft, picture, frame.size)
        self.seconds = self._since(started)
        self._drafted = None
        self.versions = self._versions()  # a shader may have turned out to be broken
        drafts = [pane.draft for pane in self.panes if pane.draft]
        self.pace.drafted(level, self.seconds, elements_in(drafts))

    def _draft_scene(self, exact: Scene, frame: ResolvedFrame, width: int) -> Scene:
        """Return a scene that is quicker to draw, less what a comparison is about."""
        eye = frame.view.eye + frame.origin
        target = frame.view.target + frame.origin
        scene = exact.replace(
            objects=self._draft_objects(exact, frame),
            camera=exact.camera.replace(eye=eye, target=target, aperture=0),
            samples=0,
            indirect=method_of_draft(frame),
        )
        if self._differ_in("samples") or self._differ_in("camera.aperture"):
            scene.camera.aperture = exact.camera.aperture
            scene.samples = min(sample_count(exact), _DRAFT_SAMPLES)
        for name in ("shadows", "ground", "occlusion") if self.pace.plain else ():
            if not self._differ_in(name):
                setattr(scene, name, False)
        if scene.mouse:
            scene.mouse = tuple(pixels * width / frame.size[0] for pixels in scene.mouse)
        return scene

    def _refinement(self, frames: Sequence[ResolvedFrame], panes: Sequence[Pane]) -> Iterator[bool]:
        """Draw the samples step by step, and each step band by band.

        Yield whether a step has just ended.
        """
        unfinished = list(zip(frames, panes, strict=True))
        step = 0
        total = 0.0
        while True:
            seconds, left = 0.0, {}
            for frame, pane in unfinished:
                is_whole = is_path_traced(frame.scene) or frame.screens.post or frame.scene.watch
                count = 1 if is_whole else self.pace.bands()
                total += yield from self._cast_rays(frame, pane, step)
                whole = Rect(0, 0, *frame.size)
                rect = self.forgiving(partial(self.renderer.shortcuts.crop, frame, whole))
                rows = math.ceil(rect.height / count)
                for low in reversed(range(0, rect.height, rows)):
                    if seconds:
                        yield False
                    started = time.perf_counter()
                    band = Rect(0, low, rect.width, min(rows, rect.height - low))
                    left[pane] = self._draw(frame, pane, step, band if count > 1 else None)
                    seconds += self._since(started)
            step = step + 1
            total = total + seconds
            remaining = max(left.values())
            self.pace.stepped(seconds, step + remaining)
            self.seconds = total
            drawn = max(samples_of_step(frame, step - 1).stop for frame in frames)
            self._share_done = drawn / (drawn + remaining)
            if not remaining:
                return
            unfinished = [(frame, pane) for frame, pane in unfinished if left[pane]]
            yield True

    def _cast_rays(
        self, frame: ResolvedFrame, pane: Pane, step: int
    ) -> Generator[bool, None, float]:
        """Return the seconds that it took."""

        def start() -> Iterator[str]:  # a broken lighting file shows in the first draw
            work = cast_rays(frame, pane.targets, step) if has_rays_to_cast(frame) else iter(())
            first = list(itertools.islice(work, 1))
            return itertools.chain(first, work)

        seconds, started = 0.0, time.perf_counter()
        for progress in self.forgiving(start):
            self.progress = progress
            seconds += self._since(started)
            yield False
            started = time.perf_counter()
        return seconds

    def _draw(self, frame: ResolvedFrame, pane: Pane, step: int, band: Rect | None) -> int:
        """Return the number of steps that remain."""
        # With multisampling, llvmpipe's scissor cuts lines half a pixel short, so bands overlap.
        # Later steps must not, since they add to a sum; but a picture that has those is not
        # multisampled.
        pane.targets.band = band
        if band and step == 0:
            pane.targets.band = band._replace(y=max(band.y - 2, 0), height=band.height + 4)
        try:
            samples = samples_of_step(frame, step)
            drawn = self.forgiving(partial(draw_shown, frame, pane.targets, samples))
        finally:
            pane.targets.band = None
        pane.picture.take(frame, drawn, frame.size, band)
        return drawn.remaining

    def _since(self, started: float) -> float:
        self.gpu.ctx.finish()
        return time.perf_counter() - started
