"""The files, pictures and colours that trimesh meets inside a PLY or glTF file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.files.signatures import impostor
from renderer.formats.images.reader import Pixels, allow_large_pictures, read_each
from renderer.formats.models.model_files import ModelFiles
from renderer.geometry.vectors import Floats


class Resolver:
    """Hands trimesh the files that a model names, under the same rules as an OBJ's."""

    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        self.read: list[Path] = []
        allow_large_pictures()

    def get(self, name: str) -> bytes:
        """Return a file's bytes. If it is missing trimesh goes on without a picture, but not without a buffer."""
        path = self.files.find_uri(name)
        if path.suffix.lower() != ".bin" and (cause := impostor(path)):
            self.files.report(f"{path}: {cause}")
        self.read.append(path)
        return path.read_bytes()

    __getitem__ = get


def decode_pictures(images: Iterable[Any], files: ModelFiles) -> dict[int, Pixels]:
    """Return the pixels of each of Pillow's images that can be decoded, by the image's `id`."""
    distinct = {id(image): image for image in images if image is not None}
    decoded = {}
    for key, result in zip(distinct, read_each(list(distinct.values())), strict=True):
        if isinstance(result, RendererError):
            files.report(f"{files.model}: {result}")
        else:
            decoded[key] = result
    return decoded


def unit_colors(colors: Any) -> Floats | None:
    """Return colours of any type in 0..1, with alpha only if it varies the picture."""
    if colors is None:
        return None
    top = 65535 if colors.dtype.kind == "u" and colors.max() > 255 else 255
    scaled: Floats = np.clip(colors / top if colors.dtype.kind != "f" or colors.max() > 16 else colors, 0, 1)
    alpha = scaled[:, 3:]
    return scaled if (alpha < 1).any() and (alpha > 0).any() else scaled[:, :3]
