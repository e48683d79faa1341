"""Telling which object or light of a list is which, after the list has been edited."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

Entry = Mapping[str, Any]

_NAMING_KEYS = ("name", "mesh", "type")
_REACH = 32  # entries on either side that an edited one is held against; a scene may have thousands


def origins(old: Sequence[Entry], new: Sequence[Entry]) -> list[int | None]:
    """Return the index in `old` of each entry of `new`, or None for one that was added."""
    found: dict[int, int] = {}
    twins: dict[str, list[int]] = {}
    for index, entry in enumerate(old):
        twins.setdefault(spelling(entry), []).append(index)
    for index, entry in enumerate(new):
        if untouched := twins.get(spelling(entry)):
            found[index] = untouched.pop(0)

    # The rest were edited, removed or added. The most alike are paired first.
    old_left = sorted(index for indices in twins.values() for index in indices)
    new_left = [index for index in range(len(new)) if index not in found]
    settings = {index: _settings(old[index]) for index in old_left}
    pairs = []
    for rank, index in enumerate(new_left):
        own = _settings(new[index])
        for origin in old_left[max(rank - _REACH, 0) : rank + _REACH]:
            shared = own & settings[origin]
            names = sum(key in _NAMING_KEYS for key, _ in shared)
            if shared or (origin == index and len(old) == len(new)):
                pairs.append((-names - len(shared), abs(origin - index), index, origin))
    free = set(old_left)
    for *_, index, origin in sorted(pairs):
        if index not in found and origin in free:
            found[index] = origin
            free.remove(origin)
    return [found.get(index) for index in range(len(new))]


def spelling(value: object) -> str:
    """Return a text by which to compare values.

    Unlike ==, it tells 1 from 1.0 and true, as a GLSL macro does.
    """
    return json.dumps(value, sort_keys=True, default=str)


def _settings(entry: Entry) -> set[tuple[str, str]]:
    return {(key, spelling(value)) for key, value in entry.items() if value not in (None, {})}
