"""The part of the window that shows the scene: its layout, and drawing it again when it is out of
date.
"""

import contextlib
import time
from collections.abc import Iterator
from functools import partial

from renderer.errors import RendererError
from renderer.gpu import health
from renderer.render.inspect.blank import may_be_blank, why_blank
from renderer.render.inspect.inputs import findings
from renderer.render.resolved import ResolvedFrame
from renderer.scene.camera import Camera
from renderer.scene.model_choices import chosen_camera
from renderer.scene.placement import Bounds
from renderer.viewer import navigation
from renderer.viewer.clock import Clock
from renderer.viewer.inspector import Inspector
from renderer.viewer.layout import PANEL_WIDTH, WindowLayout
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.watched_line import WatchedLine
from renderer.viewer.watcher import Watcher
from renderer.viewer.window import Window

_POSE = "eye", "target", "up", "orbit", "fov", "projection"


class Viewport:
    def __init__(self, state: State, window: Window, painter: Painter, watcher: Watcher) -> None:
        self.state = state
        self.window = window
        self.painter = painter
        self._watcher = watcher
        self.inspector = Inspector(state, painter)
        self.read_at = 0.0  # when the shaders' files were last looked at
        self.moved_at = time.monotonic()  # when a moving scene was last drawn
        self._own_camera = state.scene.camera.replace()  # likewise
        self._bounds = Bounds.around([])
        self._watched_line = WatchedLine()
        self._painted: tuple[object, ...] = ()  # the scene and the layout's sizes, as last drawn

    def layout(self) -> WindowLayout:
        return WindowLayout(
            self.state, self.window.size, self.window.scale, self._bounds, self.window.zoom
        )

    def wanted_window_size(self) -> tuple[float, float]:
        """A scene's own size is the picture's, in pixels.

        The default is the whole window's, at the screen's scale.
        """
        width, height = self.state.scene.size
        scale = self.window.scale
        if "size" not in vars(self.state.scene):
            return width * scale, height * scale
        panel_width = round(PANEL_WIDTH * scale) if self.state.has_ui else 0
        return width + panel_width, height + self.state.strips_height

    def make_room(self, strips_height: int) -> None:
        """Leave so much under the picture. Where the scene has its own size, the window grows."""
        state = self.state
        if strips_height == state.strips_height:
            return
        fits_scene = "size" in vars(state.scene) and self.window.size == self.wanted_window_size()
        state.strips_height, state.stale = strips_height, True
        # Beside the source, the picture gives way instead.
        if fits_scene and not (self.window.is_full_screen or state.source):
            self.window.show(*self.wanted_window_size())

    def zoom_text(self, step: int) -> None:
        self.window.zoom = min(max(self.window.zoom + step / 4, 0.75), 3)
        self.state.say(f"text at {self.window.zoom:.0%}")
        self.state.changed()

    def is_size_imposed(self) -> bool:
        """Say whether the scene has a size of its own that the window lacks, though the user has
        not resized it.
        """
        untouched = self.window.size in (self.state.window_when_sized, self.window.size_asked_for)
        lacks_room = self.window.size != self.wanted_window_size() or self.state.source
        return "size" in vars(self.state.scene) and untouched and lacks_room

    def is_stale(self, layout: WindowLayout) -> bool:
        return self.state.stale or self._painted != self._key_of(layout)

    def _key_of(self, layout: WindowLayout) -> tuple[object, ...]:
        return self.state.scene, layout.size, len(layout.corners)

    def up_to_date(self) -> WindowLayout:
        """Draw the scene if it has changed, and return the layout that it was drawn in."""
        state, layout = self.state, self.layout()
        if not self.is_stale(layout):
            return layout
        self._release_model_camera()
        self._watched_line.follow(state)
        if not self._painted or self._painted[0] is not state.scene:
            self.inspector.probe = None
            state.clock = Clock() if self._painted else state.clock
            width, height = state.scene.size
            state.composed_for = width / height if state.has_ui else 0
        state.window_when_sized = state.window_when_sized or self.window.size
        if state.scene.camera.eye is None:
            state.composed_for = 0
        resized = not state.stale
        moving = state.moving or resized
        state.stale, self.read_at = False, time.time()
        with self._reporting_errors():
            self._bounds = self.painter.renderer.draw_lists.of(state.scene).bounds
            layout = self.layout()
            self.painter.begin(layout.scenes(), moving)
            drawn = self.painter.frames[0]
            has_rig = drawn.scene.lights is None
            state.rig = [placed.light for placed in drawn.lights] if has_rig else []
            if box := drawn.measured:
                low = box.low + drawn.origin
                high = box.high + drawn.origin
                self._bounds = Bounds.of_box(low, high, box.radius)
                layout = self.layout()
            # Buffers start again from frame 0 when their shaders or their sizes change.
            earliest = min(frame.clock.frame for frame in self.painter.frames)
            if earliest < state.scene.frame + state.clock.frames:
                state.clock.presses = {}
            state.clock.frames = earliest - state.scene.frame
        state.clock.drawn()
        self._painted = self._key_of(layout)
        self.inspector.is_stale = True
        self.moved_at = time.monotonic() if moving else 0
        return layout

    def refine(self) -> None:
        """Work on the exact picture for a moment."""
        with self._reporting_errors():
            self.painter.gpu.start_frame()
            self.painter.refine()

    def hold_camera(self) -> None:
        """Keep the camera where it is, though what it was framing may now change."""
        camera = self.state.scene.camera
        if self.state.scene.model_camera is None and (camera.eye is None or camera.target is None):
            with contextlib.suppress(RendererError):
                view = self.layout().view()
                navigation.place(camera, view.eye, view.target)

    def _release_model_camera(self) -> None:
        """Once the user moves the view, it goes on as the scene's own camera from where the model's
        was.
        """
        scene, before = self.state.scene, self._own_camera
        self._own_camera = scene.camera.replace()
        if scene.model_camera is None or not self._painted or self._painted[0] is not scene:
            return
        moved = {
            name: value
            for name in _POSE
            if (value := getattr(scene.camera, name)) != getattr(before, name)
        }
        if moved:
            with contextlib.suppress(RendererError):
                held = chosen_camera(scene)
                scene.camera.update(**{name: getattr(held, name) for name in _POSE} | moved)
                if "orbit" in moved or ("eye" in moved and not moved["eye"]):
                    scene.camera.update(eye=None, target=None, up=Camera.up)
            scene.model_camera = None

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        failure = []
        try:
            yield
            health.check(self.painter.gpu.ctx)
        except (RendererError, OSError) as error:
            failure = [str(error)]
        # Or it read half a file.
        if not (self.painter.errors and self._watcher.is_saving(self.painter.files)):
            self.state.set_error("draw", "\n".join([*self.painter.errors, *failure]))
        self._explain_blank()
        self.state.redraw()

    def _explain_blank(self) -> None:
        painter, lines = self.painter, []
        if "draw" not in self.state.errors:
            for frame, pane in zip(painter.frames, painter.panes, strict=False):
                if self._is_worth_reading(frame):
                    picture = {"image": pane.picture.read()}
                    blank = painter.forgiving(partial(why_blank, frame, picture))
                    lines += blank.lines if blank else []
        self.state.set_error("blank", "\n".join(lines))

    def _is_worth_reading(self, frame: ResolvedFrame) -> bool:
        """Reading the picture back takes a moment, so a draft is read only with some reason."""
        if not may_be_blank(frame):
            return False
        if self.painter.is_exact or "blank" in self.state.errors:
            return True
        return bool(self.painter.forgiving(partial(findings, frame)).unfed)
