"""Slow work that needs the window's OpenGL context, done a moment at a time between events."""

import time
from collections.abc import Iterator

_SLICE_SECONDS = 0.05
_SLOW_SECONDS = 0.15


class WindowJob:
    """`steps` yields the share that is done. To cancel a job, drop it."""

    def __init__(self, label: str, steps: Iterator[float]) -> None:
        self.label, self.fraction = label, 0.0
        self._steps = steps
        self._started = time.monotonic()

    @property
    def is_slow(self) -> bool:
        """Whether it is worth showing its progress."""
        return time.monotonic() - self._started > _SLOW_SECONDS

    def advance(self) -> bool:
        """Work for a moment, and return whether there is more to do."""
        until = time.monotonic() + _SLICE_SECONDS
        for fraction in self._steps:
            self.fraction = fraction
            if time.monotonic() > until:
                return True
        return False
