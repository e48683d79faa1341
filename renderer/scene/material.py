"""What a surface is made of.

The body of `Material` is a table. All else follows from a row of it: the attribute, scene key,
option and control; the uniform and the tracer's table; and where glTF and MTL files have it.
"""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.scene.fields import ColorLike, Field, FileLike, Keys, Numbers, OptionalField
from renderer.scene.kinds import (
    Choice,
    Color,
    File,
    Flag,
    InstanceOf,
    Kind,
    Number,
    ValueTable,
    Vec2,
    Vec3,
    Vector,
    numbers,
)
from renderer.scene.pillow_images import is_pillow_image, pillow_pixels
from renderer.scene.settings import Setting, Settings, setting

# An sRGB "color"; a linear "value" in the first channel; an "opacity", which is the alpha channel
# if there is one; a linear "vector"; or a "bump", which is read at more than one place.
Holds = Literal["color", "value", "opacity", "vector", "bump"]

_OVERSHOOT = 2  # sharpening or a cubic resize goes a little past 1, and never this far


class MaterialRow(NamedTuple):
    gltf: str = ""  # the keys that lead to it in a material, such as "pbrMetallicRoughness/..."
    mtl: tuple[str, ...] = ()  # its keywords
    holds: Holds | None = None  # for a map
    channels: str = "rgb"  # of glTF's picture


def constant(kind: Kind, help: str, *, default: Any, gltf: str = "", mtl: str = "") -> Any:
    """Declare a member of `Material` in shaders/lib/reflection.glsl, of the same name."""
    return Setting(kind, help, default, MaterialRow(gltf, tuple(mtl.split())))


def picture(kind: Kind, holds: Holds, help: str, *, gltf: str = "", mtl: str = "") -> Any:
    """Declare a map, which shaders/lib/textured.glsl reads. `gltf` may end in a channel: ".g"."""
    path, _, channels = gltf.partition(".")
    row = MaterialRow(gltf=path, mtl=tuple(mtl.split()), holds=holds, channels=channels or "rgb")
    return Setting(kind, help, None, row)


class Pixels(NamedTuple):
    """Height x width x channels of uint8, uint16 or floats: grey or RGB, with or without alpha.

    Floats are kept as float32. They are linear, whatever the map, and may be above 1.
    """

    def parse(self, value: Any) -> NDArray[Any]:
        value = pillow_pixels(value) if is_pillow_image(value) else value
        pixels = np.atleast_3d(value)
        dtype = np.dtype(np.float32) if pixels.dtype.kind == "f" else pixels.dtype
        is_picture = np.ndim(value) in (2, 3) and pixels.size and pixels.shape[2] <= 4
        if not is_picture or dtype not in ("u1", "u2", "f4"):
            raise ValueError(
                "expected a uint8, uint16 or float array of height x width x 1 to 4 channels"
            )
        return np.ascontiguousarray(pixels, dtype)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array read-only, and any that it is a view of, so that no edit goes unnoticed."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner.flags.writeable = False
        owner = owner.base
    return array


def has_alpha(pixels: NDArray[Any]) -> bool:
    return pixels.shape[2] in (2, 4)


def full_scale(pixels: NDArray[Any]) -> int:
    """Return the stored number that stands for 1."""
    return 1 if pixels.dtype.kind == "f" else int(np.iinfo(pixels.dtype).max)


def highlight_of(roughness: float) -> dict[str, Any]:
    """Return the settings under which the Phong models look about as rough.

    The exponent is Blender's.
    """
    gloss = 1 - roughness
    return {"shininess": max(1000 * gloss**2, 1), "specular": (gloss / 2,) * 3}


_WRAPS = "repeat", "clamp", "mirror"


class Wrap(NamedTuple):
    """What lies past a picture's edges, along u and along v. One word stands for both."""

    def parse(self, value: object) -> tuple[str, ...]:
        words = list(value) if isinstance(value, list | tuple) else [value] * 2
        if len(words) != 2:
            raise ValueError("expected one word, or one for u and one for v")
        return tuple(map(Choice(_WRAPS).parse, words))


