"""How long the driver takes over each of the user's passes."""

import contextlib
from collections.abc import Hashable, Iterator

import moderngl


class PassTimer:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._query: moderngl.Query | None = None
        self._pictures: dict[str, Hashable] = {}  # that each time is for
        self.seconds: dict[str, float] = {}

    def turn_on(self) -> None:
        """It is off at first, since it waits for each pass to end."""
        self._query = self._ctx.query(time=True)

    def start_frame(self) -> None:
        self._pictures = {}

    @contextlib.contextmanager
    def timing(self, name: str, picture: Hashable) -> Iterator[None]:
        """The tiles and samples of one picture add up, and another picture starts again."""
        if self._query is None:
            yield
            return
        with self._query:
            yield
        so_far = self.seconds[name] if self._pictures.get(name) == picture else 0
        self.seconds[name], self._pictures[name] = so_far + self._query.elapsed / 1e9, picture
