"""What the window feeds to shaders as it runs: the frame's number, the time since the last one, and
the mouse and the keys.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from renderer.scene.scene import Scene


@dataclass
class Clock:
    """These are laid over the scene and not kept in it, so that a saved scene does not have to run
    them all again.
    """

    frames: int = 0  # since the scene's own
    time_step: float | None = None
    mouse: tuple[float, ...] | None = None
    # By key: the first and the last frame of each time that it was down. None is until now.
    presses: dict[str, list[tuple[int, int | None]]] = field(default_factory=dict)

    def over(self, scene: Scene) -> Scene:
        given: dict[str, Any] = {"time_step": self.time_step, "mouse": self.mouse}
        given = {name: value for name, value in given.items() if value is not None}
        if self.presses:
            given["keys"] = (*scene.keys, *self._keys())
        return scene.with_time().replace(frame=max(scene.frame + self.frames, 0), **given)

    def advance(self, scene: Scene, seconds: float | None = None) -> None:
        """Go on by one frame, which took so many seconds, or else the scene's own time step."""
        scene.time = scene.with_time().time + (scene.time_step if seconds is None else seconds)
        self.frames, self.time_step = self.frames + 1, seconds

    def reset(self, scene: Scene) -> None:
        scene.time, self.frames = 0, -scene.frame
        self.presses = {}

    def press_key(self, name: str, scene: Scene) -> None:
        """It is down from the next frame on."""
        earlier = self.presses.get(name, [])
        # Two presses toggle a key back, so only an odd one need be kept.
        kept = earlier[-1:] if len(earlier) % 2 else []
        self.presses[name] = [*kept, (max(scene.frame + self.frames + 1, 0), None)]

    def release_keys(self, names: Iterable[str], scene: Scene) -> None:
        """However short a press is, one frame sees it."""
        for name in self.presses.keys() & set(names):
            first, last = self.presses[name][-1]
            if last is None:
                self.presses[name][-1] = first, max(first, scene.frame + self.frames)

    def _keys(self) -> Iterator[str]:
        for name, presses in self.presses.items():
            yield from (f"{name}@{first}-{'' if last is None else last}" for first, last in presses)

    def press(self, x: float, y: float) -> None:
        self.mouse = x, y, x, y

    def move(self, x: float, y: float) -> None:
        self.mouse = x, y, *(self.mouse or (0, 0, 0, 0))[2:]

    def release(self) -> None:
        if self.mouse:
            self.mouse = *self.mouse[:2], -abs(self.mouse[2]), self.mouse[3]

    def drawn(self) -> None:
        """A click's y is positive for one frame alone."""
        if self.mouse:
            self.mouse = *self.mouse[:3], -abs(self.mouse[3])
