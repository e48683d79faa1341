"""The probe and the falloff plot, kept up to date as the scene changes."""

from functools import partial

import numpy as np

from renderer.gpu.canvas import Canvas
from renderer.gpu.falloff import Falloff, read_falloff
from renderer.gpu.probe import Probe, pick, read_probe
from renderer.scene.material import Material
from renderer.scene.placement import Array
from renderer.scene.scene import Object, Scene
from renderer.viewer.layout import Layout
from renderer.viewer.painter import Painter


class Inspector:
    """The probe holds on to a point of the surface, so that the camera can go round its arrows."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self.probe: Probe | None = None
        self.pane = 0
        self.light = 0  # whose arrows are drawn
        self.is_new = False  # until the panel has turned to it
        self.is_hidden = False  # the point is out of sight, so the numbers are old
        self.is_stale = False
        self._anchor = np.zeros(3)
        self._canvas = Canvas(painter.gpu.ctx)
        self._plot: tuple[object, Falloff | None] = None, None

    @property
    def light_index(self) -> int:
        return min(self.light, len(self.probe.lights) - 1) if self.probe else 0

    def point_at(self, layout: Layout, position: Array) -> Array | None:
        """Return the point of the world that is seen at a position in the window."""
        painter, pane = self._painter, layout.pane_at(position)
        if not (pixel := self._pixel(layout, position, pane)):
            return None
        hit = painter.forgiving(partial(pick, painter.shots[pane], painter.easels[pane].canvas, *pixel))
        return hit and hit.position

    def probe_at(self, layout: Layout, position: Array) -> None:
        self.pane = layout.pane_at(position)
        self.probe, self.is_hidden = self._read(layout, position), False
        if self.probe:
            self._anchor, self.is_new = self.probe.position, True

    def update(self, layout: Layout) -> None:
        self.is_stale = False
        if self.probe is None:
            return
        self.pane, view = min(self.pane, len(layout.corners) - 1), layout.view()
        position = layout.position(view, self._anchor, self.pane)
        found = None if position is None else self._read(layout, position)
        near = 0.1 * layout.bounds.radius
        self.is_hidden = not (found and np.linalg.norm(found.position - self._anchor) < near)
        if not self.is_hidden:
            self.probe = found

    def falloff(self, scene: Scene, obj: Object | None, material: Material, eye_angle: float) -> Falloff | None:
        """Return None while the lighting file is broken."""
        painter, own = self._painter, obj or scene
        key = list(painter.editions), own.lighting, repr((scene.parameters, own.parameters)), scene.time, eye_angle
        constants = [value for name, value in vars(material).items() if name not in material.maps()]
        if (key, constants) != self._plot[0]:
            draw = partial(read_falloff, painter.gpu, self._canvas, scene, obj, material, eye_angle)
            plot, errors = painter.gpu.library.forgiving(draw)
            self._plot = (key, constants), None if errors else plot
        return self._plot[1]

    def _read(self, layout: Layout, position: Array) -> Probe | None:
        painter = self._painter
        if not (pixel := self._pixel(layout, position, self.pane)):
            return None
        return painter.forgiving(
            partial(read_probe, painter.shots[self.pane], painter.easels[self.pane].canvas, *pixel)
        )

    def _pixel(self, layout: Layout, position: Array, pane: int) -> tuple[int, int] | None:
        x, y = position - layout.corners[pane]
        drawn = pane < min(len(self._painter.shots), len(self._painter.easels))
        return (int(x), int(y)) if drawn and 0 <= x < layout.size[0] and 0 <= y < layout.size[1] else None
