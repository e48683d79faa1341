"""What the mouse does over the picture."""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from renderer.scene.placement import Array
from renderer.viewer import editor, flying, gizmo, light_handles, navigation, section
from renderer.viewer.layout import WindowLayout
from renderer.viewer.lighting import as_lit, turn_environment
from renderer.viewer.viewport import Viewport
from renderer.viewer.wheel import Wheel

GESTURES = {
    "Left drag": "orbit",
    "Right or middle drag": "pan (Shift and left too)",
    "Wheel": "move to what is under the cursor",
    "Click": "probe a pixel",
    "Double click": "set the pivot",
    "Click an error": "open your editor there",
    "Wheel over a light": "set its distance",
    "Ctrl and drag": "turn the environment",
    "Drop a file": "a mesh, scene, shader or panorama",
}

_DEGREES_A_PIXEL = 0.4
_LOOK_DEGREES_A_PIXEL = 0.2
_A_NOTCH = 1.2  # times a light's distance, or the speed of flight
_SLOP = 4  # pixels that a click may wander
_DOUBLE_CLICK_SECONDS = 0.35
_GRIP = 1.4 * light_handles.RADIUS  # pixels from a handle's centre

Drag = Callable[[Array, Array], None]  # takes the last position and the new one


class Pointer:
    def __init__(self, viewport: Viewport) -> None:
        self._viewport, self._state = viewport, viewport.state
        self.position = np.zeros(2)
        self.button: int | None = None  # the one that is held
        self._drag: Drag = self._orbit
        self._pane = 0
        self._pressed_at = self.position
        self._wandered = False
        self._clicked_at, self._clicked_when = self.position, -math.inf
        self._wheel = Wheel(viewport)
        self._light: int | None = None  # that the wheel is moving; it may have left the cursor

    @property
    def moves_camera(self) -> bool:
        return self.button is not None and self._wandered and self._drag in (self._orbit, self._pan)

    def press(self, button: int, pans: bool, turns_environment: bool = False) -> None:
        if self.button is None:
            self.button = button
            self._pressed_at = self.position
            self._wandered = False
            self._pane = self._viewport.layout().pane_at(self.position)
            self._drag = self._pan if pans else self.grip() or self._orbit
            if turns_environment and as_lit(self._state.scene).environment:
                self._drag = self._turn_environment
            if self._drag == self._orbit and "mouse_and_click" in self._viewport.painter.inputs:
                self._state.clock.press(*self._in_picture())
                self._state.changed(moving=True)

    def move(self, position: Array) -> None:
        last = self.position if self._wandered else self._pressed_at
        self.position = position
        if self.button is not None and (self._wandered or not self._near(self._pressed_at, _SLOP)):
            self._wandered = True
            self._pane = min(self._pane, len(self._viewport.layout().corners) - 1)
            self._drag(last, position)
        self._light = None
        self._feed_shaders()

    def release(self, button: int) -> None:
        if button == self.button:
            self.button = None
            if "mouse_and_click" in self._viewport.painter.inputs:
                self._state.clock.release()
                self._state.changed()
            if self._drag == self._orbit and not self._wandered:
                self._click()

    def scroll(self, notches: float) -> None:
        state = self._state
        layout = self._viewport.layout()
        self._light = self._light_under_cursor(layout) if self._light is None else self._light
        if self._light is not None:
            state.say(light_handles.set_distance(layout, self._light, _A_NOTCH**-notches))
            state.changed(moving=True)
        elif state.flight.on:
            state.flight.speed = float(np.clip(state.flight.speed * _A_NOTCH**notches, 1e-4, 100))
            state.say(f"speed x {state.flight.speed:.2g}")
            state.redraw()
        else:
            self._wheel.turn(self.position, notches)

    def grip(self) -> Drag | None:
        """Return how to drag the light, the section or the wipe that is under the cursor, if one
        is.
        """
        layout = self._viewport.layout()
        if (index := self._light_under_cursor(layout)) is not None:
            return partial(self._move_light, index, light_handles.is_behind(layout, index))
        for arrow in gizmo.arrows(self._viewport, layout, layout.pane_at(self.position)).values():
            if arrow.is_at(self.position, layout.scale):
                return partial(gizmo.drag, self._viewport, arrow)
        at = section.handle(layout, layout.pane_at(self.position))
        if at is not None and self._near(at, _GRIP):
            return self._move_section
        wipes = self._state.comparison.wipes if layout.arrangement == "wipe" else ()
        for index, share in enumerate(wipes):
            if abs(share * layout.size[0] - self.position[0]) < 10 * layout.scale:
                return partial(self._move_wipe, index)
        return None

    def _light_under_cursor(self, layout: WindowLayout) -> int | None:
        handles = light_handles.handles(layout, layout.pane_at(self.position))
        for index, position in handles.items():
            if self._near(position, _GRIP):
                return index
        return None

    def _feed_shaders(self) -> None:
        """Shadertoy's mouse moves only while a button is held. The others follow the cursor."""
        inputs = self._viewport.painter.inputs
        is_held = self.button is not None and self._drag == self._orbit
        if "mouse" in inputs or ("mouse_and_click" in inputs and is_held):
            x, y = self._in_picture()
            width, height = self._viewport.layout().size
            if self.button is not None or (0 <= x < width and 0 <= y < height):
                self._state.clock.move(x, y)
                self._state.animated()

    def _in_picture(self) -> tuple[float, float]:
        """Return the cursor's pixel in its pane, from the bottom left."""
        layout = self._viewport.layout()
        x, y = (self.position - layout.corners[layout.pane_at(self.position)]).tolist()
        return x, layout.size[1] - 1 - y

    def _near(self, position: Array, pixels: float) -> bool:
        return math.dist(position, self.position) <= pixels * self._viewport.window.scale

    def _click(self) -> None:
        viewport, now = self._viewport, time.monotonic()
        if place := editor.place_of_error(viewport, self.position):
            self._state.say(editor.open_at(*place))
            return
        layout = viewport.up_to_date()
        if end := gizmo.end_at(layout, self.position):
            navigation.look_from(self._state.scene.camera, *end.orbit)
            self._state.changed()
            return
        if now - self._clicked_when < _DOUBLE_CLICK_SECONDS and self._near(self._clicked_at, _SLOP):
            viewport.inspector.probe, self._clicked_when = None, -math.inf
            if hit := viewport.inspector.hit_at(layout, self.position):
                navigation.set_pivot(self._state.scene.camera, layout.view(), hit.position)
                self._state.changed()
            return
        if self._state.has_ui:
            viewport.inspector.probe_at(layout, self.position)
        # Probing may have taken a while.
        self._clicked_at = self.position
        self._clicked_when = time.monotonic()

    def _orbit(self, last: Array, position: Array) -> None:
        layout = self._viewport.layout()
        camera = self._state.scene.camera
        right, down = (position - last) / layout.scale
        if self._state.flight.on:
            turn = -right * _LOOK_DEGREES_A_PIXEL, down * _LOOK_DEGREES_A_PIXEL
            flying.look(camera, layout.view(), layout.bounds, *turn)
        else:
            turn = -right * _DEGREES_A_PIXEL, down * _DEGREES_A_PIXEL
            navigation.orbit(camera, layout.view(), *turn)
        self._state.changed(moving=True)

    def _pan(self, last: Array, position: Array) -> None:
        layout = self._viewport.layout()
        start = layout.ndc(last, 0)
        end = layout.ndc(position, 0)
        navigation.pan(self._state.scene.camera, layout.view(), start, end)
        self._state.changed(moving=True)

    def _move_light(self, index: int, behind: bool, _: Array, position: Array) -> None:
        layout = self._viewport.layout()
        light_handles.drag(layout, index, layout.ndc(position, self._pane), behind)
        self._state.changed(moving=True)

    def _turn_environment(self, last: Array, position: Array) -> None:
        right = (position[0] - last[0]) / self._viewport.window.scale
        turn_environment(self._state, right * _DEGREES_A_PIXEL)

    def _move_section(self, last: Array, position: Array) -> None:
        section.drag(self._viewport.layout(), position - last)
        self._state.changed(moving=True)

    def _move_wipe(self, index: int, _last: Array, position: Array) -> None:
        wipes = self._state.comparison.wipes
        if index < len(wipes):
            low, _, high = [0.01, *wipes, 0.99][index : index + 3]  # its neighbours
            wipes[index] = float(np.clip(position[0] / self._viewport.layout().size[0], low, high))
            self._viewport.inspector.is_stale = True  # the probed point may now be in another pane
