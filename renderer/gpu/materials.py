"""A material and a shader's parameters, as the numbers and textures that uniforms take."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any
from weakref import WeakKeyDictionary

import moderngl

from renderer.glsl.parameters import as_texture
from renderer.gpu.cube_maps import cube_parameter
from renderer.gpu.programs import Program
from renderer.gpu.textures import Textures, lie_alike
from renderer.scene.material import Material, Texture
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.shaders import Macros

_MAPS = [name.removesuffix("_map") for name in Material.declared if name.endswith("_map")]
_COLOR_MAPS = ("diffuse", "specular", "emissive")
# Under names that leave a user's shader free to declare u_OcclusionMap.
_OURS_ALONE = ("occlusion", "transmission")
_UNMOVED = Texture().map_from_uv


class GpuMaterials:
    """Keeps the values of each material, which must not change, for as long as it is in use."""

    def __init__(self, textures: Textures) -> None:
        self._textures = textures
        self._values: WeakKeyDictionary[Material, WeakKeyDictionary[Program, dict[str, Any]]] = (
            WeakKeyDictionary()
        )

    def uniforms(self, material: Material, program: Program) -> dict[str, Any]:
        """Return what lib/material.glsl declares.

        Only the maps that the program reads are uploaded.
        """
        if (by_program := self._values.get(material)) is None:
            by_program = self._values[material] = WeakKeyDictionary()
        if (values := by_program.get(program)) is None:
            values = by_program[program] = material_constants(material) | self._maps(
                material, program
            )
        return values

    def parameters(
        self,
        program: Program,
        given: Mapping[str, Any],
        extras: Mapping[str, Any],
        as_stored: bool = False,
    ) -> dict[str, Any]:
        """Return the values of the user's own uniforms.

        One named `mtl_KEY` may come from a material's `extras`.
        """
        values: dict[str, Any] = {}
        for name, parameter in program.parameters.items():
            value = given.get(name)
            if value is None and "." in name and name in program.block_members:
                value = given.get(name.partition(".")[2])
            if value is None and name.startswith("mtl_"):
                value = extras.get(name.removeprefix("mtl_"))
            if value is not None and parameter.type.startswith("sampler"):
                role = (
                    "color" if parameter.is_color and parameter.linear and not as_stored else "data"
                )
                if parameter.type == "samplerCube":
                    values[name] = cube_parameter(self._textures, value, decode=role == "color")
                else:
                    values[name] = self._textures.parameter(parameter.texture(value), role)
            elif value is not None:
                values[name] = parameter.numbers(value)
        return values

    def picture(self, value: Any) -> moderngl.Texture:
        """Return a sampler parameter's value as a texture."""
        return self._textures.parameter(as_texture(value), "data")

    def _maps(self, material: Material, program: Program) -> dict[str, Any]:
        wanted = {slot.input for slot in program.slots.values()}
        values: dict[str, Any] = {}
        for kind in _MAPS:
            texture: Texture | None = getattr(material, f"{kind}_map")
            prefix = f"renderer_{kind.title()}" if kind in _OURS_ALONE else f"u_{kind.title()}"
            values[f"{prefix}Place.map_from_uv"] = texture.map_from_uv if texture else _UNMOVED
            values[f"{prefix}Place.uv_set"] = texture.uv_set if texture else 0
            values[f"{prefix}Strength"] = texture.strength if texture else 1
            if texture and f"{prefix}Map" in wanted:
                role = map_role(kind, program.linear)
                role = "opaque color" if role == "color" and not material.reads_alpha else role
                values[f"{prefix}Map"] = self._textures.get(material.sampled(texture), role)
        if "renderer_PackedMap" in wanted:
            values["renderer_PackedMap"] = self._textures.packed(packed_maps(material))
        return values


def packed_maps(material: Material) -> list[Texture]:
    """Return the roughness and metal maps if they lie alike, as glTF's do, and the occlusion map if
    that does too.
    """
    maps = [material.roughness_map, material.metallic_map, material.occlusion_map]
    given = [material.sampled(texture) for texture in takewhile(bool, maps) if texture]
    alike = list(takewhile(lambda texture: lie_alike(texture, given[0]), given))
    return alike if len(alike) > 1 else []


def map_role(kind: str, linear: bool) -> str:
    """A shader that does not work in linear light gets colour maps as they are stored."""
    return "opacity" if kind == "opacity" else "color" if kind in _COLOR_MAPS and linear else "data"


def material_constants(material: Material) -> dict[str, Any]:
    # A Blinn-Phong lobe is about as wide as a microfacet lobe of slope sqrt(2 / (n + 2)) (Walter et
    # al. 2007).
    matching_roughness = 1.0 if material.roughness_map else (2 / (material.shininess + 2)) ** 0.25
    return {
        "u_Material.diffuse": material.diffuse,
        "u_Material.specular": material.specular,
        "u_Material.ambient": material.diffuse if material.ambient is None else material.ambient,
        "u_Material.emissive": material.emissive,
        "u_Material.shininess": material.shininess,
        "u_Material.roughness": matching_roughness
        if material.roughness is None
        else material.roughness,
        "u_Material.metallic": material.metallic,
        "u_Material.opacity": material.opacity,
        "renderer_AlphaCutoff": material.alpha_cutoff,
        "renderer_Transmission": material.transmission,
        "renderer_Ior": material.ior,
        "renderer_IsThin": material.thin,
    }


def material_features(material: Material) -> Macros:
    """Return the switches of lib/features.glsl that a material decides."""
    return (
        *((f"HAS_{name.upper()}", True) for name in sorted(material.maps())),
        ("PACKED_MAPS", len(packed_maps(material))),
        ("HAS_DIFFUSE_ALPHA", material.has_diffuse_alpha),
        ("HAS_AMBIENT_COLOR", material.ambient is not None),
        ("HAS_SPECULAR_COLOR", any(material.specular)),
        ("HAS_EMISSIVE_COLOR", any(material.emissive)),
        ("HAS_ALPHA_CUTOFF", material.alpha_mode == "mask"),
        ("IGNORES_ALPHA", not material.reads_alpha),
        ("RENDERER_GLASS", material.transmission > 0 and not material.unlit),
        ("IS_UNLIT", material.unlit),
    )


def extra_attributes(mesh: PreparedMesh, submesh: Submesh, material: Material) -> Macros:
    """Return the switches of lib/extra_attributes.glsl that are on."""
    normal_map = material.normal_map
    follows_tangents = (
        normal_map is not None and not normal_map.rotate and min(normal_map.scale) > 0
    )
    switches = {
        "RENDERER_SECOND_UVS": any(texture.uv_set for texture in material.maps().values()),
        "RENDERER_GIVEN_TANGENTS": follows_tangents and mesh.has_given_tangents(submesh),
    }
    return tuple((name, True) for name, is_on in switches.items() if is_on)
