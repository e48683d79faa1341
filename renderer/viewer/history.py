"""Undo and redo.

A step back puts the old values into the same objects, so a program's Scene stays its own.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from renderer.scene.scene import Scene
from renderer.scene.settings import Settings
from renderer.viewer.merging import snapshot

_STEPS = 200
# Moving the camera and letting time pass are looking, not editing.
_LOOKING = {"time", "model_camera", "eye", "target", "up", "orbit"}


class Version(NamedTuple):
    summary: dict[str, Any]  # equal for as long as nothing has been edited
    contents: list[tuple[Any, Any]]  # each dict and list of the scene, with a copy of it


class History:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._versions = [_version(scene)]
        self._index = 0

    def record(self) -> None:
        """Make one step of whatever has been edited since the last time."""
        if _summary(self._scene) != self._versions[self._index].summary:
            done = self._versions[: self._index + 1]  # what was undone can no longer be redone
            self._versions = [*done[-_STEPS:], _version(self._scene)]
            self._index = len(self._versions) - 1

    def step(self, count: int) -> bool:
        """Go back with -1 or forward with 1, and return whether there was a step to take."""
        self.record()
        if not 0 <= self._index + count < len(self._versions):
            return False
        self._index += count
        scene = self._scene
        looking = _looking(self._scene)
        for container, copy in self._versions[self._index].contents:
            container.clear()
            if isinstance(container, dict):
                container.update(copy)
            else:
                container.extend(copy)
        for owner, values in zip((scene, scene.camera), looking, strict=True):
            for name in _LOOKING:
                vars(owner).pop(name, None)
            vars(owner).update(values)
        return True


def _looking(scene: Scene) -> list[dict[str, Any]]:
    return [
        {name: vars(owner)[name] for name in _LOOKING & vars(owner).keys()}
        for owner in (scene, scene.camera)
    ]


def _summary(scene: Scene) -> dict[str, Any]:
    summary: dict[str, Any] = snapshot(scene)
    for values in (summary, summary["camera"]):
        for name in _LOOKING:
            values.pop(name, None)
    return summary


def _version(scene: Scene) -> Version:
    contents = [(container, container.copy()) for container in _containers(scene)]
    return Version(_summary(scene), contents)


def _containers(value: Any) -> Iterator[Any]:
    value = vars(value) if isinstance(value, Settings) else value
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from _containers(item)
