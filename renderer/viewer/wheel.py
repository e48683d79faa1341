"""The wheel: it moves the eye towards the surface under the cursor, and on through it."""

import math
import time

from renderer.scene.placement import Array
from renderer.viewer import navigation
from renderer.viewer.layout import WindowLayout
from renderer.viewer.viewport import Viewport

_A_NOTCH = 0.87  # of the distance is left
_PAUSE_SECONDS = 0.5  # after which the surface is looked for again
_SLOP = 4  # pixels


class Wheel:
    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        # Finding it means drawing the scene, so one turn of the wheel keeps it.
        self._goal: Array | None = None
        self._close = 0.0  # nearer to it than this, the steps get no shorter
        self._turned_at = -math.inf

    def turn(self, position: Array, notches: float) -> None:
        viewport = self._viewport
        layout = self._viewport.layout()
        camera = viewport.state.scene.camera
        pane = layout.pane_at(position)
        view = layout.view()
        factor = _A_NOTCH**notches
        if not view.perspective:
            navigation.zoom(camera, view, layout.bounds, factor, layout.ndc(position, pane))
        else:
            seen_at = None if self._goal is None else layout.position(view, self._goal, pane)
            paused = time.monotonic() - self._turned_at > _PAUSE_SECONDS
            if paused or seen_at is None or math.dist(seen_at, position) > _SLOP * layout.scale:
                self._aim(viewport.up_to_date(), position)
            if self._goal is not None:
                navigation.approach(camera, view, layout.bounds, factor, self._goal, self._close)
        self._turned_at = time.monotonic()
        viewport.state.changed(moving=True)

    def _aim(self, layout: WindowLayout, position: Array) -> None:
        if hit := self._viewport.inspector.hit_at(layout, position):
            # The finer a mesh is, the closer there is something to see.
            fineness = math.sqrt(len(hit.call.mesh.mesh.positions))
            self._goal = hit.position
            self._close = hit.call.bounds.radius * min(0.1, 15 / fineness)
        else:
            view = layout.view()
            cursor = layout.ndc(position, layout.pane_at(position))
            self._goal = navigation.unproject(view, cursor, view.target)
            self._close = 0.1 * layout.bounds.radius
