"""A material and a shader's parameters, as the numbers and textures that uniforms take."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from renderer.gpu.material_values import map_macro, map_role, members_of, switches_of
from renderer.gpu.programs import Program
from renderer.gpu.samplers import set_texture
from renderer.gpu.textures import Textures, lie_alike
from renderer.scene.material import MAPS, Material, Texture
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.shaders import Macros

_CHANNELS = 4
# OpenGL 3.3 promises a fragment shader 16 samplers, and macOS has no more. A frame may take six:
# shadows, occlusion, two for the environment and two for translucency. Glass takes three more.
_FREE_SAMPLERS, _FOR_GLASS = 10, 3
_DECLARED = 8  # in lib/material.glsl
_UNMOVED = Texture()


class GpuMaterials:
    """Keeps the values of each material, which must not change, for as long as it is in use."""

    def __init__(self, textures: Textures) -> None:
        self._textures = textures
        self._values: WeakKeyDictionary[Material, WeakKeyDictionary[Program, dict[str, object]]] = (
            WeakKeyDictionary()
        )

    def uniforms(self, material: Material, program: Program) -> dict[str, object]:
        """Return what lib/material.glsl declares.

        Only the maps that the program reads are uploaded.
        """
        if (by_program := self._values.get(material)) is None:
            by_program = self._values[material] = WeakKeyDictionary()
        if (values := by_program.get(program)) is None:
            members = {f"u_Material.{name}": own for name, own in members_of(material).items()}
            maps = self._slots(material, program) | self._named_maps(material, program)
            values = by_program[program] = members | maps
        return values

    def parameters(
        self,
        program: Program,
        given: Mapping[str, object],
        extras: Mapping[str, object],
        as_stored: bool = False,
        time: float = 0.0,
    ) -> dict[str, object]:
        """Return the values of the user's own uniforms.

        One named `mtl_KEY` may come from a material's `extras`.
        """
        values: dict[str, object] = {}
        for name, parameter in program.parameters.items():
            value = given.get(name)
            if value is None and "." in name and name in program.block_members:
                value = given.get(name.partition(".")[2])
            if value is None and name.startswith("mtl_"):
                value = extras.get(name.removeprefix("mtl_"))
            if value is not None and parameter.type.startswith("sampler"):
                is_decoded = parameter.is_color and parameter.linear and not as_stored
                role = "color" if is_decoded else "data"
                values[name] = set_texture(self._textures, name, parameter.type, value, role, time)
            elif value is not None:
                values[name] = parameter.numbers(value)
        return values

    def _slots(self, material: Material, program: Program) -> dict[str, object]:
        """Return the maps that `read_maps` in lib/material.glsl reads."""
        values: dict[str, object] = {}
        slots = map_slots(material)
        own = own_slots(material, len(slots))
        layers = []
        for number, names in enumerate(slots, 1):
            maps = [material.sampled(getattr(material, name)) for name in names]
            role = map_role(material, names[0], program.linear)
            place = f"renderer_Places[{number - 1}]"
            if number > own:
                layers.append((maps, role))
                values |= _place(place, maps[0])
            elif (sampler := f"renderer_Map{number}") in program.reads:
                is_alone = len(maps) == 1
                texture = (
                    self._textures.get(maps[0], role) if is_alone else self._textures.packed(maps)
                )
                values |= _place(place, maps[0]) | {sampler: texture}
        if "renderer_MoreMaps" in program.reads:
            values["renderer_MoreMaps"] = self._textures.layered(layers)
        return values

    def _named_maps(self, material: Material, program: Program) -> dict[str, object]:
        """Return those that are read by name, as u_HeightMap is."""
        values: dict[str, object] = {}
        for name in MAPS:
            prefix = f"u_{name.removesuffix('_map').title()}"
            texture: Texture | None = getattr(material, name)
            values |= _place(f"{prefix}Place", texture or _UNMOVED)
            values[f"{prefix}Strength"] = (texture or _UNMOVED).strength
            if texture and f"{prefix}Map" in program.reads:
                role = map_role(material, name, program.linear)
                values[f"{prefix}Map"] = self._textures.get(material.sampled(texture), role)
        return {name: values[name] for name in program.reads & values.keys()}


def map_slots(material: Material) -> list[list[str]]:
    """Return the names of the maps that share each sampler, one to a channel.

    Single values share one if they lie alike, as glTF's roughness and metal do: one read gets all.
    """
    given = material.maps()
    slots: list[list[str]] = []
    for name in (name for name in MAPS if name in given and MAPS[name].holds != "bump"):
        shared = (slot for slot in slots if _fits(material, name, slot))
        if slot := next(shared, None):
            slot.append(name)
        else:
            slots.append([name])
    return slots


def own_slots(material: Material, count: int) -> int:
    """Return how many slots have a sampler each. The rest are layers of one more."""
    bumps = sum(MAPS[name].holds == "bump" for name in material.maps())
    room = _FREE_SAMPLERS - bumps - (_FOR_GLASS if material.transmission else 0)
    return count if count <= min(room, _DECLARED) else min(room - 1, _DECLARED)


def _fits(material: Material, name: str, slot: list[str]) -> bool:
    if len(slot) == _CHANNELS or not MAPS[name].holds == MAPS[slot[0]].holds == "value":
        return False
    one, other = (material.sampled(getattr(material, each)) for each in (name, slot[0]))
    return lie_alike(one, other)


def _place(name: str, texture: Texture) -> dict[str, object]:
    """Return a `MapPlace`."""
    return {
        f"{name}.map_from_uv": texture.map_from_uv,
        f"{name}.uv_set": texture.uv_set,
        f"{name}.wrap": texture.wrap_numbers,
    }


def material_features(material: Material) -> Macros:
    """Return the values for lib/features.glsl that a material decides."""
    slots = map_slots(material)
    places = [
        map_macro(name, number, channel)
        for number, names in enumerate(slots, 1)
        for channel, name in enumerate(names)
    ]
    return (
        *places,
        ("MAP_SLOTS", len(slots)),
        ("OWN_SLOTS", own_slots(material, len(slots))),
        ("HAS_NORMAL_MAP", material.normal_map is not None),
        ("HAS_HEIGHT_MAP", material.height_map is not None),
        *switches_of(material),
    )


def extra_attributes(
    mesh: PreparedMesh, submesh: Submesh, material: Material, shading: str
) -> Macros:
    """Return the switches of lib/extra_attributes.glsl that are on."""
    normal_map = material.normal_map
    follows_tangents = normal_map and not normal_map.rotate and min(normal_map.scale) > 0
    has_tangents = material.needs_tangents or (
        follows_tangents and mesh.has_given_tangents(submesh)
    )
    is_bent = normal_map or material.height_map or material.clearcoat_normal_map
    switches = {
        "RENDERER_SECOND_UVS": any(texture.uv_set for texture in material.maps().values()),
        "RENDERER_GIVEN_TANGENTS": has_tangents,
        "RENDERER_SMOOTH_NORMAL": material.clearcoat and is_bent and shading == "phong",
    }
    return tuple((name, True) for name, is_on in switches.items() if is_on)
