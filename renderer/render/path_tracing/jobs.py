"""Doing NumPy's share of the work on another thread, so that a window goes on answering."""

import queue
import threading
import weakref
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future
from typing import Any, Generic, TypeVar

T = TypeVar("T")
# Yields whenever its caller may attend to other things, and returns a T.
Steps = Generator[None, None, T]

_WAIT_SECONDS = 0.01


class Job(Generic[T]):
    """Runs `work(ask)`.

    Only the thread that waits has the OpenGL context, so `ask` passes it a question.

    Waiting can be left off and taken up again. A job that is dropped ends at its next question.
    """

    def __init__(self, work: Callable[[Callable[..., Any]], T]) -> None:
        self._outcome: Future[T] = Future()
        # None when it has ended.
        self._questions: queue.SimpleQueue[tuple[Any, ...] | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._unanswered: tuple[Any, ...] | None = None
        weakref.finalize(self, self._answers.put, CancelledError)
        threading.Thread(
            target=_run, args=(work, self._outcome, self._questions, self._answers), daemon=True
        ).start()

    @property
    def result(self) -> T | None:
        """What the work returned, if it has."""
        has_returned = self._outcome.done() and not self._outcome.exception()
        return self._outcome.result() if has_returned else None

    def wait(self, answer: Callable[..., Steps[Any]] | None = None) -> Steps[T]:
        while not self._outcome.done():
            try:
                self._unanswered = self._unanswered or self._questions.get(timeout=_WAIT_SECONDS)
            except queue.Empty:
                yield
            if self._unanswered and answer:
                self._answers.put((yield from answer(*self._unanswered)))
                self._unanswered = None
        return self._outcome.result()


def finish(steps: Generator[Any, None, T]) -> T:
    """Run through all the steps at once."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def in_background(function: Callable[..., T], *arguments: Any) -> Steps[T]:
    """Call a function that needs no OpenGL."""
    return Job(lambda _: function(*arguments)).wait()


def with_progress(progress: Any, steps: Steps[T]) -> Generator[Any, None, T]:
    """Yield `progress` at each step."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        yield progress


def _run(
    work: Callable[..., T],
    outcome: Future[T],
    questions: queue.SimpleQueue[Any],
    answers: queue.SimpleQueue[Any],
) -> None:
    def ask(*question: Any) -> Any:
        questions.put(question)
        if (answer := answers.get()) is CancelledError:
            raise CancelledError
        return answer

    try:
        outcome.set_result(work(ask))
    except Exception as error:  # it is raised again in the thread that waits
        outcome.set_exception(error)
    questions.put(None)
