"""From what a material says to what its author meant to see."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from renderer.formats.images.reader import Pixels, channel_of, holds_normals
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.names import without_comment
from renderer.formats.models.surfaces import read_pictures
from renderer.formats.mtl.maps import MapStatement
from renderer.scene.material import (
    CONSTANTS,
    MAPS,
    Material,
    Texture,
    frozen,
    full_scale,
    has_alpha,
    within_limits,
)

_SHININESS_UNDER_A_MAP = 128.0
_SCALAR_MAPS = [name for name, row in MAPS.items() if row.holds in ("value", "opacity")]
_SCALAR_MAPS += ["height_map"]
# What the red, green and blue of one picture hold.
_PACKED_MAPS = {
    "map_ORM": ("occlusion_map", "roughness_map", "metallic_map"),
    "map_RMA": ("roughness_map", "metallic_map", "occlusion_map"),
}
_MAPS_NOT_DRAWN = ("map_Tr", "decal", "refl", "map_refl")
# The values of `illum` that ask for rays to be traced.
_REFRACTING = (6, 7)
_MIRRORING = (3, 5, 8)


class Definition(NamedTuple):
    """A material as written.

    The keys are Material's, and "illum", "transparency", "bump" and "displacement".
    """

    values: dict[str, Any]
    maps: dict[str, MapStatement]
    extras: dict[str, float | tuple[float, ...] | MapStatement]  # by keyword, for users' shaders


def make_materials(
    definitions: dict[str, Definition], used: set[str | None], files: ModelFiles, coloured: bool
) -> dict[str, Material]:
    """Return a Material for each definition, with textures for those in use.

    `coloured` says if vertices are.
    """
    definitions = {name: _with_implied_maps(own) for name, own in definitions.items()}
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
    _report_not_drawn({name: own for name, own in definitions.items() if name in used}, files)
    shown = [materials[name] for name in used if name is not None]
    if len(shown) == len(used) and not any(material.opacity for material in shown):
        files.report("faulty", "every material is fully transparent; showing them opaque")
        for material in shown:
            material.opacity = 1
    return materials


def _with_implied_maps(definition: Definition) -> Definition:
    """Add the maps that other keywords hold, where the material does not name its own."""
    implied = {}
    # Some exporters name a material's picture only as its ambient map.
    if isinstance(ambient := definition.extras.get("map_Ka"), MapStatement):
        implied["diffuse_map"] = ambient
    for keyword, keys in _PACKED_MAPS.items():
        if isinstance(packed := definition.extras.get(keyword), MapStatement):
            implied |= {key: packed._replace(channel=number) for number, key in enumerate(keys)}
    return definition._replace(maps=implied | definition.maps)


def _report_not_drawn(definitions: dict[str, Definition], files: ModelFiles) -> None:
    left_out: dict[str, list[str]] = {}
    for name, definition in definitions.items():
        for what in _not_drawn(definition):
            left_out.setdefault(what, []).append(repr(name))
    for what, names in left_out.items():
        files.report("ignored", f"{what}, in {listing(names)}")


def _not_drawn(definition: Definition) -> Iterator[str]:
    values, maps, extras = definition
    if "displacement" in maps:
        yield "'disp' moves no vertices"
    for keyword in _MAPS_NOT_DRAWN:
        if keyword in extras and extras[keyword] not in maps.values():  # as Blender's metal is
            yield f"no built-in lighting draws '{keyword}'"
    # Exporters also give those values to plain surfaces, which look right as they are.
    is_mostly_specular = max(values.get("specular", [0])) > max(values.get("diffuse", [0]))
    has_colour = "diffuse_map" in maps or "metallic" in values
    if values.get("illum") in _MIRRORING and is_mostly_specular and not has_colour:
        yield "a mirror is drawn as a glossy surface"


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
        texture = Texture(pixels=pixels, path=path, **found.settings)
        if MAPS[key].holds == "bump":  # only its slopes show
            texture.strength *= found.gain
        elif (found.base, found.gain) != (0, 1):
            texture.pixels = _remapped(pixels, found, in_alpha=key == "opacity_map")
        textures.setdefault(key, texture)
    # Naming the colour map in map_d too is how exporters ask for its alpha, which is applied
    # already.
    colour, opacity = textures.get("diffuse_map"), textures.get("opacity_map")
    is_same_file = colour and opacity and colour.path == opacity.path
    if is_same_file and maps["opacity_map"].channel in (None, 3):
        del textures["opacity_map"]
    return textures


def _remapped(pixels: Pixels, found: MapStatement, in_alpha: bool) -> Pixels:
    """Apply `-mm` to the numbers as they are stored. It changes alpha only if `in_alpha`."""
    scale = full_scale(pixels)
    with np.errstate(over="ignore"):
        values = np.float32(found.base * scale) + np.float32(found.gain) * pixels
    if pixels.dtype.kind != "f":
        values = np.rint(values).clip(max=scale)
    remapped = np.nan_to_num(values).clip(0).astype(pixels.dtype)
    if has_alpha(pixels) and not in_alpha:
        remapped[:, :, -1] = pixels[:, :, -1]
    return frozen(remapped)


def _glass(extras: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings of a material that refracts, or none if it lets no light through."""
    tint = extras.get("Tf", extras.get("Kt"))
    ior = within_limits("ior", extras.get("Ni", 1))
    passes_light = ior > 1 if tint is None else any(tint)
    if not passes_light:
        return {}
    values = {"transmission": 1, "diffuse": tint or (1, 1, 1)}
    return values | {"ior": ior} if "Ni" in extras else values


def _constants(
    definition: Definition, textures: dict[str, Texture], coloured: bool
) -> dict[str, Any]:
    values = dict(definition.values)
    illum, transparency = values.pop("illum", 2), values.pop("transparency", None)
    # Some mean opaque by `Tr 1`.
    if "opacity" not in values and transparency is not None and transparency < 1:
        values["opacity"] = 1 - transparency
    values = {name: within_limits(name, value) for name, value in values.items()}
    # Beside a dissolve, those values of `illum` are only how exporters say "transparent".
    is_dissolved = values.get("opacity", 1) < 1 or "opacity_map" in definition.maps
    if illum in _REFRACTING and not is_dissolved and (glass := _glass(definition.extras)):
        values = {"roughness": 0} | values | glass  # `Ns` widens its highlight, and frosts nothing
    if isinstance(turns := definition.extras.get("anisor"), float):
        values["anisotropy_rotate"] = 360 * turns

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
