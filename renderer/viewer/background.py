"""A result that the panel shows once it is there, worked out off the main thread."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from renderer.errors import RendererError
from renderer.formats.files.progress import Progress
from renderer.viewer.loader import Finish, Load

T = TypeVar("T")


class Background(Generic[T]):
    """Holds the result for one key, and works on one at a time."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._load: Load | None = None
        self._key: object = None
        self._result: T | None = None

    @property
    def failure(self) -> str:
        outcome = self._load and self._load.outcome
        return str(outcome) if isinstance(outcome, RendererError) else ""

    def result(self, key: object, work: Callable[[], T]) -> T | None:
        is_working = self._load is not None and self._load.outcome is None
        if key != self._key and not is_working:

            def run(_: Progress) -> Finish:
                return partial(self._keep, work())

            self._key, self._result = key, None
            self._load = Load("", run, self._wake)
        if self._load and callable(self._load.outcome):
            self._load.outcome()
        return self._result if key == self._key else None

    def _keep(self, result: T) -> None:
        self._result = result
