"""Running array code a piece at a time, on several threads.

A piece's temporaries fit in the processor's cache, and NumPy lets go of the interpreter lock while
it works, so this is both quicker and leaner than one pass over a whole array.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from renderer.cores import CORES

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_ROWS = 1 << 15
# Beyond a few threads, the steps that hold the interpreter lock set the pace.
THREADS = min(CORES, 4)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` for each item in order, taking items only a little ahead of need."""
    items = iter(items)
    first = list(islice(items, 2))
    items = chain(iter(first), items)
    alone = len(first) < 2 or THREADS == 1
    del first  # or they would be kept to the end
    if alone:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    def work_here(item: Item) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(work(item))
        except Exception as error:  # raised in its turn, after the results before it
            future.set_exception(error)
        return future

    with ThreadPoolExecutor(THREADS - 1) as pool:
        jobs: deque[tuple[Future[Result], Item]] = deque()
        while True:
            for item in islice(items, 2 * THREADS - len(jobs)):
                jobs.append((pool.submit(work, item), item))
            if not jobs:
                return
            # Rather than wait, this thread takes back a job that no other has started.
            taken = None
            if not jobs[0][0].done():
                taken = next((n for n, (future, _) in enumerate(jobs) if future.cancel()), None)
            if taken is None:
                yield jobs.popleft()[0].result()
            else:
                jobs[taken] = work_here(jobs[taken][1]), jobs[taken][1]


def in_chunks(work: Callable[[slice], Result], count: int, rows: int = CHUNK_ROWS) -> list[Result]:
    """Return `work(piece)` for slices that cover `range(count)`."""
    pieces = (slice(start, min(start + rows, count)) for start in range(0, count, rows))
    return list(in_threads(work, pieces))
