"""The one cache of what passes have worked out.

A cached pass is a function of the values that it is given, so those values are its key. It reads
nothing else: a pass that is given no frame cannot depend on some part of one by mistake.

    @cached
    def _draw_tile(tile: Tile, draws: Draws) -> None: ...

The first argument is the owner. A result is kept for as long as its owner is, and must not refer
to it. By default an owner has one result, as a framebuffer holds one picture.
"""

import weakref
from collections.abc import Callable, Generator
from functools import partial
from pathlib import PurePath
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, overload

import numpy as np

Given = ParamSpec("Given")
Result = TypeVar("Result")
Progress = TypeVar("Progress")

_PLAIN = str, int, float, bytes, type(None), PurePath, np.generic


class _Entry(NamedTuple):
    key: object
    result: Any


# By owner, then by pass. The entry that was used last comes first.
_entries: weakref.WeakKeyDictionary[Any, dict[object, list[_Entry]]] = weakref.WeakKeyDictionary()


class Keyed:
    """A value that is more than its identity, and says what: equal keys draw alike."""

    @property
    def key(self) -> object:
        raise NotImplementedError


def key_of(value: object) -> object:
    """Return what stays equal for as long as a value does, without keeping it alive.

    Numbers, arrays and containers go by their contents. Any other object goes by its identity, and
    so must not change: a texture, a prepared mesh, a frame.
    """
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, dict):
        return {name: key_of(each) for name, each in value.items()}
    if isinstance(value, Keyed):
        return value.key
    return id(value), weakref.ref(value)  # an id alone could pass to a later object


def forget(owner: object) -> None:
    """Drop an owner's results before it goes itself."""
    _entries.pop(owner, None)


class _Results:
    def __init__(self, kept: int) -> None:
        self._kept = kept

    def has(self, owner: object, *values: object) -> bool:
        """Say whether the result for these values is at hand."""
        return self._find(owner, values) is not None

    def latest(self, owner: object) -> Any:
        """Return the result that was used last, whatever it was for, or None."""
        entries = self._entries_of(owner)
        return entries[0].result if entries else None

    def _entries_of(self, owner: object) -> list[_Entry]:
        if (by_pass := _entries.get(owner)) is None:
            by_pass = _entries[owner] = {}
        return by_pass.setdefault(self, [])

    def _find(self, owner: object, values: tuple[object, ...]) -> _Entry | None:
        entries = self._entries_of(owner)
        key = key_of(values) if entries else None
        for place, entry in enumerate(entries):
            if entry.key == key:
                entries.insert(0, entries.pop(place))
                return entry
        return None

    def _make_room(self, owner: object) -> None:
        """Call this before the pass runs: one that fails leaves its owner half drawn."""
        del self._entries_of(owner)[self._kept - 1 :]

    def _keep(self, owner: object, values: tuple[object, ...], result: object) -> None:
        # The key is taken now, since only a linked program can say what it reads.
        self._entries_of(owner).insert(0, _Entry(key_of(values), result))


class Cached(_Results, Generic[Given, Result]):
    def __init__(self, make: Callable[Given, Result], kept: int) -> None:
        super().__init__(kept)
        self._make = make

    def __call__(self, *given: Given.args, **named: Given.kwargs) -> Result:
        owner, values = given[0], (*given[1:], *named.values())
        result: Result
        if entry := self._find(owner, values):
            result = entry.result
        else:
            self._make_room(owner)
            result = self._make(*given, **named)
            self._keep(owner, values, result)
        return result


class CachedSteps(_Results, Generic[Given, Progress, Result]):
    """A pass that yields its progress now and then, so that a window stays alive."""

    def __init__(self, make: Callable[Given, Generator[Progress, None, Result]], kept: int) -> None:
        super().__init__(kept)
        self._make = make

    def __call__(
        self, *given: Given.args, **named: Given.kwargs
    ) -> Generator[Progress, None, Result]:
        owner, values = given[0], (*given[1:], *named.values())
        result: Result
        if entry := self._find(owner, values):
            result = entry.result
        else:
            self._make_room(owner)
            result = yield from self._make(*given, **named)
            self._keep(owner, values, result)
        return result


@overload
def cached(make: Callable[Given, Result], /) -> Cached[Given, Result]: ...
@overload
def cached(*, kept: int) -> Callable[[Callable[Given, Result]], Cached[Given, Result]]: ...
def cached(make: Any = None, /, *, kept: int = 1) -> Any:
    """Run a pass only for values that its owner has no result for. It may have `kept` of them."""
    return Cached(make, kept) if make else partial(Cached, kept=kept)


def cached_steps(
    *, kept: int
) -> Callable[
    [Callable[Given, Generator[Progress, None, Result]]], CachedSteps[Given, Progress, Result]
]:
    return partial(CachedSteps, kept=kept)
