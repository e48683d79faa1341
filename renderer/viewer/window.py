"""The glfw window and its OpenGL context."""

import os
import sys
import threading
from typing import Any

import glfw

from renderer.errors import OpenGLError
from renderer.viewer.desktop import wayland_scale

_INSTEAD = "`renderer render INPUT -o picture.png` needs no window"


class Window:
    """It starts hidden. Sizes and positions are in pixels of the framebuffer, from its top left."""

    def __init__(self) -> None:
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if sys.platform == "linux" and not has_display:
            raise OpenGLError(f"there is no display to open a window on; {_INSTEAD}")
        glfw.ERROR_REPORTING = "ignore"  # the two calls that matter are checked here
        if not glfw.init():
            raise OpenGLError(
                f"there is no display to open a window on ({_last_error()}); {_INSTEAD}"
            )
        for hint, value in {
            glfw.CONTEXT_VERSION_MAJOR: 3,
            glfw.CONTEXT_VERSION_MINOR: 3,
            glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
            glfw.OPENGL_FORWARD_COMPAT: sys.platform == "darwin",
            glfw.DEPTH_BITS: 0,  # scenes are drawn into framebuffers of their own
            glfw.STENCIL_BITS: 0,
            glfw.VISIBLE: False,
            glfw.AUTO_ICONIFY: False,  # it stays on a projector while another screen is worked on
        }.items():
            glfw.window_hint(hint, value)
        self.handle = glfw.create_window(640, 360, "renderer", None, None)
        if not self.handle:
            cause = _last_error()
            glfw.terminate()
            raise OpenGLError(f"cannot open an OpenGL 3.3 window ({cause}); {_INSTEAD}")
        glfw.make_context_current(self.handle)
        glfw.swap_interval(1)
        self._open, self._lock = True, threading.Lock()
        self.size = 0, 0  # and so it is while there is nothing to draw on
        self.size_asked_for = 0, 0  # a window manager may grant it later, or never
        # Pixels for each unit of the cursor's position: 2 on a Retina screen, 1 on X11.
        self.pixel_ratio = 1.0
        self.scale = 1.0  # how much larger than usual the user wants text to be, in pixels
        # The part of that scale which was set in the window, and not on the desktop.
        self.zoom = 1.0
        # Its place and size, while it fills the screen.
        self._windowed: tuple[int, int, int, int] | None = None
        self._measure()
        if scale := wayland_scale():
            self.pixel_ratio = self.scale = scale

    @property
    def is_full_screen(self) -> bool:
        return self._windowed is not None

    def toggle_full_screen(self) -> None:
        """Fill the screen that the window is on, such as a projector, or go back."""
        if self._windowed:
            glfw.set_window_monitor(self.handle, None, *self._windowed, glfw.DONT_CARE)  # type: ignore[arg-type]
            self._windowed = None
        elif monitors := glfw.get_monitors():
            x, y = glfw.get_window_pos(self.handle)
            width, height = glfw.get_window_size(self.handle)
            self._windowed = x, y, width, height
            middle = x + width / 2, y + height / 2
            monitor = min(monitors, key=lambda each: _distance_to(each, *middle))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def show(self, width: float, height: float) -> None:
        """Appear with this size, or with as much of it as the screen has room for."""
        size = [side / self.pixel_ratio for side in (width, height)]
        monitor = glfw.get_primary_monitor()
        room = glfw.get_monitor_workarea(monitor)[2:] if monitor else size
        # There it is the whole screen, in pixels, with the desktop's bars.
        if scale := wayland_scale():
            room = [0.8 * side / scale for side in room]
        shrink = min(1, *(free / side for free, side in zip(room, size, strict=True) if free))
        units = [max(1, round(side * shrink)) for side in size]
        self.size_asked_for = round(units[0] * self.pixel_ratio), round(units[1] * self.pixel_ratio)
        glfw.set_window_size(self.handle, *units)
        glfw.show_window(self.handle)
        self._measure()

    def wait(self, seconds: float) -> None:
        """Run the callbacks of the events that have come, waiting this long for the first."""
        if seconds > 0:
            glfw.wait_events_timeout(seconds)
        else:
            glfw.poll_events()
        self._measure()

    def wake(self) -> None:
        """End `wait`, from any thread."""
        with self._lock:
            if self._open:
                glfw.post_empty_event()

    def close(self) -> None:
        with self._lock:
            self._open = False
            glfw.terminate()

    def _measure(self) -> None:
        """Ask once for each wait, since each question is a round trip to the display server."""
        width, height = glfw.get_framebuffer_size(self.handle)
        units = glfw.get_window_size(self.handle)[0]
        hidden = glfw.get_window_attrib(self.handle, glfw.ICONIFIED) or not (width and height)
        self.size = (0, 0) if hidden else (width, height)
        self.pixel_ratio = width / units if width and units else 1.0
        self.scale = (glfw.get_window_content_scale(self.handle)[0] or 1.0) * self.zoom


def _distance_to(monitor: Any, x: float, y: float) -> float:
    left, top = glfw.get_monitor_pos(monitor)
    width, height = glfw.get_video_mode(monitor).size
    return float(max(left - x, x - left - width, top - y, y - top - height))


def _last_error() -> str:
    return os.fsdecode(glfw.get_error()[1] or "no cause given")
