"""ImGui's context, its backend, and one frame of it."""

import os
import sys
from typing import Any

import glfw
from slimgui import imgui, implot

from renderer.gpu.targets import Rect
from renderer.render.output.present import StoredPicture
from renderer.viewer.document import Document
from renderer.viewer.layout import WindowLayout
from renderer.viewer.pointer import Pointer
from renderer.viewer.ui import messages, overlay, source, strips, theme
from renderer.viewer.ui.opening import OpenList
from renderer.viewer.ui.panel import Panel
from renderer.viewer.viewport import Viewport

_PLATFORM = "PYOPENGL_PLATFORM"
_SETTLING_FRAMES = 3  # ImGui lays out some things from their size in the frame before


class Interface:
    def __init__(self, viewport: Viewport, document: Document, pointer: Pointer) -> None:
        self._viewport = viewport
        self._document = document
        self._pointer = pointer
        self._context = imgui.create_context()
        self._plots = implot.create_context()
        io = imgui.get_io()
        io.ini_filename = None
        io.config_input_text_cursor_blink = False  # it would keep the window from going idle
        self._mono, self._zoom = theme.load_fonts(), 0.0
        self._backend = _backend(viewport.window.handle)
        self.panel = Panel(viewport, document)
        self._open_list = OpenList(document, self.panel.form)
        self._stored = StoredPicture(viewport.painter.screen)
        self._reuse = False
        self._kept: Rect | None = None  # the panel's place, if `_stored` holds its pixels
        self.caption_height = self.strips_height = 0  # that the last frame needed, in pixels
        self.frames_owed = _SETTLING_FRAMES
        self.is_typing = self.has_popup = False

    def receive(self, kind: str, *details: Any) -> None:
        """Pass on one of glfw's events.

        ImGui may take a frame for each, so that no quick click is lost.
        """
        # Only for a touch screen does ImGui wait a frame between a move and a click, and tabs need
        # that frame.
        is_click = kind == "mouse_button"
        device = imgui.MouseSource.TOUCH_SCREEN if is_click else imgui.MouseSource.MOUSE
        imgui.get_io().add_mouse_source_event(device)
        getattr(self._backend, f"{kind}_callback")(self._viewport.window.handle, *details)
        self.settle()
        if kind not in ("mouse_pos", "scroll"):  # which it merges
            self.frames_owed += 1

    def catch_up(self) -> None:
        """Build frames, without showing them, until what has just opened has the keyboard."""
        self.settle()
        for _ in range(_SETTLING_FRAMES + 1):
            self.build(self._viewport.layout())
        self.settle()

    def settle(self) -> None:
        self.frames_owed = max(self.frames_owed, _SETTLING_FRAMES)

    def close_popups(self) -> None:
        """Click on nothing, as a user would."""
        self.receive("mouse_pos", -1, -1)
        for action in (glfw.PRESS, glfw.RELEASE):
            self.receive("mouse_button", glfw.MOUSE_BUTTON_LEFT, action, 0)

    def build(self, layout: WindowLayout) -> None:
        ratio = self._viewport.window.pixel_ratio
        if (zoom := layout.scale / ratio) != self._zoom:
            self._zoom = zoom
            theme.apply(zoom)
        self.frames_owed = max(self.frames_owed - 1, 0)
        self._backend.new_frame()
        imgui.new_frame()  # type: ignore[no-untyped-call]
        # While the camera is moved, the panel is copied from the last frame. In software that saves
        # a fifth.
        place = Rect(layout.window[0] - layout.panel_width, 0, layout.panel_width, layout.window[1])
        moving = self._pointer.moves_camera or bool(layout.state.flight.held)
        self._reuse = moving and self._kept == place and not self.frames_owed
        self._kept = place if moving and place.width else None
        form = self.panel.form
        form.hint = ""
        self.caption_height, timeline = strips.build(layout, self._viewport.painter, form, ratio)
        self.strips_height = self.caption_height + timeline
        if layout.source_width:
            source.window(self._viewport.inspector.source, form, self._mono, layout, ratio)
        if place.width and not self._reuse:  # last, since it shows the others' hints
            self.panel.build(place.x / ratio, (place.width / ratio, place.height / ratio))
        self._open_list.build()
        overlay.draw(self._viewport, layout, self._pointer, ratio)
        messages.draw(layout, self._progress(), ratio, self._mono)
        self.has_popup = imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)
        has_controls = bool(layout.panel_width or layout.source_width or self.has_popup)
        self.is_typing = has_controls and imgui.get_io().want_text_input
        imgui.render()

    def _progress(self) -> tuple[str, float] | None:
        """Return the slow work that is running, and the share of it that is done."""
        jobs, load = self._viewport.state.jobs, self._document.load
        if jobs and jobs[0].is_slow:
            return jobs[0].label, jobs[0].fraction
        if load and load.is_slow:
            return f"Loading {load.label}", load.fraction
        compiled = self._viewport.painter.compiled
        return None if compiled is None else ("Compiling", compiled)

    def draw(self) -> None:
        screen, place = self._viewport.painter.screen, self._kept
        if place and self._reuse:
            screen.show(self._stored, place._replace(x=0), place.x, 0)
        self._backend.render(imgui.get_draw_data())
        if place and not self._reuse:
            screen.keep(place, self._stored)

    def act(self) -> None:
        """Do what the last frame's controls asked for.

        An action that returns False has changed nothing.
        """
        asked, self.panel.form.asked = self.panel.form.asked, []
        for action in asked:
            with self._viewport.state.complaining():
                if action() is not False:
                    self.settle()

    def close(self) -> None:
        self._backend.shutdown()
        implot.destroy_context(self._plots)
        imgui.destroy_context(self._context)


def _backend(window: Any) -> Any:
    # PyOpenGL picks GLX or EGL from the environment when it is imported, and can guess otherwise
    # than glfw did.
    chosen = os.environ.get(_PLATFORM)
    if sys.platform == "linux":
        os.environ[_PLATFORM] = "egl" if glfw.get_platform() == glfw.PLATFORM_WAYLAND else "glx"
    try:
        import OpenGL

        OpenGL.ERROR_CHECKING = False  # it doubles the cost of each call
        from slimgui.integrations.glfw import GlfwRenderer
    finally:
        os.environ.pop(_PLATFORM, None)
        if chosen:
            os.environ[_PLATFORM] = chosen
    return GlfwRenderer(window, attach_callbacks=False)
