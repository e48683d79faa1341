"""From what a material says to what its author meant to see."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from renderer.formats.images.reader import Pixels, channel_of, holds_normals
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.names import without_comment
from renderer.formats.models.surfaces import read_pictures
from renderer.formats.mtl.maps import MapStatement
from renderer.scene.material import CONSTANTS, MAPS, Material, Texture, within_limits

_SHININESS_UNDER_A_MAP = 128.0
_SCALAR_MAPS = [name for name, row in MAPS.items() if row.holds in ("value", "opacity")]
_SCALAR_MAPS += ["height_map"]


class Definition(NamedTuple):
    """A material as written.

    The keys are Material's, and "illum", "transparency", "bump" and "displacement".
    """

    values: dict[str, Any]
    maps: dict[str, MapStatement]
    extras: dict[
        str, float | tuple[float, ...] | MapStatement
    ]  # by keyword: what no built-in lighting uses


def make_materials(
    definitions: dict[str, Definition], used: set[str | None], files: ModelFiles, coloured: bool
) -> dict[str, Material]:
    """Return a Material for each definition, with textures for those in use.

    `coloured` says if vertices are.
    """
    definitions = {name: _with_a_colour_map(own) for name, own in definitions.items()}
    maps = [own for name in definitions if name in used for own in definitions[name].maps.values()]
    pictures = _read_pictures(maps, files)
    materials = {}
    for name, definition in definitions.items():
        textures = _textures(definition.maps, pictures) if name in used else {}
        values: dict[str, Any] = _constants(definition, textures, coloured) | textures
        if name in used and definition.extras:
            extras = {key: _extra(value, files) for key, value in definition.extras.items()}
            values["extras"] = {key: value for key, value in extras.items() if value is not None}
        materials[name] = Material(**values)
    shown = [materials[name] for name in used if name is not None]
    if len(shown) == len(used) and not any(material.opacity for material in shown):
        files.report("faulty", "every material is fully transparent; showing them opaque")
        for material in shown:
            material.opacity = 1
    return materials


def _with_a_colour_map(definition: Definition) -> Definition:
    """Some exporters name a material's picture only as its ambient map."""
    ambient = definition.extras.get("map_Ka")
    if not isinstance(ambient, MapStatement):
        return definition
    return definition._replace(maps={"diffuse_map": ambient} | definition.maps)


def find_map(found: MapStatement, files: ModelFiles) -> Path | None:
    path = files.find(found.name, found.folder)
    path = path or files.find(without_comment(found.name), found.folder)
    if path is None:
        files.report_missing("texture", found.name, found.folder, found.where)
    return path


def _extra(value: object, files: ModelFiles) -> object:
    """Return a map as the path of its picture, which is decoded only if a shader asks for it."""
    return find_map(value, files) if isinstance(value, MapStatement) else value


def _read_pictures(
    maps: list[MapStatement], files: ModelFiles
) -> dict[tuple[str, Path], tuple[Path, Pixels]]:
    """Return the file and the pixels for each map's name and folder. Each file is decoded once."""
    paths = {(found.name, found.folder): find_map(found, files) for found in maps}
    real = {path: path.resolve() for path in paths.values() if path}
    decoded = read_pictures(real.values(), files)
    return {
        key: (path, decoded[real[path]])
        for key, path in paths.items()
        if path and real[path] in decoded
    }


def _textures(
    maps: dict[str, MapStatement], pictures: dict[tuple[str, Path], tuple[Path, Pixels]]
) -> dict[str, Texture]:
    textures: dict[str, Texture] = {}
    # Those that say what they are go first, and win.
    for key in sorted(maps, key=lambda key: (not key.endswith("_map"), key)):
        found = maps[key]
        if (found.name, found.folder) not in pictures:
            continue
        path, pixels = pictures[found.name, found.folder]
        if not key.endswith("_map"):
            key = "normal_map" if key == "bump" and holds_normals(pixels) else "height_map"
        if key in _SCALAR_MAPS and found.channel is not None:
            pixels = channel_of(pixels, found.channel)
        textures.setdefault(key, Texture(pixels=pixels, path=path, **found.settings))
    # Naming the colour map in map_d too is how exporters ask for its alpha, which is applied
    # already.
    colour, opacity = textures.get("diffuse_map"), textures.get("opacity_map")
    is_same_file = colour and opacity and colour.path == opacity.path
    if is_same_file and maps["opacity_map"].channel in (None, 3):
        del textures["opacity_map"]
    return textures


def _constants(
    definition: Definition, textures: dict[str, Texture], coloured: bool
) -> dict[str, Any]:
    values = dict(definition.values)
    illum, transparency = values.pop("illum", 2), values.pop("transparency", None)
    # Some mean opaque by `Tr 1`.
    if "opacity" not in values and transparency is not None and transparency < 1:
        values["opacity"] = 1 - transparency
    values = {name: within_limits(name, value) for name, value in values.items()}

    # A map multiplies its constant, so one that is absent or black would hide the map.
    for name in CONSTANTS:
        if f"{name}_map" in textures and not np.any(values.get(name, 0)):
            values[name] = _SHININESS_UNDER_A_MAP if name == "shininess" else 1
    if "diffuse_map" in definition.maps and not np.any(values.get("diffuse", 0)):
        values.pop("diffuse", None)  # the map is missing: show the default grey rather than black
    if np.any(values.get("sheen", 0)):  # MTL gives it no roughness, so it gets Blender's
        values["sheen_roughness"] = 0.5
    if coloured:
        values.setdefault("diffuse", (1, 1, 1))

    # An exponent of 0 would spread Ks over the whole lit side. Exporters write it for a matte
    # surface.
    is_matte = values.get("shininess") == 0 and "specular_map" not in textures
    if is_matte or illum == 1 or "specular" not in values:
        values["specular"] = (0, 0, 0)
    if illum == 0:
        values["unlit"] = True
    return values
