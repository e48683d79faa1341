"""A query that leaves out what twins draw. OpenGL has no pause, so it is ended and begun anew."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import moderngl

_COUNTS = ("samples", "primitives", "elapsed")


class PausableQuery:
    """Stands in for the compiled object inside a moderngl.Query. `running` is its context's."""

    def __init__(self, query: Any, running: list["PausableQuery"]) -> None:
        self._query, self._running = query, running
        self._earlier = Counter[str]()  # before the last pause
        self._is_deciding = False

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._query, name)
        return value + self._earlier[name] if name in _COUNTS else value

    def begin(self) -> None:
        self._query.begin()
        self._earlier.clear()
        self._running.append(self)

    def end(self) -> None:
        self._query.end()
        self._running.remove(self)

    def begin_render(self) -> None:
        """Draw on the condition that a sample passed, which is certain if one did earlier."""
        self._is_deciding = not self._earlier["samples"]
        if self._is_deciding:
            self._query.begin_render()

    def end_render(self) -> None:
        if self._is_deciding:
            self._query.end_render()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._query.end()
        for name in _COUNTS:
            with contextlib.suppress(moderngl.Error):  # it was not made to count that
                self._earlier[name] += getattr(self._query, name)
        try:
            yield
        finally:
            self._query.begin()
