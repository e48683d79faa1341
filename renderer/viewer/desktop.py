"""What differs between desktops: X11 or Wayland, the screen's scale, and whether the panel can be
had.
"""

import os
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

from renderer.errors import RendererWarning

_VARIANT = "PYGLFW_LIBRARY_VARIANT"


def display_server() -> str:
    """Return "wayland" or "x11", by which exists.

    XDG_SESSION_TYPE, often unset or stale, only settles a tie.
    """
    name = os.environ.get("WAYLAND_DISPLAY")
    has_wayland = name and Path(os.environ.get("XDG_RUNTIME_DIR", ""), name).exists()
    has_x11 = os.environ.get("DISPLAY")
    prefers_wayland = os.environ.get("XDG_SESSION_TYPE") == "wayland" or not has_x11
    return "wayland" if has_wayland and prefers_wayland else "x11"


def load_glfw() -> None:
    """Call this before glfw is imported, which is when it picks one of its two libraries."""
    if sys.platform != "linux" or "glfw" in sys.modules or _VARIANT in os.environ:
        return
    server = os.environ[_VARIANT] = display_server()
    try:
        import glfw
    finally:
        del os.environ[_VARIANT]
    platform = glfw.PLATFORM_WAYLAND if server == "wayland" else glfw.PLATFORM_X11
    glfw.init_hint(glfw.PLATFORM, platform)


def wayland_scale() -> float | None:
    """Return the scale that a window will get on Wayland, where it has none until it is shown."""
    import glfw

    monitor = glfw.get_primary_monitor() if glfw.get_platform() == glfw.PLATFORM_WAYLAND else None
    return glfw.get_monitor_content_scale(monitor)[0] if monitor else None


def can_show_panel() -> bool:
    modules = {"slimgui": "slimgui", "pyopengl": "OpenGL"}  # by their packages
    missing = [package for package, module in modules.items() if not find_spec(module)]
    if missing:
        advice = (
            "the window has no panel, which needs the 'panel' extra; "
            f"run `pip install {' '.join(missing)}`"
        )
        warnings.warn(RendererWarning(advice), stacklevel=1)
    return not missing
