"""Getting an OpenGL context: one with no window, or the one that a window has made current."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import moderngl

from renderer.errors import OpenGLError, SettingError
from renderer.gpu.choice import Device
from renderer.gpu.current import any_is_current, set_aside
from renderer.gpu.preload import await_driver

HOW_TO_GET_OPENGL = {
    "linux": "install Mesa: "
    "`apt install libegl1 libegl-mesa0 libgl1-mesa-dri` on Debian and Ubuntu, "
    "`dnf install mesa-libEGL mesa-dri-drivers` on Fedora, `pacman -S mesa` on Arch",
    "win32": (
        "install your graphics driver or, with no GPU, put Mesa's opengl32.dll beside python.exe"
    ),
}.get(sys.platform, "update the system's graphics driver")
HOW_TO_GET_SOFTWARE = {
    "linux": HOW_TO_GET_OPENGL,
    "win32": "put Mesa's opengl32.dll beside python.exe, and set GALLIUM_DRIVER=llvmpipe",
}.get(sys.platform, "this system gives no choice of device")
BACKEND = {"linux": "EGL", "darwin": "CGL", "win32": "WGL"}.get(sys.platform, "the system's own")

_SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|SwiftShader|Software|Basic Render", re.IGNORECASE)
_NO_SUCH_DEVICE = re.compile(r"device index|not loaded|not found|QueryDevices")
# Naming the library spares a search that runs other programs, and fails where no -dev package is
# installed.
_EGL: dict[str, Any] = {"backend": "egl", "libgl": "libEGL.so.1", "libegl": "libEGL.so.1"}
_MAX_DEVICES = 64
_first_process: int | None = None


def standalone_context(device: Device = None) -> moderngl.Context:
    """Return a context on the device asked for, or else on the first hardware one, or else in
    software.
    """
    if isinstance(device, int):
        found = _open(device)
        if isinstance(found, str):
            raise OpenGLError(
                f"cannot use device {device} ({found}); `renderer doctor` lists the devices"
                if device
                else _no_opengl(found)
            )
        return found
    if device not in (None, "software"):
        raise SettingError(
            f"device = {device!r}: expected a number from `renderer doctor`, or 'software'"
        )

    others, causes = [], []
    try:
        for found in each_device():
            if isinstance(found, str):
                causes.append(found)
            elif is_software(found) == (device == "software"):
                return found
            else:
                others.append(found)
        if not others:
            raise OpenGLError(_no_opengl(causes[0]))
        if device == "software":
            raise OpenGLError(f"no device here draws in software; {HOW_TO_GET_SOFTWARE}")
        return others.pop(0)
    finally:
        for spare in others:
            release(spare)


def each_device() -> Iterator[moderngl.Context | str]:
    """Yield a new context for each device in turn, or the reason why it gives none."""
    for number in range(_MAX_DEVICES if sys.platform == "linux" else 1):
        found = _open(number)
        last = isinstance(found, str) and bool(_NO_SUCH_DEVICE.search(found))
        if not (last and number):
            yield found
        if last:
            return


def describe_devices() -> list[dict[str, object]]:
    """Return each device's name and limits, or why it cannot be used, in the order that numbers
    them.
    """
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
        release(found)
    return described


def window_context(get_proc_address: Callable[[str], int | None]) -> moderngl.Context:
    """Wrap the context that is current, given the window library's way to find OpenGL's
    functions.
    """
    refuse_after_fork()
    loader = SimpleNamespace(
        load_opengl_function=lambda name: get_proc_address(name) or 0, release=lambda: None
    )
    moderngl.init_context(loader)
    return moderngl.get_context()


@contextlib.contextmanager
def made_current(ctx: moderngl.Context) -> Iterator[None]:
    """Use a standalone context in this thread, and then go back to the one that was in use.

    The garbage collector can close one Offscreen in the middle of another's frame, or of the
    window's.
    """
    with set_aside():
        ctx.__enter__()  # type: ignore[no-untyped-call]
        if not any_is_current():
            cause = "; on Windows it ends with the thread that made it" if BACKEND == "WGL" else ""
            raise OpenGLError(f"the OpenGL context can no longer be used{cause}")
        yield


@contextlib.contextmanager
def default_context_as(ctx: moderngl.Context | None) -> Iterator[None]:
    """Choose what `moderngl.get_context()` returns, and then put back what it did."""
    store = moderngl._store  # type: ignore[attr-defined]
    before, store.default_context = store.default_context, ctx
    try:
        yield
    finally:
        store.default_context = before


def release(ctx: moderngl.Context) -> None:
    """Free a standalone context, and leave the current one as it is."""
    with set_aside():
        ctx.release()


def driver_of(ctx: moderngl.Context) -> str:
    return f"{ctx.info['GL_RENDERER']}, OpenGL {ctx.info['GL_VERSION']}"


def is_software(ctx: moderngl.Context) -> bool:
    return bool(_SOFTWARE.search(ctx.info["GL_RENDERER"]))


def refuse_after_fork() -> None:
    """A forked child has the driver's state without its threads, and would hang on its
    first frame.
    """
    global _first_process
    if _first_process is None:
        _first_process = os.getpid()
    elif _first_process != os.getpid():
        raise OpenGLError(
            "OpenGL cannot be used after a fork; "
            "start processes with multiprocessing's 'spawn' method"
        )


def _open(number: int) -> moderngl.Context | str:
    refuse_after_fork()
    await_driver()
    if number < 0 or (number and sys.platform != "linux"):
        return "there is no such device"
    options: dict[str, Any] = _EGL | {"device_index": number} if sys.platform == "linux" else {}
    # moderngl would make it the default, in place of one of the user's own.
    with set_aside(), default_context_as(None):
        try:
            ctx = moderngl.create_context(330, standalone=True, **options)
        except Exception as error:  # glcontext raises plain Exception
            return str(error)
        # moderngl keeps `info`, which it can only read while the context is current.
        is_software(ctx)
    return ctx


def _no_opengl(cause: str) -> str:
    return f"no OpenGL 3.3 here ({cause}); {HOW_TO_GET_OPENGL}"
