"""A private X server to run the real window on: its pixels are read from shared memory, and xdotool
types into it.
"""

import ctypes
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


class Desktop:
    """With no window manager, windows open at the top left and keys go to the one under the
    cursor.
    """

    def __init__(self, size: tuple[int, int] = (1280, 720), scale: float = 1) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="desktop-"))
        self._children: list[subprocess.Popen[str]] = []
        command = (
            "Xvfb -displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 "
            f"{size[0]}x{size[1]}x24 -fbdir"
        ).split()
        self._server = subprocess.Popen(
            [*command, self._folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self._server.stdout
        self.name = f":{int(self._server.stdout.readline())}"
        self.environment = {
            name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"
        }
        self.environment |= {"DISPLAY": self.name, "XDG_SESSION_TYPE": "x11"}
        # The file is an XWD picture, whose pixels follow a header and 12 bytes for each entry of a
        # colour map.
        data = np.memmap(self._folder / "Xvfb_screen0", mode="r")
        header = struct.unpack(">20I", data[:80].tobytes())
        rows = np.asarray(data[header[0] + 12 * header[19] :][: size[1] * header[12]]).reshape(
            size[1], -1, 4
        )
        self.pixels: NDArray[np.uint8] = rows[:, : size[0], 2::-1]  # live, RGB
        if scale != 1:
            self._set_dpi(96 * scale)

    def start(self, *arguments: object, **options: Any) -> "subprocess.Popen[str]":
        """Run `renderer view`."""
        command = [sys.executable, "-m", "renderer", "view", *map(str, arguments)]
        self._children.append(subprocess.Popen(command, env=self.environment, text=True, **options))
        return self._children[-1]

    def manage_windows(self) -> None:
        """Start a window manager, which places windows, gives them the focus and lets them fill the
        screen.
        """
        ready = self._folder / "managed"
        command = ["openbox", "--sm-disable", "--startup", f"touch {ready}"]
        environment = self.environment | {"HOME": str(self._folder)}
        quiet = subprocess.DEVNULL
        self._children.append(
            subprocess.Popen(command, env=environment, text=True, stdout=quiet, stderr=quiet)
        )
        wait_for(ready.exists, pause=0.05)

    def send(self, commands: str) -> str:
        """Run xdotool."""
        return subprocess.check_output(
            ["xdotool", *commands.split()], env=self.environment, text=True
        )

    def window(self) -> int:
        """Return the id of the viewer's window, once it is there."""
        return int(self.send("search --sync --onlyvisible --name renderer").split()[0])

    def settled(self, seconds: float = 1) -> NDArray[np.uint8]:
        """Return the screen, once it has not changed for this long."""
        picture, since = self.pixels.copy(), time.monotonic()
        while time.monotonic() - since < seconds:
            time.sleep(0.05)
            if not np.array_equal(picture, self.pixels):
                picture, since = self.pixels.copy(), time.monotonic()
        return picture

    def close(self) -> None:
        for process in (*self._children, self._server):
            process.terminate()
            process.communicate()
        shutil.rmtree(self._folder)

    def __enter__(self) -> "Desktop":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _set_dpi(self, dpi: float) -> None:
        """Set Xft.dpi on the root window, as a desktop does on a HiDPI screen."""
        xlib, long, text = (
            ctypes.CDLL("libX11.so.6"),
            ctypes.c_ulong,
            f"Xft.dpi: {dpi:g}\n".encode(),
        )
        xlib.XOpenDisplay.restype, xlib.XDefaultRootWindow.restype = ctypes.c_void_p, long
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.name.encode()))
        root, resource_manager, string = long(xlib.XDefaultRootWindow(display)), long(23), long(31)
        xlib.XChangeProperty(display, root, resource_manager, string, 8, 0, text, len(text))
        xlib.XCloseDisplay(display)


def wait_for(condition: Callable[[], T], seconds: float = 60, pause: float = 0.002) -> T:
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing happened in {seconds} s")
        time.sleep(pause)
    return value
