"""`renderer doctor`: what OpenGL is here, whether it draws, and how to get it if not."""

import argparse
import ctypes
import os
import platform
import sys
from importlib.metadata import version

import numpy as np

from renderer.errors import OpenGLError
from renderer.gpu.choice import DEVICE_OPTION
from renderer.gpu.context import BACKEND, describe_devices
from renderer.headless.frame import Frame
from renderer.headless.offscreen import Offscreen
from renderer.scene.camera import Camera
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene

_SIZE = 32, 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", **DEVICE_OPTION)


def run(args: argparse.Namespace) -> int:
    print(
        f"renderer {version('glsl-renderer')}, moderngl {version('moderngl')}, "
        f"Python {platform.python_version()}"
    )
    print(f"system: {platform.platform()}")
    print(f"headless backend: {BACKEND}\nwindow backend: {_window_backend()}")
    for number, facts in enumerate(describe_devices()):
        print(f"\ndevice {number}")
        for name, value in facts.items():
            print(f"  {name}: {value}")

    sys.stdout.flush()  # so that all this is seen even if the driver crashes
    with Offscreen(_SIZE, device=args.device) as offscreen:
        frame = offscreen.render(_triangle(), "depth")
    print(f"\ntest triangle, on {offscreen.device_name}:")
    for row in frame.image[2:-2:2, :, 3]:
        print("".join(" .+*#"[round(alpha / 64)] for alpha in row).rstrip())
    if not _is_right(frame):
        raise OpenGLError(
            "the driver drew it wrongly; update the driver, or choose another with --device"
        )
    print("ok")
    return 0


def _triangle() -> Scene:
    """Return a green triangle, lit head on from 1 away, that covers 9 / 32 of the picture."""
    mesh = Mesh(np.array([[-1.5, -0.75, 0], [1.5, -0.75, 0], [0, 0.75, 0]]), np.array([[0, 1, 2]]))
    camera = Camera(eye=(0, 0, 1), target=(0, 0, 0), fov=90)
    green = Object(mesh, material=Material(diffuse=(0, 0.5, 0), specular=(0, 0, 0)))
    return Scene(
        green,
        camera=camera,
        lights=[{"direction": (0, 0, -1)}],
        ambient=0,
        background="transparent",
    )


def _is_right(frame: Frame) -> bool:
    centre = _SIZE[1] // 2, _SIZE[0] // 2
    return bool(
        np.allclose(frame.image[centre], (0, 187.5, 0, 255), atol=2)  # linear 0.5, in sRGB
        and abs(frame.image[:, :, 3].mean() / 255 - 9 / 32) < 0.02
        and abs(frame.depth[centre] - 1) < 1e-4
    )


def _window_backend() -> str:
    if sys.platform != "linux":
        return f"GLFW with {BACKEND}"
    displays = [
        f"{name}={os.environ[name]}"
        for name in ("WAYLAND_DISPLAY", "DISPLAY")
        if os.environ.get(name)
    ]
    if not displays:
        return (
            "none, since neither DISPLAY nor WAYLAND_DISPLAY is set; only `renderer view` needs one"
        )
    try:
        ctypes.CDLL("libGL.so.1")
    except OSError:
        return (
            "none, since libGL is missing; on Debian and Ubuntu, `apt install libgl1 libglx-mesa0`"
        )
    return f"GLFW on {', '.join(displays)}"
