"""Getting an OpenGL context: one with no window, or the one that a window has made current."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import moderngl

from renderer.errors import OpenGLError
from renderer.gpu.preload import await_driver

HOW_TO_GET_OPENGL = {
    "linux": "install Mesa: `apt install libegl1 libegl-mesa0 libgl1-mesa-dri` on Debian and Ubuntu, "
    "`dnf install mesa-libEGL mesa-dri-drivers` on Fedora, `pacman -S mesa` on Arch",
    "win32": "install your graphics driver or, with no GPU, put Mesa's opengl32.dll beside python.exe",
}.get(sys.platform, "update the system's graphics driver")
BACKEND = {"linux": "EGL", "darwin": "CGL", "win32": "WGL"}.get(sys.platform, "the system's own")

_SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|SwiftShader|Software|Basic Render", re.IGNORECASE)
# Naming the library spares a search that runs other programs, and fails where no -dev package is installed.
_EGL: dict[str, Any] = {"backend": "egl", "libgl": "libEGL.so.1", "libegl": "libEGL.so.1"}
_MAX_DEVICES = 64
_first_process: int | None = None
_thread = threading.local()


def standalone_context(device: int | None = None) -> moderngl.Context:
    """Return a context on a numbered device, or else on the first hardware one, or else in software."""
    opened, causes = [], []
    for found in each_device() if device is None else [_open(device)]:
        if isinstance(found, str):
            causes.append(found)
        else:
            opened.append(found)
            if not is_software(found):
                break
    if not opened and device:
        raise OpenGLError(f"cannot use device {device} ({causes[0]}); `renderer doctor` lists the devices")
    if not opened:
        raise OpenGLError(f"no OpenGL 3.3 here ({causes[0]}); {HOW_TO_GET_OPENGL}")
    chosen = opened.pop(0 if is_software(opened[-1]) else -1)
    for spare in opened:
        spare.release()
    return chosen


def each_device() -> Iterator[moderngl.Context | str]:
    """Yield a new context for each device in turn, or the reason why it gives none."""
    for number in range(_MAX_DEVICES if sys.platform == "linux" else 1):
        found = _open(number)
        last = isinstance(found, str) and bool(re.search(r"device index|not loaded|not found|QueryDevices", found))
        if not (last and number):
            yield found
        if last:
            return


def describe_devices() -> list[dict[str, object]]:
    """Return each device's name and limits, or why it cannot be used, in the order that numbers them."""
    described: list[dict[str, object]] = []
    for found in each_device():
        if isinstance(found, str):
            described.append({"unusable": found})
            continue
        with made_current(found):
            info = found.info
            described.append(
                {
                    "name": f"{info['GL_RENDERER']}, by {info['GL_VENDOR']}",
                    "kind": "software" if is_software(found) else "hardware",
                    "OpenGL": info["GL_VERSION"],
                    "largest picture": "{}x{}".format(*info["GL_MAX_VIEWPORT_DIMS"]),
                    "largest texture": "{0}x{0}".format(info["GL_MAX_TEXTURE_SIZE"]),
                    "textures in a shader": info["GL_MAX_TEXTURE_IMAGE_UNITS"],
                    "multisamples": found.max_samples,
                    "anisotropy": f"{found.max_anisotropy:g}",
                }
            )
        found.release()
    return described


def window_context(get_proc_address: Callable[[str], int | None]) -> moderngl.Context:
    """Wrap the context that is current, given the window library's way to find OpenGL's functions."""
    refuse_after_fork()
    loader = SimpleNamespace(load_opengl_function=lambda name: get_proc_address(name) or 0, release=lambda: None)
    moderngl.init_context(loader)
    return moderngl.get_context()


@contextlib.contextmanager
def made_current(ctx: moderngl.Context) -> Iterator[None]:
    """Use a standalone context in this thread, and then go back to the one that was in use.

    The garbage collector can close one Offscreen in the middle of another's frame.
    """
    stack: list[moderngl.Context] = vars(_thread).setdefault("contexts", [])
    stack.append(ctx)
    try:
        with ctx:
            yield
    finally:
        stack.pop()
        if stack and BACKEND == "EGL":  # where leaving a context leaves none current
            stack[-1].__enter__()  # type: ignore[no-untyped-call]


def is_software(ctx: moderngl.Context) -> bool:
    return bool(_SOFTWARE.search(ctx.info["GL_RENDERER"]))


def refuse_after_fork() -> None:
    """A forked child has the driver's state without its threads, and would hang on its first frame."""
    global _first_process
    if _first_process is None:
        _first_process = os.getpid()
    elif _first_process != os.getpid():
        raise OpenGLError("OpenGL cannot be used after a fork; start processes with multiprocessing's 'spawn' method")


def _open(number: int) -> moderngl.Context | str:
    refuse_after_fork()
    await_driver()
    if number < 0 or (number and sys.platform != "linux"):
        return "there is no such device"
    try:
        options: dict[str, Any] = _EGL | {"device_index": number} if sys.platform == "linux" else {}
        ctx = moderngl.create_context(330, standalone=True, **options)
    except Exception as error:  # glcontext raises plain Exception
        return str(error)
    with made_current(ctx):
        is_software(ctx)  # moderngl keeps `info`, which it can only read while the context is current
    return ctx
