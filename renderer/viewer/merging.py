"""Joining the edits made in a scene file with those made in the window: a three-way merge."""

from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from renderer.scene.lights import Light
from renderer.scene.material import Texture
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.settings import Settings

_POSE = ("eye", "target", "orbit")


def snapshot(value: Any) -> Any:
    """Return scene data as plain values, in which meshes and pictures are their paths."""
    if isinstance(value, Settings):
        kind = {"type": value.type} if isinstance(value, Light) else {}
        return kind | snapshot({name: own for name, own in vars(value).items() if name != "pixels"})
    if isinstance(value, dict):
        return {name: snapshot(own) for name, own in value.items()}
    if isinstance(value, list | tuple):
        return [snapshot(item) for item in value]
    if isinstance(value, np.ndarray):
        return xxh3_64_hexdigest(value.tobytes())
    return value.path if isinstance(value, Mesh) else value


def apply_edits(scene: Scene, before: dict[str, Any], after: Scene) -> None:
    """Make in `scene` the edits that turned a file's snapshot `before` into `after`.

    Edits made here stay.
    """
    _merged(scene, before, after)
    if any(before["camera"].get(name) != snapshot(vars(after.camera).get(name)) for name in _POSE):
        scene.camera.update(**{name: getattr(after.camera, name) for name in _POSE})


def _merged(current: Any, before: Any, after: Any) -> Any:
    if before == snapshot(after):
        return current
    if type(current) is not type(after) or isinstance(after, Texture):
        return after
    if isinstance(after, list) and _are_entries([*current, *after]):
        return _merged_entries(current, before or [], after)
    if not isinstance(after, Settings | dict):
        return after
    before = before if isinstance(before, dict) else {}
    values, new = (vars(current), vars(after)) if isinstance(after, Settings) else (current, after)
    for name in before.keys() - new.keys():
        values.pop(name, None)
    for name, value in new.items():
        merged = _merged(values.get(name), before.get(name), value)
        if merged is not None or name in values:
            values[name] = merged
    return current


def _are_entries(items: list[object]) -> bool:
    return all(isinstance(item, Object | Light) for item in items)


def _merged_entries(current: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    """Join two lists of objects or lights, from each of which some may have been removed, and
    others added.
    """
    from renderer.formats.scenes.entries import origins

    if len(current) == len(before) and all(isinstance(item, Object) for item in current):
        # The window never adds or removes one.
        current_origins: list[int | None] = list(range(len(current)))
    else:
        current_origins = origins(before, snapshot(current))
    in_window = dict(zip(current_origins, current, strict=True))
    merged = []
    for origin, entry in zip(origins(before, snapshot(after)), after, strict=True):
        if origin is not None and origin in in_window:
            merged.append(_merged(in_window[origin], before[origin], entry))
        # Or else the window has removed it.
        elif origin is None or before[origin] != snapshot(entry):
            merged.append(entry)
    pairs = zip(current_origins, current, strict=True)
    added_in_window = [entry for origin, entry in pairs if origin is None]
    return merged + added_in_window