_FILTERS = Choice(("linear", "nearest"))


class Texture(Settings):
    """A picture, and how it lies on a surface.

    Give it `pixels` or a `path`. It is read at rotate(uv * scale) + offset.
    """

    pixels: NDArray[Any] = setting(Pixels(), "the picture, top row first", default=None)
    path: OptionalField[Path, FileLike] = setting(
        File(), "the file that it came from", default=None
    )
    scale: Field[Vec2, Numbers | float] = setting(
        Vector(2, spreads=True), "repeats across the texture coordinates", default=(1.0, 1.0)
    )
    rotate: float = setting(
        Number(), "turns the scaled coordinates anticlockwise, in degrees", default=0.0
    )
    offset: Field[Vec2, Numbers] = setting(
        Vector(2), "shift, in texture widths", default=(0.0, 0.0)
    )
    uv_set: int = setting(
        Number(0, 1, whole=True), "0 reads the mesh's uvs, and 1 its uvs1", default=0
    )
    wrap: Field[tuple[str, str], str | Sequence[str]] = setting(
        Wrap(), "repeat, clamp or mirror, along u and v", default=("repeat", "repeat")
    )
    clamp: bool = setting(Flag(), "stretch the border, whatever wrap says", default=False)
    filter: Literal["linear", "nearest"] | None = setting(
        _FILTERS, "replaces the material's", default=None
    )
    mipmaps: bool = setting(Flag(), "average the texels that a distant pixel covers", default=True)
    strength: float = setting(
        Number(), "multiplies a normal, height or occlusion map's effect", default=1.0
    )

    @property
    def map_from_uv(self) -> NDArray[np.float64]:
        """The 2 x 3 matrix that takes (u, v, 1) to a place in the picture."""
        cos, sin = math.cos(math.radians(self.rotate)), math.sin(math.radians(self.rotate))
        return np.column_stack([np.array([[cos, -sin], [sin, cos]]) * self.scale, self.offset])

    @property
    def wrap_numbers(self) -> tuple[int, ...]:
        """The wrap along u and along v, as shaders number them: repeat 0, clamp 1, mirror 2."""
        return tuple(map(_WRAPS.index, ("clamp", "clamp") if self.clamp else self.wrap))

    def __setattr__(self, name: str, value: object) -> None:
        if (
            name == "path"
            and value is not None
            and self.path not in (None, self.parse(name, value))
        ):
            vars(self).pop("pixels", None)  # they are the old file's
        super().__setattr__(name, value)


class Map(NamedTuple):
    """A Texture, its settings, its file or its pixels."""

    def parse(self, value: object) -> Texture:
        if isinstance(value, str | os.PathLike):
            value = {"path": value}
        elif isinstance(value, np.ndarray) or is_pillow_image(value):
            value = {"pixels": value}
        texture: Texture = InstanceOf(Texture).parse(value)
        return texture


def _color_with_any_alpha(value: object) -> tuple[float, ...]:
    """Return RGBA only if an alpha was given, since that replaces the material's opacity."""
    rgba = Color(alpha=True).parse(value)
    return rgba if rgba[3] < 1 or len(numbers(value)) == 4 else rgba[:3]


_MAP = Map()
TextureLike = Texture | Keys | FileLike | NDArray[Any]
OptionalMap = OptionalField[Texture, TextureLike]

_map = partial(picture, _MAP)
_SHARE = Number(0, 1)
_FIRST = "linear, first channel"


