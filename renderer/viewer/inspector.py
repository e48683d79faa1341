"""The probe and the falloff plot, kept up to date as the scene changes."""

import contextlib
import time
from functools import partial
from operator import is_

import numpy as np

from renderer.errors import RendererError
from renderer.gpu.targets import RenderTargets
from renderer.render.feeds.values import is_animated
from renderer.render.inspect.falloff import Falloff, Lobe, read_falloff, read_lobe
from renderer.render.inspect.picking import Hit, pick
from renderer.render.inspect.probe import Probe, read_probe
from renderer.render.inspect.split import Split, read_split
from renderer.scene.material import Material
from renderer.scene.placement import Array
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders
from renderer.viewer.anchor import Anchor, triangle_of
from renderer.viewer.layout import WindowLayout
from renderer.viewer.magnifier import Magnified, samples_of
from renderer.viewer.painter import Painter
from renderer.viewer.side_view import Directions, SideView, light_arriving
from renderer.viewer.source_view import SourceView
from renderer.viewer.state import State

_RESTS = 4  # while a model plays, the probe waits this many times as long as it last took


class Inspector:
    """The probe holds on to a point of the surface, so that the camera can go round its arrows."""

    def __init__(self, state: State, painter: Painter) -> None:
        self._state, self._painter = state, painter
        self.source = SourceView(state, painter)
        self.probe: Probe | None = None
        self.split: Split | None = None  # under radiosity and path tracing
        self.pane = 0
        self.light = 0  # whose arrows are drawn
        self.page = "Terms"  # of the panel's tab
        self.is_new = False  # until the panel has turned to it
        self.is_hidden = False  # the point is out of sight, so the numbers are old
        self.is_stale = False
        self.time = 0.0  # the scene's, when the probe was last read
        self._anchor: Anchor | None = None
        self._rests_until = 0.0
        self._targets = RenderTargets(painter.gpu.ctx)
        self.falloff: Falloff | None = None
        self._plotted: object = None
        self.side_view: SideView | None = None
        self.dragged: Directions | None = None  # in the side view, in place of the probe's
        self._side_view_of: tuple[object, ...] = ()
        self._magnified: tuple[Probe | None, Magnified | None] = None, None

    @property
    def light_index(self) -> int:
        return min(self.light, len(self.probe.lights) - 1) if self.probe else 0

    def hit_at(self, layout: WindowLayout, position: Array) -> Hit | None:
        """Return what is seen at a position in the window."""
        painter = self._painter
        pane = layout.pane_at(position)
        if not (pixel := self._pixel(layout, position, pane)):
            return None
        frame = painter.frames[pane]
        targets = painter.panes[pane].targets
        return painter.forgiving(partial(pick, frame, targets, *pixel))

    def probe_at(self, layout: WindowLayout, position: Array) -> None:
        self.pane = layout.pane_at(position)
        self.source.click(self.pane, self._pixel(layout, position, self.pane))
        self.probe = self._read(layout, position)
        self.is_hidden = False
        self.dragged = None
        if self.probe:
            self._anchor = Anchor.at(self.probe, self._state.scene)
            self.is_new = True
            shares = [(light.diffuse + light.specular).sum() for light in self.probe.lights]
            if any(shares) and not shares[self.light_index]:  # the chosen one does not reach it
                self.light = int(np.argmax(shares))

    def is_due(self, is_playing: bool) -> bool:
        """A picture that plays is never exact, so then the probe reads drafts now and again."""
        has_rested = is_playing and time.monotonic() > self._rests_until
        return self.is_stale and (self._painter.is_exact or has_rested)

    def update(self, layout: WindowLayout) -> None:
        started, self.is_stale = time.monotonic(), False
        if self.probe and self._anchor:
            self._follow(layout, self._anchor.position(self._state.scene))
        if self.probe and not self.is_hidden:  # so that the two tell of one pixel
            x, y, _ = self.probe.spaces.screen
            self.source.pane = self.pane
            self.source.pixel = int(x), int(y)
        self.source.update()
        now = time.monotonic()
        self._rests_until = now + min(_RESTS * (now - started), 1)

    def _follow(self, layout: WindowLayout, point: Array) -> None:
        self.pane = min(self.pane, len(layout.corners) - 1)
        view = layout.view()
        position = layout.position(view, point, self.pane)
        # The panes lie on top of each other.
        if position is not None and layout.arrangement != "side by side":
            self.pane = layout.pane_at(position)
        found = None if position is None else self._read(layout, position)
        near = 0.1 * layout.bounds.radius
        self.is_hidden = not (found and np.linalg.norm(found.position - point) < near)
        if not self.is_hidden:
            self.probe = found

    def plot(self, scene: Scene, obj: Object, material: Material, eye_angle: float) -> bool:
        """Bring `falloff` up to date, and return whether it had to change."""
        painter = self._painter
        constants = {
            name: value for name, value in vars(material).items() if name not in material.maps()
        }
        shaders = (
            list(painter.versions),
            obj.lighting,
            repr((scene.parameters, obj.parameters, obj.defines, obj.bind)),
        )
        moment = (scene.time, scene.frame) if is_animated(painter.programs) else None
        if (key := (shaders, constants, eye_angle, moment)) == self._plotted:
            return False
        self._plotted, self.falloff = key, None
        painter.gpu.start_frame()
        with contextlib.suppress(RendererError):  # drawing has reported it
            draw = partial(
                read_falloff, painter.renderer, self._targets, scene, obj, material, eye_angle
            )
            falloff, errors = painter.gpu.programs.forgiving(draw)
            self.falloff = None if errors else falloff
        return True

    def magnified(self, layout: WindowLayout) -> Magnified | None:
        """Return the picture round the probed pixel. It is read once for each time it is probed."""
        probe, painter = self.probe, self._painter
        if not (probe and self.pane < len(painter.frames)):
            return None
        if self._magnified[0] is not probe and not self.is_stale and not self.is_hidden:
            x, y, _ = probe.spaces.screen
            magnified = Magnified(
                picture=painter.panes[self.pane].picture.read()[::-1],
                pixel=(int(x), int(y)),
                samples=samples_of(painter.frames[self.pane].scene),
                corners=self._corners_in_pane(probe, layout),
            )
            self._magnified = probe, magnified
        return self._magnified[1]

    def _corners_in_pane(self, probe: Probe, layout: WindowLayout) -> Array | None:
        frame = self._painter.frames[self.pane]
        view = layout.view()
        # A vertex shader may have put the triangle elsewhere, and a lens blurs its edges.
        if frame.draw_list.moves_vertices or frame.scene.camera.aperture:
            return None
        if (triangle := triangle_of(probe, self._state.scene)) is None:
            return None
        positions = (layout.position(view, corner, 0) for corner in triangle)
        in_front = [position for position in positions if position is not None]
        return np.subtract(in_front, layout.corners[0]) if len(in_front) == 3 else None

    def look_from_the_side(self) -> bool:
        """Bring `side_view` up to date, and return whether it had to change."""
        probe, painter = self.probe, self._painter
        if not (probe and probe.lights and self.pane < len(painter.frames)):
            return False
        light = probe.lights[self.light_index]
        if self._side_view_of and all(map(is_, self._side_view_of, (light, self.dragged))):
            return False
        self._side_view_of = light, self.dragged
        self.side_view = None
        scene = painter.frames[self.pane].scene
        obj = scene.objects[min(probe.object, len(scene.objects) - 1)]
        material = obj.material_named(probe.material)

        def lobe_for(at: Directions) -> Lobe:
            read = partial(read_lobe, painter.renderer, self._targets, scene, obj, material)
            draw = partial(read, uv=probe.uv, L=at.L, V=at.V, way=at.way)
            return painter.gpu.programs.forgiving(draw)[0]

        with contextlib.suppress(RendererError):  # drawing has reported it
            own = Directions.of(probe, light)
            lobe = lobe_for(own)
            shown = light.diffuse + light.specular
            channel = int(np.argmax(shown if shown.any() else lobe.Kd))
            is_layered = material.clearcoat or any(material.sheen)
            # Gouraud shading mixes other points' terms, and glass passes some of the light on.
            is_plain = probe.shading != "gouraud" and not material.transmission
            self.side_view = SideView(
                directions=self.dragged or own,
                lobe=lobe_for(self.dragged) if self.dragged else lobe,
                lighting=None if is_layered else Shaders.of(scene, obj).lighting,
                channel=channel,
                E=light_arriving(light, lobe, channel) if is_plain else None,
            )
        return True

    def _read(self, layout: WindowLayout, position: Array) -> Probe | None:
        painter = self._painter
        if not (pixel := self._pixel(layout, position, self.pane)):
            return None
        frame = painter.settled_frame(self.pane)
        targets = painter.panes[self.pane].targets
        is_traced = frame.scene.indirect != "ambient" and painter.is_exact
        self.split = painter.forgiving(partial(read_split, frame, *pixel)) if is_traced else None
        self.is_stale = not painter.is_exact
        self.time = frame.clock.time
        return painter.forgiving(partial(read_probe, frame, targets, *pixel))

    def _pixel(self, layout: WindowLayout, position: Array, pane: int) -> tuple[int, int] | None:
        x, y = position - layout.corners[pane]
        drawn = pane < min(len(self._painter.frames), len(self._painter.panes))
        is_inside = 0 <= x < layout.size[0] and 0 <= y < layout.size[1]
        return (int(x), int(y)) if drawn and is_inside else None
