"""The progress bar of a slow load."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

Progress = Callable[[float], None]  # takes the fraction done, from 0 to 1

DELAY_SECONDS = 1.0


@contextlib.contextmanager
def terminal_bar(label: str) -> Iterator[Progress]:
    """Yield a Progress that draws a bar on a terminal, once the work has proved slow."""
    start = time.monotonic()
    bar: Any = None

    def show(fraction: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start >= DELAY_SECONDS and sys.stderr and sys.stderr.isatty():
            from tqdm import tqdm

            bar = tqdm(desc=label, total=1, initial=fraction, leave=False, bar_format="{l_bar}{bar}| {remaining} left")
        if bar is not None:
            bar.update(fraction - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Return a Progress for one step of the work, which moves `progress` from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * fraction)
