"""Where the pictures are in the window. Positions are in pixels from its top left."""

import math

import numpy as np

from renderer.scene.camera import Camera
from renderer.scene.model_choices import chosen_camera, with_model_choices
from renderer.scene.placement import Array, Bounds
from renderer.scene.scene import MAX_LINE_WIDTH, Scene
from renderer.scene.view import View, eye_and_target, view_of
from renderer.viewer import navigation
from renderer.viewer.state import State

PANEL_WIDTH = 320  # at a scale of 1
_SOURCE_SHARE = 0.56  # of the width that the panel leaves
_NARROWEST_SOURCE = 300  # at a scale of 1; rather than be narrower, it takes the panel's place
PANEL_COLOR = 0.105, 0.112, 0.13


class WindowLayout:
    """The picture's area is at the top left, and holds one pane for each variant.

    Under it are the caption and the timeline, and to its right the source and then the panel. The
    panes have one size and one camera. Under a wipe or a difference they lie on top of each other.
    """

    def __init__(
        self, state: State, window: tuple[int, int], scale: float, bounds: Bounds, zoom: float = 1
    ) -> None:
        """`zoom` is the part of the scale that the user has set for a projector, which thickens
        lines too.
        """
        self.state = state
        self.scale = scale
        self.bounds = bounds
        self._zoom = zoom
        # A narrow scene leaves the panel more.
        room = max(window[0] * 2 // 3, window[0] - state.scene.size[0])
        self.panel_width = min(round(PANEL_WIDTH * scale), room) if state.panel else 0
        beside_panel = _SOURCE_SHARE * (window[0] - self.panel_width)
        if state.source and beside_panel < _NARROWEST_SOURCE * scale:
            self.panel_width = 0
        self.window = window
        free = window[0] - self.panel_width
        self.source_width = round(_SOURCE_SHARE * free) if state.source else 0
        width = max(free - self.source_width, 1)
        height = max(window[1] - state.strips_height, 1)
        self.area = width, height
        self.variants = state.comparison.shown
        self.arrangement = state.comparison.arrangement if self.variants else None
        count = len(self.variants) or 1

        self.size = self.area
        self.corners = [(0, 0)] * count
        if self.arrangement == "side by side":
            self._tile(count)

    def _tile(self, count: int) -> None:
        """Set the panes in the grid that shows the model largest."""
        width, height = self.area

        def merit(columns: int) -> float:
            model_height = min(width / columns / self._shape(), height / math.ceil(count / columns))
            # An empty cell looks like a fault.
            return model_height if count % columns else 1.3 * model_height

        columns = max(range(1, count + 1), key=merit)
        rows = math.ceil(count / columns)
        self.size = max(width // columns, 1), max(height // rows, 1)
        self.corners = []
        for pane in range(count):
            row, column = divmod(pane, columns)
            indent = max(columns * (row + 1) - count, 0) / 2  # centres a short row
            self.corners.append((int((column + indent) * self.size[0]), row * self.size[1]))

    def scenes(self) -> list[Scene]:
        now = with_model_choices(self.state.clock.over(self.state.scene))
        base = now.replace(camera=self.camera(), size=self.size)
        base.line_width = min(base.line_width * max(2 * self._zoom - 1, 1), MAX_LINE_WIDTH)
        return [variant.of(base) for variant in self.variants] or [base]

    def camera(self, size: tuple[int, int] | None = None) -> Camera:
        """Return the scene's camera, with a wider view if a pane is too narrow for what it should
        show.
        """
        camera = chosen_camera(self.state.scene)
        width, height = size or self.size
        wider = self._shape() * height / width
        if (width, height) == self.area and wider <= 1.001:
            return camera
        eye, target = eye_and_target(camera, self.bounds, self.area[0] / self.area[1])
        fov = 2 * math.degrees(math.atan(math.tan(math.radians(camera.fov) / 2) * max(wider, 1)))
        return camera.replace(eye=eye, target=target, fov=min(fov, 179))

    def view(self) -> View:
        return view_of(self.camera(), self.bounds, self.size[0] / self.size[1])

    def span(self, pane: int) -> tuple[int, int]:
        """Return the first column of a pane that is seen, and the one after its last."""
        if self.arrangement != "wipe":
            return 0, self.size[0]
        left, right = [0, *self.state.comparison.wipes, 1][pane : pane + 2]
        return round(left * self.size[0]), round(right * self.size[0])

    def pane_at(self, position: Array) -> int:
        """Return the pane that is seen at a position, or else the last."""
        for pane in reversed(range(len(self.corners))):
            x, y = position - self.corners[pane]
            if self.span(pane)[0] <= x < self.span(pane)[1] and 0 <= y < self.size[1]:
                return pane
        return len(self.corners) - 1

    def ndc(self, position: Array, pane: int) -> Array:
        coordinates: Array = ((position - self.corners[pane]) / self.size * 2 - 1) * (1, -1)
        return coordinates

    def position(self, view: View, point: Array, pane: int) -> Array | None:
        """Return where a point of the world appears, or None if it is behind the eye."""
        ndc = navigation.project(view, point)
        return None if ndc is None else (ndc * (1, -1) + 1) / 2 * self.size + self.corners[pane]

    def _shape(self) -> float:
        """Return the width over the height that the model needs."""
        x, y, z = self.bounds.high - self.bounds.low
        widest = max(self.area[0] / self.area[1], self.state.composed_for)
        needed = max(x / y, z / y, 1) if y > 0 else np.inf
        return float(min(needed, widest))
