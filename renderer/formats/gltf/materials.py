"""glTF's metallic-roughness materials as ours."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from renderer.formats.gltf.document import GltfDocument, Json, extension
from renderer.formats.gltf.specular_glossiness import SPECULAR_GLOSSINESS, as_metallic_roughness
from renderer.formats.gltf.textures import GltfTextures, uv_set
from renderer.formats.models.names import unused_name
from renderer.scene.material import (
    CONSTANTS,
    MAPS,
    Material,
    MaterialRow,
    Texture,
    highlight_of,
    within_limits,
)
from renderer.scene.rig import MaterialVariant

MapReader = Callable[[Json | None, str], Texture | None]

_UNLIT, _EMISSIVE_STRENGTH = "KHR_materials_unlit", "KHR_materials_emissive_strength"
_OWNERS = {row.gltf.split("/")[0] for row in (CONSTANTS | MAPS).values()}
MATERIAL_EXTENSIONS = {_UNLIT, _EMISSIVE_STRENGTH, *(own for own in _OWNERS if "KHR_" in own)}

_CORE = "pbrMetallicRoughness"
_DEFAULTS: Json = {"diffuse": (1, 1, 1, 1), "roughness": 1, "metallic": 1}  # where ours differ
_WHEN_UNLIT = "diffuse", "diffuse_map", "alpha_cutoff", "roughness", "metallic"
_ALPHA_MODES = {"MASK": "mask", "BLEND": "blend"}


VARIANTS = "KHR_materials_variants"


class MaterialUse(NamedTuple):
    name: str
    uv_sets: tuple[int, int]  # the two sets of texture coordinates that it reads
    reads_alpha: bool


class GltfMaterials:
    """Names each material as it is first used, and then reads all of those.

    None is glTF's default material.
    """

    def __init__(self, document: GltfDocument, textures: GltfTextures) -> None:
        self._document, self._textures = document, textures
        self._uses: dict[int | None, dict[Hashable, MaterialUse]] = {}
        self._given: dict[str, Json] = {}

    def use(self, index: int | None, swaps: Hashable = ()) -> MaterialUse:
        """A material has a name for each way in which variants swap it. None is not yet known."""
        uses = self._uses.setdefault(index, {})
        if swaps not in uses:
            uses[swaps] = uses.pop(None) if None in uses else self._start(index)
        return uses[swaps]

    def name_of(self, index: int) -> str:
        """Return the name of a material that a variant brings in."""
        uses = self._uses.get(index) or {None: self.use(index, None)}
        return next(iter(uses.values())).name

    def read(self) -> dict[str, Material]:
        materials = {}
        for uses in self._uses.values():
            for name, uv_sets, _ in uses.values():
                read_map = partial(self._textures.get, uv_sets=uv_sets)
                with self._document.optional(f"the material {name!r}"):
                    materials[name] = _material(self._given[name], read_map)
                if name not in materials:
                    materials[name] = Material()
        return materials

    def _start(self, index: int | None) -> MaterialUse:
        given: Json = {}
        name, uv_sets = "default", (0, 1)
        with self._document.optional(f"materials[{index}]"):
            found = given if index is None else self._document.item("materials", index)
            uv_sets, given = _uv_sets(found), found
            name = name if index is None else str(given.get("name") or "material")
        name = unused_name(name, self._given)
        self._given[name] = given
        for reference in _references(given):
            self._textures.start(reference)
        return MaterialUse(name, uv_sets, str(given.get("alphaMode")) in _ALPHA_MODES)


def _find(given: Json, path: str) -> Any:
    """Return what a material has at one of the table's paths, or None."""
    if "/" not in path:
        return given.get(path)
    owner, key = path.split("/")
    found = extension(given, owner) if owner in MATERIAL_EXTENSIONS else given.get(owner)
    return (found or {}).get(key)


def _references(given: Json) -> list[Json]:
    """Return what a material says about each texture that we read."""
    found = [_find(given, row.gltf) for row in _rows_for(given, MAPS).values()]
    if older := extension(given, SPECULAR_GLOSSINESS):
        found += [value for key, value in older.items() if key.endswith("Texture")]
    return [reference for reference in found if reference]


def _rows_for(given: Json, rows: dict[str, MaterialRow]) -> dict[str, MaterialRow]:
    """Return the rows that apply to a material."""
    rows = {name: row for name, row in rows.items() if row.gltf}
    if extension(given, _UNLIT) is not None:
        rows = {name: row for name, row in rows.items() if name in _WHEN_UNLIT}
    if extension(given, SPECULAR_GLOSSINESS):
        rows = {name: row for name, row in rows.items() if not row.gltf.startswith(_CORE)}
    return rows


