"""Progress bars: of a slow load, and of a run of frames or files."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from renderer.errors import printable

Item = TypeVar("Item")
Progress = Callable[[float], None]  # takes the fraction done, from 0 to 1

DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


@contextlib.contextmanager
def terminal_bar(label: str) -> Iterator[Progress]:
    """Yield a Progress that is drawn as a bar on a terminal, once the work has proved slow.

    A thread does the drawing, so the bar also appears during a long step that reports nothing.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda fraction: None
        return
    reported, finished = [0.0], threading.Event()

    def draw() -> None:
        if finished.wait(DELAY_SECONDS):
            return
        from tqdm import tqdm

        with tqdm(
            desc=printable(label),
            total=1,
            initial=reported[-1],
            leave=False,
            bar_format="{l_bar}{bar}|",
        ) as bar:
            while not finished.wait(_REDRAW_SECONDS):
                bar.update(reported[-1] - bar.n)

    thread = threading.Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield reported.append
    finally:
        finished.set()
        thread.join()


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Return a Progress for one step of the work, which moves `progress` from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * fraction)


def counted(items: Iterable[Item], unit: str, total: int | None = None) -> Iterable[Item]:
    """Return `items`, and on a terminal count them off on a bar as they are taken."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, unit=unit, total=total)