class Material(Settings):
    """What a surface is made of: the constants of the lighting equation, and their maps.

    A map multiplies the constant of the same name. It may be given as a `Texture`, a path, an array
    or a Pillow image. Colours given as numbers are linear; hex codes and names are sRGB.
    """

    diffuse: Field[Vec3, ColorLike] = constant(
        Color(),
        "Kd, the matte colour; an alpha sets opacity",
        default=(0.7, 0.7, 0.7),
        gltf="pbrMetallicRoughness/baseColorFactor",
        mtl="Kd",
    )
    diffuse_map: OptionalMap = _map(
        "color",
        "sRGB; its alpha multiplies opacity",
        gltf="pbrMetallicRoughness/baseColorTexture",
        mtl="map_Kd",
    )

    specular: Field[Vec3, ColorLike] = constant(
        Color(), "Ks, the colour of highlights", default=(0.25, 0.25, 0.25), mtl="Ks"
    )
    specular_map: OptionalMap = _map("color", "sRGB", mtl="map_Ks")

    shininess: float = constant(Number(0, 1e6), "n, the specular exponent", default=32.0, mtl="Ns")
    shininess_map: OptionalMap = _map("value", _FIRST, mtl="map_Ns")

    emissive: Field[Vec3, ColorLike] = constant(
        Color(),
        "Ke, light that the surface gives off",
        default=(0.0, 0.0, 0.0),
        gltf="emissiveFactor",
        mtl="Ke",
    )
    emissive_map: OptionalMap = _map("color", "sRGB", gltf="emissiveTexture", mtl="map_Ke")

    ambient: OptionalField[Vec3, ColorLike] = constant(
        Color(), "replaces Kd in the ambient term", default=None
    )
    occlusion_map: OptionalMap = _map(
        "value", f"{_FIRST}; multiplies the ambient term", gltf="occlusionTexture.r"
    )

    opacity: float = constant(_SHARE, "1 is opaque", default=1.0, mtl="d")
    opacity_map: OptionalMap = _map(
        "opacity",
        "linear; its alpha if it has any, else its first channel",
        mtl="map_d map_opacity",
    )

    roughness: float | None = constant(
        _SHARE,
        "for ggx; follows shininess if not given",
        default=None,
        gltf="pbrMetallicRoughness/roughnessFactor",
        mtl="Pr",
    )
    roughness_map: OptionalMap = _map(
        "value", _FIRST, gltf="pbrMetallicRoughness/metallicRoughnessTexture.g", mtl="map_Pr"
    )

    metallic: float = constant(
        _SHARE, "for ggx", default=0.0, gltf="pbrMetallicRoughness/metallicFactor", mtl="Pm"
    )
    metallic_map: OptionalMap = _map(
        "value", _FIRST, gltf="pbrMetallicRoughness/metallicRoughnessTexture.b", mtl="map_Pm"
    )

    normal_map: OptionalMap = _map(
        "bump",
        "tangent-space normals, green up",
        gltf="normalTexture",
        mtl="norm map_norm map_normal map_Kn",
    )
    height_map: OptionalMap = _map("bump", f"{_FIRST}; white is high")

    transmission: float = constant(
        _SHARE,
        "the share of light that passes through, as in glass",
        default=0.0,
        gltf="KHR_materials_transmission/transmissionFactor",
    )
    transmission_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_transmission/transmissionTexture.r"
    )
    ior: float = constant(
        Number(0), "the index of refraction", default=1.5, gltf="KHR_materials_ior/ior"
    )
    thin: bool = constant(
        Flag(), "glass is a sheet or a bubble, which bends no rays, and not a solid", default=False
    )
    thickness: float | None = constant(
        Number(0),
        "of glass that has no back face to measure it by; 0 makes it thin",
        default=None,
        gltf="KHR_materials_volume/thicknessFactor",
    )
    thickness_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_volume/thicknessTexture.g"
    )
    attenuation_color: Field[Vec3, ColorLike] = constant(
        Color(),
        "what white light becomes in solid glass, after attenuation_distance",
        default=(1.0, 1.0, 1.0),
        gltf="KHR_materials_volume/attenuationColor",
    )
    attenuation_distance: float | None = constant(
        Number(1e-30),
        "in world units; endless if not given",
        default=None,
        gltf="KHR_materials_volume/attenuationDistance",
    )

    clearcoat: float = constant(
        _SHARE,
        "a clear varnish over all the rest",
        default=0.0,
        gltf="KHR_materials_clearcoat/clearcoatFactor",
        mtl="Pc",
    )
    clearcoat_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_clearcoat/clearcoatTexture.r", mtl="map_Pc"
    )
    clearcoat_roughness: float = constant(
        _SHARE,
        "of that varnish",
        default=0.0,
        gltf="KHR_materials_clearcoat/clearcoatRoughnessFactor",
        mtl="Pcr",
    )
    clearcoat_roughness_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_clearcoat/clearcoatRoughnessTexture.g", mtl="map_Pcr"
    )
    clearcoat_normal_map: OptionalMap = _map(
        "vector",
        "as normal_map; without it the varnish is smooth",
        gltf="KHR_materials_clearcoat/clearcoatNormalTexture",
    )

    sheen: Field[Vec3, ColorLike] = constant(
        Color(),
        "the colour of a layer of fibres, as on velvet",
        default=(0.0, 0.0, 0.0),
        gltf="KHR_materials_sheen/sheenColorFactor",
        mtl="Ps",
    )
    sheen_map: OptionalMap = _map(
        "color", "sRGB", gltf="KHR_materials_sheen/sheenColorTexture", mtl="map_Ps"
    )
    sheen_roughness: float = constant(
        _SHARE,
        "spreads the sheen in from the outline",
        default=0.0,
        gltf="KHR_materials_sheen/sheenRoughnessFactor",
    )
    sheen_roughness_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_sheen/sheenRoughnessTexture.a"
    )

    specular_strength: float = constant(
        _SHARE,
        "for ggx; multiplies a non-metal's reflection",
        default=1.0,
        gltf="KHR_materials_specular/specularFactor",
    )
    specular_strength_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_specular/specularTexture.a"
    )
    specular_tint: Field[Vec3, ColorLike] = constant(
        Color(),
        "for ggx; multiplies a non-metal's reflection head on",
        default=(1.0, 1.0, 1.0),
        gltf="KHR_materials_specular/specularColorFactor",
    )
    specular_tint_map: OptionalMap = _map(
        "color", "sRGB", gltf="KHR_materials_specular/specularColorTexture"
    )

    anisotropy: float = constant(
        _SHARE,
        "for ggx; stretches highlights, as brushing does",
        default=0.0,
        gltf="KHR_materials_anisotropy/anisotropyStrength",
        mtl="aniso",
    )
    anisotropy_map: OptionalMap = _map(
        "vector",
        "linear; red and green are a direction, and blue a strength",
        gltf="KHR_materials_anisotropy/anisotropyTexture",
    )
    anisotropy_rotate: float = constant(
        Number(),
        "degrees from the way that u grows to that stretch",
        default=0.0,
        gltf="KHR_materials_anisotropy/anisotropyRotation",
    )

    iridescence: float = constant(
        _SHARE,
        "for ggx; a thin film, as on a soap bubble",
        default=0.0,
        gltf="KHR_materials_iridescence/iridescenceFactor",
    )
    iridescence_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_iridescence/iridescenceTexture.r"
    )
    iridescence_ior: float = constant(
        Number(1), "of that film", default=1.3, gltf="KHR_materials_iridescence/iridescenceIor"
    )
    iridescence_thickness: Field[Vec2, Numbers | float] = constant(
        Vector(2, spreads=True, low=0),
        "in nanometres, where its map is 0 and 1; with no map, the second",
        default=(100.0, 400.0),
    )
    iridescence_thickness_map: OptionalMap = _map(
        "value", _FIRST, gltf="KHR_materials_iridescence/iridescenceThicknessTexture.g"
    )

    unlit: bool = setting(Flag(), "show Kd + Ke and ignore the lights", default=False)
    alpha_mode: Literal["blend", "mask", "opaque"] = setting(
        Choice(("blend", "mask", "opaque")),
        "what the alpha of maps and vertex colours does",
        default="blend",
    )
    alpha_cutoff: float = constant(
        Number(0), "under mask, less alpha than this is a hole", default=0.5, gltf="alphaCutoff"
    )
    cull: Literal["none", "back"] = setting(
        Choice(("none", "back")), "the faces that are not drawn", default="none"
    )
    filter: Literal["linear", "nearest"] = setting(
        _FILTERS, "how its maps are magnified", default="linear"
    )
    extras: Field[dict[str, Any], Mapping[str, Any]] = setting(
        ValueTable(), "the MTL's other keys, such as Ni and map_Ka", default={}
    )

    @classmethod
    def parser_of(cls, name: str) -> Callable[[Any], Any]:
        """Return the function that checks a setting's value. `diffuse` may come with an alpha."""
        return _color_with_any_alpha if name == "diffuse" else super().parser_of(name)

    if not TYPE_CHECKING:  # which would then let any name be assigned

        def __setattr__(self, name, value):
            value = self.parse(name, value)
            if name == "diffuse" and len(value) == 4:
                value, self.opacity = value[:3], value[3]
            vars(self)[name] = value

        def update(self, /, **values):
            """`diffuse` goes first, so that an `opacity` beside it replaces its alpha."""
            first = {"diffuse": values["diffuse"]} if "diffuse" in values else {}
            super().update(**first | values)

    @property
    def has_diffuse_alpha(self) -> bool:
        """Whether its `diffuse_map` has an alpha that counts."""
        return (
            self.reads_alpha and self.diffuse_map is not None and has_alpha(self.diffuse_map.pixels)
        )

    @property
    def reads_alpha(self) -> bool:
        """Whether the alpha of its maps, and of vertex colours, counts."""
        return self.alpha_mode != "opaque"

    @property
    def is_translucent(self) -> bool:
        """Whether anything may show through it by its opacity or its alpha. Glass is apart."""
        has_opacity_map = self.reads_alpha and self.opacity_map is not None
        has_alpha_map = self.has_diffuse_alpha or has_opacity_map
        is_all_holes = self.alpha_mode == "mask" and self.alpha_cutoff > 1
        return self.opacity < 1 or has_alpha_map or is_all_holes

    @property
    def needs_tangents(self) -> bool:
        """Whether it needs tangents at the vertices, even if the model's file has none."""
        return self.anisotropy > 0 or self.clearcoat_normal_map is not None

    @property
    def is_thin(self) -> bool:
        """Whether, as glass, it lets rays through without bending them."""
        return self.thin or self.thickness == 0

    @property
    def is_cut_out(self) -> bool:
        """Whether each point is either solid or a hole."""
        return self.alpha_mode == "mask" and self.opacity == 1

    def sampled(self, texture: Texture) -> Texture:
        """Return a map with this material's filter, unless it has its own."""
        if texture.filter or self.filter == "linear":
            return texture
        return texture.replace(filter=self.filter)

    def over(self, base: "Material") -> "Material":
        """Return `base` with the values that this material was given."""
        merged = Material()
        vars(merged).update(vars(base) | vars(self))
        return merged

    def maps(self) -> dict[str, Texture]:
        """Return the maps in use, by setting name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, Texture)}


_ROWS: dict[str, MaterialRow] = {
    name: own.row for name, own in Material.declared.items() if own.row
}
CONSTANTS = {name: row for name, row in _ROWS.items() if not row.holds}
MAPS = {name: row for name, row in _ROWS.items() if row.holds}


def within_limits(name: str, value: Any) -> Any:
    """Return a file's value for a constant, brought into the range that the setting takes."""
    kind = Material.declared[name].kind
    if isinstance(kind, Number):
        return min(max(value, kind.low), kind.high)
    if isinstance(kind, Color):
        return tuple(max(channel, 0) for channel in value[:3])
    return value


class Photograph(NamedTuple):
    """A picture that is shown as it is, such as the one behind a scene.

    It is given as a Map is, but a bare array of floats is sRGB from 0 to 1, as in vision code.
    """

    def parse(self, value: object) -> Texture:
        if is_pillow_image(value):
            value = pillow_pixels(value)
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            levels = np.nan_to_num(value)
            if levels.max(initial=0) > _OVERSHOOT:
                raise ValueError(
                    "expected floats from 0 to 1; divide levels by 255, "
                    "or give linear light as Texture(pixels=...)"
                )
            value = np.rint(np.clip(levels, 0, 1) * np.float32(65535)).astype(np.uint16)
        return Map().parse(value)
