"""The window's loop: wait for something to happen, draw what it changed, and show it."""

import contextlib
import time
from typing import TYPE_CHECKING

import glfw

from renderer.errors import RendererError
from renderer.gpu.context import window_context
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect
from renderer.render.output.present import Screen, StoredPicture
from renderer.viewer import navigation, saving
from renderer.viewer.document import Document
from renderer.viewer.events import Events
from renderer.viewer.layout import PANEL_COLOR, WindowLayout
from renderer.viewer.painter import Painter
from renderer.viewer.viewport import Viewport
from renderer.viewer.watcher import Watcher
from renderer.viewer.window import Window
from renderer.viewer.words import printable

if TYPE_CHECKING:
    from renderer.viewer.ui.interface import Interface

_IDLE_SECONDS = 0.25  # Python sees Ctrl-C only between waits
_ANIMATION_SECONDS = 1 / 60
_PROGRESS_SECONDS = 0.1
_STILL_SECONDS = 0.12  # after the last movement, before the exact picture is begun
_SPIN = 25  # degrees a second


class Viewer:
    def __init__(self, window: Window, document: Document, has_ui: bool) -> None:
        self.window = window
        self.document = document
        self.state = document.state
        self.state.has_ui = self.state.panel = has_ui
        self.painter = Painter(Screen(Gpu(window_context(glfw.get_proc_address))))  # type: ignore[arg-type]
        self._watcher = Watcher(window.wake)
        self.viewport = Viewport(self.state, window, self.painter, self._watcher)
        self.inspector = self.viewport.inspector
        self.events = Events(self.viewport, document)
        # Made after the first picture, since ImGui takes a while to import.
        self.ui: Interface | None = None
        self._title, self._shown_size = "", (0, 0)
        self._recorded = self.state.changes  # how many there had been at the last look for edits
        self._ticked = time.monotonic()
        document.wake = window.wake
        document.hold_camera = self.viewport.hold_camera
        self._sized = not document.load  # a slow scene file may yet ask for a size
        self.window.show(*self.viewport.wanted_window_size())

    @property
    def is_open(self) -> bool:
        """It stays, with its progress bar, until a picture that was asked for is saved."""
        is_closing = self.state.closing or glfw.window_should_close(self.window.handle)
        return bool(self.state.jobs) or not is_closing

    @property
    def is_idle(self) -> bool:
        """Whether the window shows the exact picture, and has nothing more to do."""
        return self._patience() >= _IDLE_SECONDS and self.painter.is_exact

    def tick(self, wait: bool = True) -> None:
        self.window.wait(self._patience() if wait else 0)
        self._follow_files()
        self._work_on_jobs()
        if self.window.size == (0, 0) or not self.is_open:
            return
        self._animate()
        layout = self.viewport.layout()
        if self.viewport.is_stale(layout):
            layout = self.viewport.up_to_date()
        elif not self.painter.is_exact and not self.state.jobs and self._until_still() <= 0:
            self.viewport.refine()
        if self.inspector.is_due(is_playing=self._is_playing() and not self.events.is_dragging):
            with contextlib.suppress(RendererError):  # drawing has reported it
                self.inspector.update(layout)
        if self.state.notice and time.monotonic() > self.state.notice.until:
            self.state.notice = None
            self.state.redraw()
        if self.state.wants_slide and self.ui and self._is_finished():
            self._save_slide(self.ui, layout)
        if self.state.needs_showing or (self.ui and (self.ui.frames_owed or self.document.load)):
            self._show(layout)
        if not (self.events.is_dragging or self.state.flight.held):
            self.document.back_up()
            self._record_edits()
        self._watch_files()
        self.painter.examiner.follow(self.state.scene, self.painter.versions)
        if self._may_examine():
            self.painter.examiner.step()
            if self.painter.examiner.findings:
                self.state.redraw()

    def close(self) -> None:
        self._watcher.close()
        if self.ui:
            self.ui.close()

    def _may_examine(self) -> bool:
        """Only the panel shows findings, and the picture and the user's hand come first."""
        is_busy = self.state.stale or self.events.is_dragging or self.state.flight.held
        is_drawn = self.painter.is_exact or self._is_animating()
        return self.painter.examiner.is_due and bool(self.ui) and is_drawn and not is_busy

    def _record_edits(self) -> None:
        """A drag, a turn of the wheel or a typed value is one step to undo, once it is over."""
        unfinished = self.state.stale or self._until_still() > 0 or (self.ui and self.ui.is_typing)
        if self._recorded != self.state.changes and not unfinished:
            self._recorded = self.state.changes
            self.document.history.record()

    def _work_on_jobs(self) -> None:
        if not (jobs := self.state.jobs):
            return
        job = jobs.pop(0)  # so that an error ends it
        with self.state.complaining():
            self.painter.gpu.start_frame()
            if job.advance():
                jobs.insert(0, job)
        self.state.redraw()

    def _is_playing(self) -> bool:
        """Time waits for a picture that is being saved, since both use the same buffers."""
        return self.state.playing and self.painter.is_animated and not self.state.jobs

    def _is_animating(self) -> bool:
        return self.state.spinning or self._is_playing()

    def _until_still(self) -> float:
        # A hand that holds the button may well move again, and would have to wait for the step to
        # end.
        held = min(self.painter.pace.step or 0, 0.5) if self.events.is_dragging else 0
        return self.viewport.moved_at + _STILL_SECONDS + held - time.monotonic()

    def _patience(self) -> float:
        """Return how long the loop can wait for an event."""
        if self.window.size == (0, 0):
            return _IDLE_SECONDS
        if self._may_examine():
            return 0
        if self.state.stale or self.state.needs_showing or (self.ui and self.ui.frames_owed):
            return 0
        if self.state.jobs or (self.state.wants_slide and self.painter.is_exact):
            return 0
        if self._is_animating() or self.state.flight.held:
            return self._ticked + _ANIMATION_SECONDS - time.monotonic()
        patience = _PROGRESS_SECONDS if self.document.load else _IDLE_SECONDS
        return patience if self.painter.is_exact else min(patience, self._until_still())

    def _animate(self) -> None:
        state, now = self.state, time.monotonic()
        is_steered = self.events.is_dragging or bool(state.flight.held)
        self.painter.pace.hurried = is_steered or not self._is_animating()
        seconds = min(now - self._ticked, _IDLE_SECONDS)
        self._ticked = now
        if self._is_playing():
            state.clock.advance(state.scene, seconds)
            if length := self.painter.clip_seconds:  # a clip loops
                state.scene.time %= length
            state.animated()
        if state.flight.held:
            with contextlib.suppress(RendererError):  # drawing has reported it
                layout = self.viewport.layout()
                state.flight.advance(state.scene.camera, layout.view(), layout.bounds)
            state.changed(moving=True)
        if state.spinning and self.events.pointer.button is None:
            with contextlib.suppress(RendererError):  # drawing has reported it
                view = self.viewport.layout().view()
                navigation.orbit(state.scene.camera, view, -_SPIN * seconds, 0)
            state.animated()

    def _watch_files(self) -> None:
        models = dict.fromkeys(self.document.files, self.document.read_at)
        shaders = dict.fromkeys(self.painter.files, self.viewport.read_at)
        self._watcher.watch(models | shaders)

    def _follow_files(self) -> None:
        changed = self._watcher.changes()
        was_loading = self.document.load
        if overtaken := changed & self.state.tweaks.paths:
            self.state.tweaks.revert(overtaken)
            self.state.say("the file was saved, and has replaced the numbers that you dragged", 5)
        if changed & self.painter.files:
            self.state.changed()
        self.document.poll(changed)
        if was_loading is not self.document.load:
            self.state.redraw()
            if not self._sized and "size" in vars(self.state.scene):
                self.window.show(*self.viewport.wanted_window_size())
            self._sized = True
        if self.document.name != self._title:
            self._title = self.document.name
            glfw.set_window_title(self.window.handle, f"{printable(self._title)} - renderer")

    def _is_finished(self) -> bool:
        return self._is_animating() or (self.painter.is_exact and not self.inspector.is_stale)

    def _save_slide(self, ui: "Interface", layout: WindowLayout) -> None:
        self.state.wants_slide, self.state.notice = False, None
        ui.build(layout)
        self._paint(layout)
        height = layout.area[1] + ui.caption_height
        slide = Rect(0, layout.window[1] - height, layout.area[0], height)
        stored = StoredPicture(self.painter.screen)
        self.painter.screen.keep(slide, stored)
        image = stored.read()[::-1].copy()
        image[:, :, 3] = 255
        with self.state.complaining():
            saving.save_image(self.state, f"{self.document.stem}-slide", image)
        self.state.redraw()

    def _paint(self, layout: WindowLayout) -> None:
        self.painter.screen.clear(self.window.size, PANEL_COLOR)
        self.painter.show(layout)
        if self.ui:
            self.ui.draw()

    def _show(self, layout: WindowLayout) -> None:
        started = time.perf_counter()
        self.state.needs_showing = False
        if self.ui:
            self.ui.build(layout)
        self._paint(layout)
        self.painter.gpu.ctx.finish()
        self.painter.pace.shown(time.perf_counter() - started)
        glfw.swap_buffers(self.window.handle)
        # A driver may resize its buffer only when it swaps.
        if self._shown_size != self.window.size:
            self._shown_size = self.window.size
            self.state.redraw()
        if self.ui:
            self.ui.act()
            self.viewport.make_room(self.ui.strips_height)
        elif self.state.has_ui and not self.state.needs_showing:  # the whole picture comes first
            from renderer.viewer.ui.interface import Interface

            self.ui = self.events.ui = Interface(self.viewport, self.document, self.events.pointer)
