"""Drawing the panes: a quick draft while things move, then the exact picture, a little at a time."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from renderer.gpu.canvas import Canvas
from renderer.gpu.draw import draw_frame
from renderer.gpu.library import Edition
from renderer.gpu.present import Plate, Screen
from renderer.gpu.shot import Rect, Shot
from renderer.scene.scene import Scene
from renderer.viewer.layout import Layout
from renderer.viewer.pace import Pace, elements_in
from renderer.viewer.stand_ins import StandIns

T = TypeVar("T")
_SLICE_SECONDS = 0.04  # of refining, between looks at the window's events


class Easel:
    """What one pane is drawn with. Drafts have a canvas of their own, so that neither is made again and again."""

    def __init__(self, screen: Screen) -> None:
        self.plate = Plate(screen)
        self.canvas, self.draft_canvas = Canvas(screen.gpu.ctx), Canvas(screen.gpu.ctx)
        self.draft: Shot | None = None  # holds the stand-ins' buffers


class Painter:
    def __init__(self, screen: Screen) -> None:
        self.screen, self.gpu = screen, screen.gpu
        self.pace, self._stand_ins = Pace(), StandIns()
        self.easels: list[Easel] = []
        self.shots: list[Shot] = []
        self.editions: list[Edition] = []  # of the shaders in use
        self.files: set[Path] = set()  # that those were read from
        self.errors: dict[str, None] = {}
        self.seconds = 0.0  # that the picture on show has taken
        self._work: Iterator[bool] | None = None

    @property
    def is_exact(self) -> bool:
        return self._work is None

    @property
    def is_animated(self) -> bool:
        return any("time" in edition.traits.quantities for edition in self.editions)

    def begin(self, scenes: Sequence[Scene], moving: bool) -> None:
        """Put a first picture of each scene on its plate. If this raises, the plates stay as they were."""
        self._work = None
        if self.errors and not moving:
            self.gpu.library.retry()
        self.errors = {}
        self.gpu.start_frame()
        self.easels = [*self.easels, *(Easel(self.screen) for _ in scenes[len(self.easels) :])][: len(scenes)]
        # A window has nothing behind it, so its background is always opaque.
        self.shots = [Shot(self.gpu, s.replace(background=(*s.background[:3], 1)), s.size) for s in scenes]
        try:
            self.pace.prepare(self.shots)
            # In software a multisampled program takes twice as long to compile, so a new shader is drafted first.
            compiling = self.gpu.is_software and not all(edition.programs for edition in self._editions())
            work, level = self._refinement(), self.pace.draft_level(moving, compiling)
            if level is not None:
                self._draft(level)
            self._work = work
            if level is None:
                self.refine(whole_step=True)
            self.editions = self._editions()
        finally:
            self.files = self.gpu.library.files()

    def refine(self, whole_step: bool = False) -> None:
        """Work on the exact picture for a moment."""
        work, self._work = self._work, None  # so that an error ends it
        until = time.perf_counter() + _SLICE_SECONDS
        for step_done in work or ():
            if time.perf_counter() > until and (step_done or not whole_step):
                self._work = work
                return
        for shot in self.shots:
            self._stand_ins.objects(shot, len(self.shots))  # ready for when it first moves

    def forgiving(self, draw: Callable[[], T]) -> T:
        result, errors = self.gpu.library.forgiving(draw)
        self.errors |= dict.fromkeys(map(str, errors))
        return result

    def show(self, layout: Layout) -> None:
        """Copy the plates to the window."""
        (width, height), plates = layout.size, [easel.plate for easel in self.easels]
        if layout.arrangement == "difference" and len(plates) == 2:
            self.screen.show_difference(plates[0], plates[1], layout.state.comparison.gain, Rect(0, 0, width, height))
            return
        if layout.size != layout.area:  # the panes may not fill it
            self.screen.fill(Rect(0, 0, *layout.area), layout.state.scene.background)
        for pane, (plate, (x, y)) in enumerate(zip(plates, layout.corners, strict=False)):
            left, right = layout.span(pane)
            self.screen.show(plate, Rect(left, 0, right - left, height), x, layout.area[1] - y - height)

    def _editions(self) -> list[Edition]:
        choices = dict.fromkeys(draw.shaders for shot in self.shots for draw in shot.stage.draws)
        return self.forgiving(lambda: [self.gpu.library.edition(shaders) for shaders in choices])

    def _draft(self, level: int) -> None:
        started = time.perf_counter()
        for shot, easel in zip(self.shots, self.easels, strict=True):
            view = shot.world_view
            scene = shot.scene.replace(
                objects=self._stand_ins.objects(shot, len(self.shots)),
                camera=shot.scene.camera.replace(eye=view.eye, target=view.target, aperture=0),
                samples=0,
            )
            if self.pace.plain:
                scene.update(shadows=False, ground=False, occlusion=False)
            width, height = (max(round(side / 2 ** (level / 2)), 1) for side in shot.size)
            easel.draft = draft = Shot(self.gpu, scene, (width, height))
            draft.is_draft = True
            easel.plate.take(draft, self.forgiving(partial(draw_frame, draft, easel.draft_canvas)), shot.size)
        self.seconds = self._since(started)
        self.pace.drafted(level, self.seconds, elements_in([easel.draft for easel in self.easels if easel.draft]))

    def _refinement(self) -> Iterator[bool]:
        """Draw the samples step by step, and each step band by band. Yield whether a step has just ended."""
        unfinished, step, total = list(zip(self.shots, self.easels, strict=True)), 0, 0.0
        while True:
            count, seconds, left = self.pace.bands(), 0.0, {}
            for shot, easel in unfinished:
                rect = shot.covered(Rect(0, 0, *shot.size))
                rows = -(-rect.height // count)
                for low in reversed(range(0, rect.height, rows)):
                    if seconds:
                        yield False
                    started = time.perf_counter()
                    band = Rect(0, low, rect.width, min(rows, rect.height - low))
                    left[easel] = self._draw(shot, easel, step, band if count > 1 else None)
                    seconds += self._since(started)
            step, total, remaining = step + 1, total + seconds, max(left.values())
            self.pace.stepped(seconds, step + remaining)
            self.seconds = total
            if not remaining:
                return
            unfinished = [(shot, easel) for shot, easel in unfinished if left[easel]]
            yield True

    def _draw(self, shot: Shot, easel: Easel, step: int, band: Rect | None) -> int:
        """Return the number of steps that remain."""
        # With multisampling, llvmpipe's scissor cuts lines half a pixel short, so bands overlap. Later steps must
        # not, since they add to a sum; but a picture that has those is not multisampled.
        easel.canvas.band = band and (band if step else band._replace(y=max(band.y - 2, 0), height=band.height + 4))
        try:
            patch = self.forgiving(partial(draw_frame, shot, easel.canvas, steps=slice(step, step + 1)))
        finally:
            easel.canvas.band = None
        easel.plate.take(shot, patch, shot.size, band)
        return patch.remaining

    def _since(self, started: float) -> float:
        self.gpu.ctx.finish()
        return time.perf_counter() - started
