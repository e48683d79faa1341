"""Choosing how well to draw, from how long drawing has been taking."""

import math
from collections.abc import Hashable, Sequence

from renderer.gpu.shot import Shot
from renderer.scene.sampling import sample_count

FRAME_SECONDS = 1 / 38  # while something moves; under 1 / 30, since frames vary
ROUGHEST = 7
_PAUSE = 0.3  # the longest that one piece of work should keep the window from its events
_BAND_SECONDS = 0.08
_MAX_BANDS = 24
_TRIANGLE_SECONDS = 1e-7  # in software; every band pays it again


class Pace:
    """A draft of level n has one sample a pixel, and 1 / 2^n of the pixels."""

    def __init__(self) -> None:
        self.level = 0
        self.overhead = 0.0  # seconds that a frame takes apart from the scene
        self.step: float | None = None  # seconds for one step of the exact picture; None until it is known
        self._exact = math.inf  # seconds for all the steps
        self._weight: Hashable = None
        self._pixels, self._triangles, self._samples = 1, 0, 1
        self._drafts = [0.0]  # recent times, as they would be at the present level

    @property
    def budget(self) -> float:
        return max(FRAME_SECONDS - self.overhead, FRAME_SECONDS / 3)

    def prepare(self, shots: Sequence[Shot]) -> None:
        """Forget the measured times if these shots may be much slower than the last."""
        scene, draws = shots[0].scene, shots[0].stage.draws
        slow = scene.shadows, scene.ground, scene.occlusion, any(draw.translucent for draw in draws)
        self._samples = sample_count(scene)
        self._triangles = sum(draw.run.size for draw in draws) * len(shots)
        pixels = math.prod(shots[0].size) * len(shots)
        if (weight := (slow, self._triangles, self._samples)) != self._weight:
            risky = shots[0].gpu.is_software and any(slow)
            self.step, self.level = (None, 4) if risky else (0.0, 0)
            self._weight, self._exact, self._drafts = weight, math.inf, [0.0]
        elif self.step and pixels > self._pixels:
            self.step, self._exact = self.step * pixels / self._pixels, self._exact * pixels / self._pixels
        self._pixels = pixels

    def draft_level(self, moving: bool) -> int | None:
        """Return the level of the draft to show first, or None to start on the exact picture."""
        if moving:
            return None if self._exact <= self.budget else self.level
        if self.step is None:
            return self.level
        return None if self.step <= _PAUSE else max(self.level - 2, 0)

    def bands(self) -> int:
        """Return how many pieces to draw each step of the exact picture in."""
        if not self.step or self.step <= _PAUSE:
            return 1
        each = max(_BAND_SECONDS, 3 * _TRIANGLE_SECONDS * self._triangles)
        return min(max(int(self.step / each), 1), _MAX_BANDS)

    def drafted(self, level: int, seconds: float) -> None:
        if self.step is None:
            self.step = seconds * 2**level
        if level == 0 and self._triangles * _TRIANGLE_SECONDS < seconds:  # a first picture's time includes compiling
            self._exact = min(self._exact, 1.5 * seconds * self._samples)
        # One slow frame is usually a shader being compiled, so it takes two to go down, and three to go up.
        self._drafts = [*self._drafts[-2:], seconds * 2 ** (level - self.level)]
        if (quickest := min(self._drafts[-2:])) > self.budget:
            change = math.ceil(math.log2(quickest / self.budget))
        else:
            change = -int(len(self._drafts) == 3 and 2 * max(self._drafts) < self.budget)
        if (level := min(max(self.level + change, 0), ROUGHEST)) != self.level:
            self.level, self._drafts = level, [0.0]

    def stepped(self, seconds: float, steps: int) -> None:
        self.step, self._exact = seconds, seconds * steps
