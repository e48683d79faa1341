"""A glTF material's textures: their pictures, samplers and transforms."""

import contextlib
import functools
import math
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.gltf.document import GltfDocument, Json, extension
from renderer.formats.images.reader import Pixels, channel_of, decoding, without_alpha
from renderer.scene.material import Texture

PICTURE_EXTENSIONS = ("EXT_texture_webp", "KHR_texture_basisu")

_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729


class GltfTextures:
    """Decodes pictures in the background, once each, while the geometry is read."""

    def __init__(self, document: GltfDocument, resources: contextlib.ExitStack) -> None:
        self._document = document
        self._start = functools.cache(resources.enter_context(decoding()))
        self._jobs: dict[int, tuple[Future[Pixels | RendererError], Path | None]] = {}  # by image
        self._part = functools.cache(_cut)

    def start(self, reference: Json) -> None:
        """Start to decode the picture that a reference to a texture leads to."""
        with self._document.optional("a texture"):
            if (image := self._image(reference)) is not None and image not in self._jobs:
                source = self._source(self._document.item("images", image))
                path = source if isinstance(source, Path) else None
                self._jobs[image] = self._start(source), path

    def get(
        self, reference: Json | None, channels: str, uv_sets: tuple[int, int]
    ) -> Texture | None:
        """Return a map of a texture's "rgba", "rgb" or one channel, or None if it cannot be had."""
        with self._document.optional("a texture"):
            if reference and (image := self._image(reference)) is not None and image in self._jobs:
                job, path = self._jobs[image]
                if isinstance(error := job.result(), RendererError):
                    named = error if path else self._document.error(f"images[{image}]: {error}")
                    self._document.files.report_unreadable(named)
                    return None
                if uv_set(reference) not in uv_sets:
                    raise self._document.error(
                        "a material uses more than two sets of texture coordinates"
                    )
                settings = self._sampler(reference) | _transform(reference)
                settings |= {"uv_set": 1} if uv_set(reference) == uv_sets[1] else {}
                if (strength := reference.get("scale", reference.get("strength", 1))) != 1:
                    settings["strength"] = strength
                return Texture(pixels=self._part(job, channels), path=path, **settings)
        return None

    def _image(self, reference: Json) -> int | None:
        """Return None for a texture that only an unknown extension gives.

        That one has been named already.
        """
        texture = self._document.item("textures", reference["index"])
        webp, ktx2 = (extension(texture, name) or {} for name in PICTURE_EXTENSIONS)
        # KTX2 loses the most, and we gain nothing by it, since we unpack it.
        image: int | None = (ktx2 | texture | webp).get("source")
        return image

    def _source(self, image: Json) -> Path | bytes:
        if "bufferView" in image:
            return self._document.view(image["bufferView"]).tobytes()
        return self._document.resource(image["uri"])

    def _sampler(self, reference: Json) -> dict[str, Any]:
        texture = self._document.item("textures", reference["index"])
        sampler: Json = {}
        if "sampler" in texture:
            sampler = self._document.item("samplers", texture["sampler"])
        is_nearest = sampler.get("magFilter") == _NEAREST
        settings: dict[str, Any] = {"filter": "nearest" if is_nearest else "linear"}
        wrap = [_WRAPS.get(sampler.get(key, 0), "repeat") for key in ("wrapS", "wrapT")]
        if wrap != ["repeat", "repeat"]:
            settings["wrap"] = wrap
        if sampler.get("minFilter") in (_NEAREST, _LINEAR):
            settings["mipmaps"] = False
        return settings


def _cut(job: Future[Any], channels: str) -> Pixels:
    pixels: Pixels = job.result()
    if len(channels) == 1:
        return channel_of(pixels, "rgba".index(channels))
    return pixels if channels == "rgba" else without_alpha(pixels)


def uv_set(reference: Json) -> int:
    transform = extension(reference, "KHR_texture_transform") or {}
    return int((reference | transform).get("texCoord", 0))


def _transform(reference: Json) -> dict[str, Any]:
    """glTF counts v down from the top, so it scales and turns about what is (0, 1) to us."""
    if not (given := extension(reference, "KHR_texture_transform")):
        return {}
    settings = {
        "scale": given.get("scale", (1, 1)),
        "rotate": math.degrees(given.get("rotation", 0)),
    }
    right, down = given.get("offset", (0, 0))
    corner = Texture(**settings).map_from_uv @ (0, 1, 1)
    return settings | {"offset": np.subtract((right, 1 - down), corner)}
