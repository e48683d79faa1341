"""glTF's metallic-roughness materials as ours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from renderer.formats.gltf.document import Document, Json, extension
from renderer.formats.gltf.specular_glossiness import SPECULAR_GLOSSINESS, as_metallic_roughness
from renderer.formats.gltf.textures import Textures, uv_set
from renderer.scene.material import Material, Texture, highlight_of

MapReader = Callable[[Json | None, str], Texture | None]

_ALPHA_MODES = {"MASK": "mask", "BLEND": "blend"}


class Materials:
    """Names each material as it is first used, and then reads all of those.

    None is glTF's default material.
    """

    def __init__(self, document: Document, textures: Textures) -> None:
        self._document, self._textures = document, textures
        self._used: dict[int | None, tuple[str, tuple[int, int], bool]] = {}
        self._given: dict[str, Json] = {}

    def use(self, index: int | None) -> tuple[str, tuple[int, int], bool]:
        """Return its name, the two sets of texture coordinates that it reads, and whether it reads
        alpha.
        """
        if index not in self._used:
            given: Json = {}
            name, uv_sets = "default", (0, 1)
            with self._document.optional(f"materials[{index}]"):
                found = given if index is None else self._document.item("materials", index)
                uv_sets, given = _uv_sets(found), found
                name = name if index is None else str(given.get("name") or "material")
            while name in self._given:
                name = f"{name}.{len(self._given)}"
            self._given[name] = given
            for reference in _references(given):
                self._textures.start(reference)
            self._used[index] = name, uv_sets, str(given.get("alphaMode")) in _ALPHA_MODES
        return self._used[index]

    def read(self) -> dict[str, Material]:
        materials = {}
        for name, uv_sets, _ in self._used.values():
            read_map = partial(self._textures.get, uv_sets=uv_sets)
            with self._document.optional(f"the material {name!r}"):
                materials[name] = _material(self._given[name], read_map)
            if name not in materials:
                materials[name] = Material()
        return materials


def _references(given: Json) -> list[Json]:
    """Return what a material says about each texture that we read."""
    surface = extension(given, SPECULAR_GLOSSINESS) or given.get("pbrMetallicRoughness", {})
    owners = given, surface, extension(given, "KHR_materials_transmission") or {}
    return [
        value
        for owner in owners
        for key, value in owner.items()
        if key.endswith("Texture") and value
    ]


def _uv_sets(given: Json) -> tuple[int, int]:
    """Sets 0 and 1 keep their places. A higher one takes the place of one that is not used."""
    used = {uv_set(reference) for reference in _references(given)}
    higher = sorted(used - {0, 1})
    first, second = (place if place in used or not higher else higher.pop(0) for place in (0, 1))
    return first, second


def _material(given: Json, read_map: MapReader) -> Material:
    mode = _ALPHA_MODES.get(given.get("alphaMode", ""), "opaque")
    cutoff = given.get("alphaCutoff", 0.5)
    mode = "opaque" if mode == "mask" and cutoff <= 0 else mode
    color_channels = "rgb" if mode == "opaque" else "rgba"
    if older := extension(given, SPECULAR_GLOSSINESS):
        values = as_metallic_roughness(older, read_map, color_channels)
    else:
        values = _surface(given.get("pbrMetallicRoughness", {}), read_map, color_channels)

    *values["diffuse"], alpha = np.maximum([*values["diffuse"], 1][:4], 0).tolist()
    values |= {"alpha_mode": mode, "cull": "none" if given.get("doubleSided") else "back"}
    if mode == "blend":
        values["opacity"] = min(alpha, 1)
    elif mode == "mask":  # alpha x factor >= cutoff
        values["alpha_cutoff"] = cutoff / max(alpha, 1e-6)
    if extension(given, "KHR_materials_unlit") is not None:
        values["unlit"] = True
    else:
        values |= _emission(given, read_map) | _glass(given, read_map)
        values["normal_map"] = read_map(given.get("normalTexture"), "rgb")
        values["occlusion_map"] = read_map(given.get("occlusionTexture"), "r")
    values |= highlight_of(values["roughness"])
    return _with_one_filter(
        Material(**{name: value for name, value in values.items() if value is not None})
    )


def _surface(given: Json, read_map: MapReader, color_channels: str) -> dict[str, Any]:
    return {
        "diffuse": given.get("baseColorFactor", (1, 1, 1, 1)),
        "roughness": _share(given.get("roughnessFactor", 1)),
        "metallic": _share(given.get("metallicFactor", 1)),
        "diffuse_map": read_map(given.get("baseColorTexture"), color_channels),
        "roughness_map": read_map(given.get("metallicRoughnessTexture"), "g"),
        "metallic_map": read_map(given.get("metallicRoughnessTexture"), "b"),
    }


def _emission(given: Json, read_map: MapReader) -> dict[str, Any]:
    strength = (extension(given, "KHR_materials_emissive_strength") or {}).get(
        "emissiveStrength", 1
    )
    color = [
        max(strength * float(value), 0) for value in given.get("emissiveFactor", (0, 0, 0))[:3]
    ]
    emissive_map = read_map(given.get("emissiveTexture"), "rgb")
    # Without its map the whole surface would glow.
    if given.get("emissiveTexture") and not emissive_map:
        return {}
    return {"emissive": color, "emissive_map": emissive_map}


def _glass(given: Json, read_map: MapReader) -> dict[str, Any]:
    values = {"ior": (extension(given, "KHR_materials_ior") or {}).get("ior")}
    if transmission := extension(given, "KHR_materials_transmission"):
        values["transmission"] = _share(transmission.get("transmissionFactor", 0))
        values["transmission_map"] = read_map(transmission.get("transmissionTexture"), "r")
        values["thin"] = not (extension(given, "KHR_materials_volume") or {}).get("thicknessFactor")
    return values


def _share(value: float) -> float:
    return min(max(value, 0), 1)


def _with_one_filter(material: Material) -> Material:
    """Make the first map's filter the material's, so that `--filter` can change it.

    Only other filters stay.
    """
    textures = list(material.maps().values())
    if textures and textures[0].filter == "nearest":
        material.filter = "nearest"
    for texture in textures:
        if texture.filter == material.filter:
            del texture.filter
    return material