def _uv_sets(given: Json) -> tuple[int, int]:
    """Sets 0 and 1 keep their places. A higher one takes the place of one that is not used."""
    used = {uv_set(reference) for reference in _references(given)}
    higher = sorted(used - {0, 1})
    first, second = (place if place in used or not higher else higher.pop(0) for place in (0, 1))
    return first, second


def _material(given: Json, read_map: MapReader) -> Material:
    mode = _alpha_mode(given)
    color_channels = "rgb" if mode == "opaque" else "rgba"
    cull = "none" if given.get("doubleSided") else "back"
    values: Json = _DEFAULTS | {"alpha_mode": mode, "cull": cull}
    for name, row in _rows_for(given, CONSTANTS).items():
        if (value := _find(given, row.gltf)) is not None:
            values[name] = value
    for name, row in _rows_for(given, MAPS).items():
        channels = color_channels if name == "diffuse_map" else row.channels
        values[name] = read_map(_find(given, row.gltf), channels)
    if older := extension(given, SPECULAR_GLOSSINESS):
        values |= as_metallic_roughness(older, read_map, color_channels)

    values |= _alpha(values) | _emission(given, values) | _glass(given) | _film(given)
    if "anisotropy_rotate" in values:
        values["anisotropy_rotate"] = math.degrees(values["anisotropy_rotate"])
    if extension(given, _UNLIT) is not None:
        values["unlit"] = True
    values = {
        name: within_limits(name, value) for name, value in values.items() if value is not None
    }
    return _with_one_filter(Material(**values, **highlight_of(values["roughness"])))


def _alpha_mode(given: Json) -> str:
    mode = _ALPHA_MODES.get(given.get("alphaMode", ""), "opaque")
    return "opaque" if mode == "mask" and given.get("alphaCutoff", 0.5) <= 0 else mode


def _alpha(values: Json) -> Json:
    """The base colour's fourth number multiplies the alpha of its map."""
    factor = max([*values["diffuse"], 1][3], 0)
    if values["alpha_mode"] == "mask":  # alpha x factor >= cutoff
        return {"alpha_cutoff": values.get("alpha_cutoff", 0.5) / max(factor, 1e-6)}
    return {"alpha_cutoff": None, "opacity": factor if values["alpha_mode"] == "blend" else None}


def _emission(given: Json, values: Json) -> Json:
    if given.get("emissiveTexture") and not values.get("emissive_map"):
        return {"emissive": None}  # without its map the whole surface would glow
    strength = (extension(given, _EMISSIVE_STRENGTH) or {}).get("emissiveStrength", 1)
    return {"emissive": [strength * channel for channel in values.get("emissive", (0, 0, 0))]}


def _glass(given: Json) -> Json:
    if not extension(given, "KHR_materials_transmission"):
        return {}
    return {"thin": not (extension(given, "KHR_materials_volume") or {}).get("thicknessFactor")}


def _film(given: Json) -> Json:
    if not (film := extension(given, "KHR_materials_iridescence")):
        return {}
    least = film.get("iridescenceThicknessMinimum", 100)
    most = film.get("iridescenceThicknessMaximum", 400)
    return {"iridescence_thickness": (max(least, 0), max(most, 0))}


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


class Variants:
    """KHR_materials_variants: other materials for a model's primitives, in named sets."""

    def __init__(self, document: GltfDocument, materials: GltfMaterials) -> None:
        self._document, self._materials = document, materials
        self.found: list[MaterialVariant] = []
        with document.optional("its material variants"):
            given = (extension(document.json, VARIANTS) or {}).get("variants", ())
            self.found = [MaterialVariant(str(each.get("name", "")), {}) for each in given]

    def use(self, primitive: Json) -> MaterialUse:
        """Return a primitive's usual material, and note what each variant swaps it for."""
        swaps: dict[int, int] = {}
        with self._document.optional("a primitive's material variants"):
            swaps = self._swaps(primitive)
        usual = self._materials.use(primitive.get("material"), tuple(sorted(swaps.items())))
        for number, material in swaps.items():
            self.found[number].swaps[usual.name] = self._materials.name_of(material)
        return usual

    def _swaps(self, primitive: Json) -> dict[int, int]:
        """Return a material's index by the number of each variant that has one for it."""
        return {
            int(number): int(mapping["material"])
            for mapping in (extension(primitive, VARIANTS) or {}).get("mappings", ())
            for number in mapping["variants"]
            if number in range(len(self.found))
        }
