"""Flying: held keys move the eye, and a drag turns the head."""

import math
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from renderer.scene.camera import Camera
from renderer.scene.placement import Array, Bounds
from renderer.scene.view import View
from renderer.viewer import navigation

# Right, up and back. The keys go by their place, whatever the layout prints on them.
WAYS = {
    "W": (0, 0, -1),
    "S": (0, 0, 1),
    "A": (-1, 0, 0),
    "D": (1, 0, 0),
    "E": (0, 1, 0),
    "Q": (0, -1, 0),
}
FOV = 60  # degrees; the usual 30 shows too little of a room
_RADII_A_SECOND = 0.25
_HURRY = 4  # times the speed, with Shift
_PIVOT = 0.25  # radii ahead of the eye, at most, so that orbiting afterwards stays in the room
_LONGEST_STEP = 0.25  # seconds; after a slow frame the eye must not leap


@dataclass
class Flight:
    on: bool = False
    speed: float = 1  # times what suits the scene
    hurried: bool = False
    held: set[str] = field(default_factory=set)  # of WAYS
    _moved_at: float = 0
    _lent: dict[str, Any] = field(default_factory=dict)  # settings, given for the flight alone
    _own: dict[str, Any] = field(default_factory=dict)  # the camera's, from before it

    def widen(self, camera: Camera) -> None:
        self._own = dict(vars(camera))
        self._lent = {"projection": "perspective", "fov": self._own.get("fov", FOV)}
        camera.update(**self._lent)

    def restore(self, camera: Camera) -> None:
        """Take back what `widen` gave, unless it has been edited since."""
        for name, value in self._lent.items():
            if getattr(camera, name) == value:
                vars(camera).pop(name, None)
                if name in self._own:
                    setattr(camera, name, self._own[name])

    def hold(self, key: str) -> None:
        if not self.held:
            self._moved_at = time.monotonic()
        self.held.add(key)

    def advance(self, camera: Camera, view: View, bounds: Bounds) -> None:
        """Move for as long as it has been since the last time.

        Far from the scene, the way to it is short too.
        """
        now = time.monotonic()
        seconds = min(now - self._moved_at, _LONGEST_STEP)
        self._moved_at = now
        right, _, back = view.view_from_world[:3, :3]
        up = np.divide(camera.up, math.hypot(*camera.up))
        way = np.sum([WAYS[key] for key in self.held], axis=0) @ np.array([right, up, back])
        outside = max(math.dist(view.eye, bounds.center) - bounds.radius, 0)
        speed = (_RADII_A_SECOND * bounds.radius + min(outside, 4 * bounds.radius)) * self.speed
        if self.hurried:
            speed *= _HURRY
        step = way / (np.linalg.norm(way) or 1) * speed * seconds
        _stand(camera, view.eye + step, back, view, bounds)


def look(camera: Camera, view: View, bounds: Bounds, left: float, down: float) -> None:
    """Turn about the eye by these degrees."""
    _stand(camera, view.eye, navigation.turned(camera, view, left, down), view, bounds)


def _stand(camera: Camera, eye: Array, back: Array, view: View, bounds: Bounds) -> None:
    to_the_scene = math.dist(eye, bounds.center) - (1 - _PIVOT) * bounds.radius
    ahead = max(_PIVOT * bounds.radius, to_the_scene)
    navigation.place(camera, eye, eye - min(math.dist(view.eye, view.target), ahead) * back)
