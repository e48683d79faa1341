"""The axis gizmo in the picture's corner, and the arrows that move the chosen object."""

import math
from typing import NamedTuple

import numpy as np

from renderer.scene.placement import Array
from renderer.viewer import navigation
from renderer.viewer.layout import WindowLayout
from renderer.viewer.viewport import Viewport

# Pixels, at a scale of 1.
END_RADIUS = 9
_GIZMO_RADIUS = 32
_ARROW_LENGTH = 90
_GRIP = 8
_SHORTEST = 0.2  # of an arrow's length; one that points more nearly at the eye cannot be dragged


class End(NamedTuple):
    """One end of an axis, in the gizmo."""

    axis: int
    sign: int
    position: Array

    @property
    def orbit(self) -> tuple[float, float]:
        """The camera's, to look from this end."""
        x, y, z = self.sign * np.eye(3)[self.axis] + 0
        return math.degrees(math.atan2(x, z)), 90 * y


def is_shown(layout: WindowLayout) -> bool:
    state = layout.state
    is_wanted = state.tab == "View" or state.move_handles
    return bool(state.panel and state.scene.objects and is_wanted)


def center(layout: WindowLayout) -> Array:
    margin = (_GIZMO_RADIUS + 2 * END_RADIUS) * layout.scale
    return np.array([layout.area[0] - margin, margin])


def ends(layout: WindowLayout) -> list[End]:
    """Return the six, from the farthest to the nearest."""
    axes = layout.view().view_from_world[:3, :3].T  # each as the eye sees it
    order = sorted((sign * axes[axis, 2], axis, sign) for axis in range(3) for sign in (1, -1))
    reach = _GIZMO_RADIUS * layout.scale * np.array([1, -1])
    return [
        End(axis, sign, center(layout) + sign * reach * axes[axis, :2]) for _, axis, sign in order
    ]


def end_at(layout: WindowLayout, position: Array) -> End | None:
    for end in reversed(ends(layout)) if is_shown(layout) else ():
        if math.dist(end.position, position) <= END_RADIUS * layout.scale:
            return end
    return None


class Arrow(NamedTuple):
    start: Array  # in the window
    tip: Array
    step: Array  # in the world, from the one to the other
    pivot: Array  # where it starts, in the world

    def is_at(self, position: Array, scale: float) -> bool:
        t = np.clip(self.parameter_at(position), 0.15, 1)  # the three meet at their starts
        return math.dist(self.start + t * (self.tip - self.start), position) <= _GRIP * scale

    def parameter_at(self, position: Array) -> float:
        """Project a position onto the arrow: 0 at its start, and 1 at its tip."""
        way = self.tip - self.start
        return float((position - self.start) @ way / (way @ way))


def arrows(viewport: Viewport, layout: WindowLayout, pane: int) -> dict[int, Arrow]:
    """Return those of the chosen object, by axis."""
    state, frames = layout.state, viewport.painter.frames
    if not (state.move_handles and state.panel and frames):
        return {}
    if not (instance := frames[0].draw_list.instances.get(state.selected + 1)):
        return {}
    view = layout.view()
    pivot = instance.bounds.center + frames[0].origin
    if (start := layout.position(view, pivot, pane)) is None:
        return {}
    pixels = _ARROW_LENGTH * layout.scale
    beside = navigation.unproject(view, layout.ndc(np.add(start, (0, pixels)), pane), pivot)
    found = {}
    for axis, step in enumerate(math.dist(beside, pivot) * np.eye(3)):
        tip = layout.position(view, pivot + step, pane)
        if tip is not None and math.dist(start, tip) > _SHORTEST * pixels:
            found[axis] = Arrow(start, tip, step, pivot)
    return found


def drag(viewport: Viewport, arrow: Arrow, last: Array, position: Array) -> None:
    """Slide the object along an arrow, so that the point that was taken stays with the hand."""
    state = viewport.state
    layout = viewport.layout()
    if state.selected >= len(state.scene.objects):
        return
    viewport.hold_camera()
    before, after = (_along(layout, arrow, at) for at in (last, position))
    if before is None or after is None:
        return
    obj = state.scene.objects[state.selected]
    step = (after - before) * arrow.step
    if obj.matrix is not None:  # which is applied after the translation
        step = np.linalg.pinv(np.array(obj.matrix)[:3, :3]) @ step
    obj.translate = obj.translate + step
    state.changed(moving=True)


def _along(layout: WindowLayout, arrow: Arrow, position: Array) -> float | None:
    """Return how many steps along an arrow's line a position is, or None beyond its horizon."""
    t = arrow.parameter_at(position)
    w_from_world = layout.view().clip_from_world[3]
    w_start = w_from_world @ (*arrow.pivot, 1)
    w_tip = w_from_world @ (*(arrow.pivot + arrow.step), 1)
    # As in perspective-correct interpolation, it is 1 / w that is linear on the screen.
    inverse_w = (1 - t) / w_start + t / w_tip
    return float(t / w_tip / inverse_w) if inverse_w * w_start > 0.02 else None
