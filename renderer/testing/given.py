"""The pictures that a test draws by itself and gives to `assert_render`, each as a Frame."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from renderer.gpu.context import driver_of
from renderer.gpu.user_pictures import Drawn, pixels_of
from renderer.headless.frame import SUFFIXES, Frame
from renderer.scene.pillow_images import is_pillow_image, pillow_pixels
from renderer.testing.stored import frame_of_pixels, read_frame

if TYPE_CHECKING:
    from PIL.Image import Image

    Given = Frame | np.ndarray[Any, Any] | Drawn | Image

_PICTURE_FILES = (*SUFFIXES, ".bmp", ".gif", ".hdr", ".pgm", ".ppm", ".tga", ".tif", ".tiff")


def is_picture_file(source: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in _PICTURE_FILES


def given_frame(source: object) -> Frame | None:
    """Return None for what is still to be drawn, such as a scene.

    The frame's driver is empty where the source does not tell it.
    """
    __tracebackhide__ = True
    if isinstance(source, Frame):
        return source
    if isinstance(source, np.ndarray):
        return frame_of_pixels(source)
    if isinstance(source, Drawn):
        frame = frame_of_pixels(pixels_of(source))
        frame.driver = driver_of(source.ctx)
        return frame
    if is_pillow_image(source):
        return frame_of_pixels(pillow_pixels(source))
    if is_picture_file(source):
        frame = read_frame(Path(source))
        frame.sources = {Path(source).absolute()}
        return frame
    return None
