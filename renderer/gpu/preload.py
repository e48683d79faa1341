"""Loading the graphics driver in the background, while Python imports and the model is read."""

import contextlib
import ctypes
import sys
import threading
from importlib import import_module

_PLATFORM_DEVICE = 0x313F


def preload_driver() -> None:
    """Start EGL on its first device, which is most of the time that a context takes.

    Errors are left for then.
    """
    if sys.platform == "linux" and _thread.ident is None:
        # They load compiled code, which would have to wait while the driver is being loaded.
        for name in ("moderngl", "xxhash", "bisect", "subprocess"):
            import_module(name)
        _thread.start()


def await_driver() -> None:
    if _thread.is_alive():
        _thread.join()


def _initialize() -> None:
    # Through ctypes, which lets other threads run meanwhile; glcontext does not.
    pointer = ctypes.c_void_p
    with contextlib.suppress(OSError):
        egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetProcAddress.restype = pointer
        addresses = [
            egl.eglGetProcAddress(name)
            for name in (b"eglQueryDevicesEXT", b"eglGetPlatformDisplayEXT")
        ]
        device, count = pointer(), ctypes.c_int()
        if all(addresses):
            list_devices = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, pointer, pointer)(
                addresses[0]
            )
            display_of = ctypes.CFUNCTYPE(pointer, ctypes.c_uint, pointer, pointer)(addresses[1])
            if list_devices(1, ctypes.byref(device), ctypes.byref(count)) and count.value:
                egl.eglInitialize(pointer(display_of(_PLATFORM_DEVICE, device, None)), None, None)


_thread = threading.Thread(target=_initialize)
