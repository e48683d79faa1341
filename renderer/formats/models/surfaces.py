"""Materials from what a Collada, FBX or 3DS file says of each surface, once its pictures are read.

These formats grew out of the same modelling programs, and share their habits.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from renderer.errors import RendererError
from renderer.formats.images.reader import Pixels, channel_of, holds_normals, read_each
from renderer.formats.media.movies import FIRST_FRAME_ONLY, is_movie
from renderer.formats.models.model_files import ModelFiles
from renderer.scene.color import linear_from_srgb
from renderer.scene.material import Material, Texture, frozen, full_scale, has_alpha, highlight_of

# A map replaces its constant, which exporters leave at whatever it was before.
_UNDER_MAP: dict[str, dict[str, Any]] = {
    "diffuse_map": {"diffuse": (1, 1, 1)},
    "emissive_map": {"emissive": (1, 1, 1)},
    "roughness_map": {"roughness": 1},
    "metallic_map": {"metallic": 1},
}


PathOrBytes = TypeVar("PathOrBytes", bound=Path | bytes)


class UnreadMap(NamedTuple):
    source: Path | bytes
    settings: dict[str, Any]  # for its Texture
    inverted: bool = False  # an opacity map that holds transparency


@dataclass
class UnreadMaterial:
    values: dict[str, Any] = field(default_factory=dict)  # for its Material
    maps: dict[str, UnreadMap] = field(default_factory=dict)  # by the name of the setting


def materials_of(surfaces: dict[str, UnreadMaterial], files: ModelFiles) -> dict[str, Material]:
    """Return the materials by name, with their pictures decoded."""
    sources = (own.source for surface in surfaces.values() for own in surface.maps.values())
    pictures = read_pictures(sources, files)
    materials = {name: _material(surface, pictures) for name, surface in surfaces.items()}
    if materials and not any(material.opacity for material in materials.values()):
        files.report("faulty", "every material is fully transparent; they are shown opaque")
        for material in materials.values():
            material.opacity = 1
    return materials


def read_pictures(sources: Iterable[PathOrBytes], files: ModelFiles) -> dict[PathOrBytes, Pixels]:
    """Decode a model's pictures, each once. One that cannot be read is reported, and left out."""
    distinct = list(dict.fromkeys(sources))
    pictures = {}
    for source, found in zip(distinct, read_each(distinct) if distinct else (), strict=True):
        if not isinstance(found, RendererError):
            pictures[source] = found
            if isinstance(source, Path) and is_movie(source):
                files.report("ignored", FIRST_FRAME_ONLY, source)
        elif isinstance(source, Path):
            files.report_unreadable(found)
        else:
            files.report("unreadable", str(found))
    return pictures


def screen_color(numbers: ArrayLike) -> list[float]:
    """Return as linear light a colour that was picked on a screen, and so is sRGB."""
    color = np.nan_to_num(np.resize(np.asarray(numbers, float), 3))
    return list(linear_from_srgb(color.clip(0, 1)).tolist())


def gloss_of(shininess: float | None) -> dict[str, Any]:
    """Return the settings of a highlight, or of none.

    Exporters disagree on the scale of its colour, so it is made from the Phong exponent alone.
    """
    roughness = math.sqrt(2 / (2 + shininess)) if shininess and shininess > 0 else 1
    return {"roughness": roughness, **highlight_of(roughness)}


def _material(surface: UnreadMaterial, pictures: dict[Path | bytes, Pixels]) -> Material:
    maps = {key: own for key, own in surface.maps.items() if own.source in pictures}
    # The colour's picture is named a second time to say that its alpha counts, as it does anyway.
    color, opacity = maps.get("diffuse_map"), maps.get("opacity_map")
    if color and opacity and color.source == opacity.source:
        del maps["opacity_map"]

    values = dict(surface.values)
    if "emissive_map" in surface.maps:  # without its picture, the whole surface would glow
        values["emissive"] = 0, 0, 0
    for key, (source, settings, inverted) in maps.items():
        pixels = _inverse(pictures[source]) if inverted else pictures[source]
        if key == "normal_map" and not holds_normals(pixels):
            key = "height_map"
        path = source if isinstance(source, Path) else None
        values |= _UNDER_MAP.get(key, {})
        values[key] = Texture(pixels=pixels, path=path, **settings)
    return Material(**values)


def _inverse(pixels: Pixels) -> Pixels:
    return frozen(full_scale(pixels) - channel_of(pixels, 3 if has_alpha(pixels) else 0))
