"""Running array code a piece at a time, on several threads.

A piece's temporaries fit in the processor's cache, and NumPy lets go of the interpreter lock while it
works, so this is both quicker and leaner than one pass over a whole array.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_ROWS = 1 << 15
# Beyond a few threads, the steps that hold the interpreter lock set the pace.
THREADS = min(os.cpu_count() or 1, 4)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` for each item in order, taking items only a little ahead of need."""
    items = iter(items)
    first = list(islice(items, 2))
    items, alone = chain(iter(first), items), len(first) < 2
    del first  # or they would be kept to the end
    if alone:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_chunks(work: Callable[[slice], Result], count: int, rows: int = CHUNK_ROWS) -> list[Result]:
    """Return `work(piece)` for slices that cover `range(count)`."""
    return list(in_threads(work, (slice(start, min(start + rows, count)) for start in range(0, count, rows))))
