"""What one render gives."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, SettingError
from renderer.formats.images.writer import PICTURE_SUFFIXES, encode_picture, save_array, save_picture
from renderer.formats.overwriting import InputFiles
from renderer.scene.color import srgb_from_linear

PASSES = ("linear", "depth", "normal", "id")
SUFFIXES = (*PICTURE_SUFFIXES, ".npy")


def pass_for(suffix: str, name: str = "color") -> str:
    """Return what a file of one kind holds. Colour is "image" in a picture, and "linear" in an array."""
    if name not in ("color", "image", *PASSES):
        raise SettingError(f"unknown pass '{name}'; expected one of color, {', '.join(PASSES)}")
    return name if name != "color" else "linear" if suffix.lower() == ".npy" else "image"


class Frame:
    """Arrays of height x width, top row first. The background is 0 in `depth`, `normal` and `id`."""

    __slots__ = ("__dict__", "__weakref__", "sources")  # so that `vars(frame)` holds the arrays alone

    sources: set[Path]  # the files that it was drawn from
    image: NDArray[np.uint8]  # sRGB with straight alpha
    linear: NDArray[np.float32]  # RGBA, unclamped
    depth: NDArray[np.float32]  # distance along the view axis
    normal: NDArray[np.float32]  # unit vectors in world space, turned to the viewer
    id: NDArray[np.int32]  # the object's place in `scene.objects`, from 1

    def __init__(self, sources: Iterable[Path] = (), /, **arrays: NDArray[Any]) -> None:
        self.sources = set(sources)
        vars(self).update(arrays)

    def __getattr__(self, name: str) -> Any:
        advice = f"; ask for it with render(scene, passes=['{name}'])" if name in PASSES else ""
        raise AttributeError(f"this frame has no '{name}'{advice}")

    def __repr__(self) -> str:
        return f"<Frame: {', '.join(f'{name} {array.shape}' for name, array in vars(self).items())}>"

    def picture(self, name: str | None = None) -> NDArray[np.uint8]:
        """Return a pass as RGBA bytes that a person can look at. The default is the first that the frame has."""
        name = name or next(iter(vars(self)), "image")
        values = self._pass(name)
        if name == "image":
            return values
        if name == "linear":
            rgb, alpha = srgb_from_linear(np.nan_to_num(values[:, :, :3])), np.clip(values[:, :, 3], 0, 1)
        elif name == "normal":
            rgb, alpha = values * 0.5 + 0.5, values.any(axis=2)
        elif name == "depth":  # the nearest is white
            alpha = values != 0
            near, far = (values[alpha].min(), values[alpha].max()) if alpha.any() else (0, 1)
            rgb = (1 - 0.85 * (values - near) / (far - near or 1))[:, :, None].repeat(3, axis=2)
        else:  # hues a golden angle apart
            turns = np.arange(values.max() + 1)[:, None] * 0.618034 + (0, 1 / 3, 2 / 3)
            rgb, alpha = (0.6 + 0.35 * np.cos(2 * np.pi * turns))[values], values != 0
        shown = np.dstack([rgb, alpha] if name == "linear" else [rgb * alpha[:, :, None], np.ones_like(alpha)])
        return np.asarray(shown * 255 + 0.5).astype(np.uint8)

    def save(self, path: str | os.PathLike[str], name: str | None = None) -> None:
        """Write the picture, or the pass that is named, as PNG, JPEG or WebP; or a pass's numbers as `.npy`.

        A file that the frame was drawn from is never replaced.
        """
        path = Path(path)
        InputFiles(self.sources).check(path)
        if path.suffix.lower() == ".npy":
            save_array(self._numbers(name), path)
        else:
            save_picture(self.picture(name), path)

    def encode(self, suffix: str = ".png", name: str | None = None) -> bytes:
        """Return what `save` would write to a file with this suffix."""
        if suffix.lower() != ".npy":
            return encode_picture(self.picture(name), suffix.lower())
        np.save(file := io.BytesIO(), self._numbers(name))
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.encode()

    def _numbers(self, name: str | None) -> NDArray[Any]:
        return self._pass(name or next((known for known in PASSES if known in vars(self)), "linear"))

    def _pass(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(getattr(self, name))
        except AttributeError as error:
            raise RendererError(str(error)) from None
