"""A material as shaders see it: the members of `Material`, and the switches that it turns on.

The rasteriser and the tracer both take these.
"""

from operator import attrgetter
from typing import Any

from renderer.scene.material import CONSTANTS, MAPS, Material
from renderer.scene.shaders import Macros

_NO_REFRACTION = 1e4  # an index of 0 stands for infinity, as in glTF
_ENDLESS = 1e30
_PLAIN = Material()
_SPECULAR = attrgetter(
    "ior", "specular_strength", "specular_strength_map", "specular_tint", "specular_tint_map"
)


def members_of(material: Material) -> dict[str, Any]:
    """Return the members of `Material` in lib/reflection.glsl, before its maps."""
    members = {name: getattr(material, name) for name in CONSTANTS}
    if material.ambient is None:
        members["ambient"] = material.diffuse
    if material.roughness is None:
        members["roughness"] = (
            1.0 if material.roughness_map else _roughness_like(material.shininess)
        )
    members["ior"] = material.ior or _NO_REFRACTION
    cutoffs = {"blend": -1.0, "opaque": 0.0, "mask": material.alpha_cutoff}
    members["alpha_cutoff"] = cutoffs[material.alpha_mode]
    # Its map is where this goes from its least to 1.
    members["occlusion"] = 1 - material.occlusion_map.strength if material.occlusion_map else 1.0
    members["thin"] = material.is_thin
    members["thickness"] = material.thickness or 0.0
    members["attenuation_distance"] = material.attenuation_distance or _ENDLESS
    coat_map = material.clearcoat_normal_map
    members["clearcoat_normal_strength"] = float(coat_map.strength if coat_map else 0)
    members["has_anisotropy_map"] = material.anisotropy_map is not None
    return members


def switches_of(material: Material) -> Macros:
    """Return those of lib/features.glsl that a material decides, apart from its maps'."""
    return (
        ("HAS_DIFFUSE_ALPHA", material.has_diffuse_alpha),
        ("HAS_AMBIENT_COLOR", material.ambient is not None),
        ("HAS_SPECULAR_COLOR", any(material.specular)),
        ("RENDERER_GLASS", material.transmission > 0 and not material.unlit),
        ("IS_UNLIT", material.unlit),
        ("HAS_OWN_SPECULAR", _SPECULAR(material) != _SPECULAR(_PLAIN)),
        ("HAS_ANISOTROPY", material.anisotropy > 0),
        ("HAS_IRIDESCENCE", material.iridescence > 0),
        ("HAS_VOLUME", material.attenuation_distance is not None),
        ("RENDERER_CLEARCOAT", material.clearcoat > 0 and not material.unlit),
        ("RENDERER_SHEEN", any(material.sheen) and not material.unlit),
    )


def map_macro(name: str, slot: int, channel: int = 0) -> tuple[str, int]:
    """Return what tells lib/textured.glsl where a map is among its `Texels`. Slots start at 1."""
    return f"{name.upper()}_AT", 4 * slot + channel


def map_role(material: Material, name: str, linear: bool) -> str:
    """Return how a map is uploaded. A shader that is not linear gets colours as they are stored."""
    holds = MAPS[name].holds
    if holds == "color" and linear:
        return "color" if material.reads_alpha else "opaque color"
    return "opacity" if holds == "opacity" else "data"


def _roughness_like(shininess: float) -> float:
    """As `roughness_like` in lib/reflection.glsl."""
    return float((2 / (shininess + 2)) ** 0.25)
