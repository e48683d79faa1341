"""The moment that a frame shows."""

from typing import NamedTuple

from renderer.scene.scene import Scene


class Moment(NamedTuple):
    time: float = 0.0  # seconds
    frame: int = 0
    step: float = Scene.time_step  # seconds from one frame to the next

    def at_frame(self, number: int) -> "Moment":
        """Return the moment of an earlier frame."""
        time = self.time - (self.frame - number) * self.step
        if number == 0:  # every later frame must lead back to the very same start
            time = round(time, 9) + 0.0
        return self._replace(time=time, frame=number)
