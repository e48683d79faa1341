"""Choosing how well to draw, from how long drawing has been taking."""

import math
from collections.abc import Hashable, Sequence

from renderer.render.resolved import ResolvedFrame
from renderer.scene.sampling import sample_count

FRAME_SECONDS = 1 / 38  # while the user moves something; under 1 / 30, since frames vary
_WATCHED_SECONDS = 1 / 14  # while it moves by itself, when detail matters more than a quick answer
_ROUGHEST = 6
_PAUSE = 0.3  # the longest that one piece of work should keep the window from its events
_BAND_SECONDS = 0.08
_MAX_BANDS = 24
_TRIANGLE_SECONDS = 1e-7  # in software; every band pays it again


class Pace:
    """A draft of level n has one sample a pixel, and 1 / 2^n of the pixels."""

    def __init__(self) -> None:
        self.level, self.hurried = 0, True
        self.plain = False  # drafts leave out shadows and occlusion
        self._overheads = [0.0]  # the latest times that frames took apart from the scene
        # Seconds for one step of the exact picture; None until it is known.
        self.step: float | None = None
        self._exact = math.inf  # seconds for all the steps
        self._weight: Hashable = None
        self._pixels, self._triangles, self._samples = 1, 0, 1
        self._drafts: list[float] = []  # the latest times at this level
        # The time of the roughest draft, if there has been one.
        self._drafted_triangles, self._floor = 0, 0.0

    @property
    def budget(self) -> float:
        frame = FRAME_SECONDS if self.hurried else _WATCHED_SECONDS
        return max(frame - sorted(self._overheads)[len(self._overheads) // 2], frame / 3)

    def prepare(self, frames: Sequence[ResolvedFrame]) -> None:
        """Forget the measured times if these frames may be much slower than the last."""
        scene, calls = frames[0].scene, frames[0].draw_list.calls
        traced = {frame.scene.indirect for frame in frames} - {"ambient"}
        slow = (
            scene.shadows,
            scene.ground,
            scene.occlusion,
            any(call.translucent for call in calls),
            *sorted(traced),
        )
        self._samples = sample_count(scene)
        self._triangles = elements_in(frames)
        pixels = math.prod(frames[0].size) * len(frames)
        if (weight := (slow, self._triangles, self._samples)) != self._weight:
            risky = (frames[0].gpu.is_software and any(slow)) or "path" in traced
            self.step, self.level = (None, 4) if risky else (0.0, 0)
            self._weight, self._exact, self._drafts = weight, math.inf, []
            self._drafted_triangles, self.plain = 0, False
        elif self.step and pixels > self._pixels:
            self.step *= pixels / self._pixels
            self._exact *= pixels / self._pixels
        self._pixels = pixels

    def draft_level(self, moving: bool, compiling: bool) -> int | None:
        """Return the level of the draft to show first, or None to start on the exact picture."""
        if moving:
            return None if self._exact <= self.budget else self.level
        if self.step is None:
            return self.level
        return None if self.step <= _PAUSE and not compiling else max(self.level - 2, 0)

    def bands(self) -> int:
        """Return how many pieces to draw each step of the exact picture in."""
        if not self.step or self.step <= _PAUSE:
            return 1
        each = max(_BAND_SECONDS, 3 * _TRIANGLE_SECONDS * self._triangles)
        return min(max(int(self.step / each), 1), _MAX_BANDS)

    def drafted(self, level: int, seconds: float, triangles: int) -> None:
        if self.step is None:
            self.step = seconds * 2**level
        if triangles != self._drafted_triangles:  # coarse meshes have come or gone
            self._drafted_triangles = triangles
            self._floor = 0
            self.plain = False
        # The exact picture's own time may have included compiling.
        if level == 0 and triangles == self._triangles:
            self._exact = min(self._exact, 1.5 * seconds * self._samples)
        # One slow frame is usually a shader being compiled, so it takes two to go down, and three
        # to go up.
        self._drafts = [*self._drafts[-2:], seconds] if level == self.level else []
        if len(self._drafts) < 2:
            return
        quickest = min(self._drafts[-2:])
        if level == _ROUGHEST:
            self._floor = quickest
            if quickest > self.budget and not self.plain:
                self.plain, self._floor, self._drafts = True, 0, []
                return
        # Fewer pixels are no use once the time goes elsewhere.
        goal = max(self.budget, 1.5 * self._floor)
        if quickest > goal:
            halvings = math.ceil(math.log2(quickest / goal))
            self.level = min(level + halvings, _ROUGHEST)
            self._drafts = []
        elif level and len(self._drafts) == 3:
            median = sorted(self._drafts)[1]
            if self._finer(median) < 0.95 * goal:
                self.level, self._drafts = level - 1, []

    def _finer(self, seconds: float) -> float:
        """Predict the time of the next level up.

        In software, small triangles make it more than the pixels say.
        """
        return max(2 * seconds - self._floor, 1.3 * seconds)

    def shown(self, seconds: float) -> None:
        self._overheads = [*self._overheads[-8:], seconds]

    def stepped(self, seconds: float, steps: int) -> None:
        self.step = seconds
        self._exact = seconds * steps


def elements_in(frames: Sequence[ResolvedFrame]) -> int:
    return sum(call.submesh.size for frame in frames for call in frame.draw_list.calls)
