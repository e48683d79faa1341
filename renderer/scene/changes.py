"""Noticing what changed since the last frame. A key is equal for as long as its subject would draw the same.

Keys hold the ids of arrays, so whatever is stored under a key must keep those arrays alive.
"""

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from renderer.scene.material import Material, Texture
from renderer.scene.mesh import ARRAYS, Mesh
from renderer.scene.scene import Object
from renderer.scene.shaders import STAGES

_ARRAYS = attrgetter(*ARRAYS)
_PLACEMENT = attrgetter("scale", "rotate", "translate", "up", "shading", "lighting", *STAGES)


def array_key(array: NDArray[Any] | None) -> Hashable:
    if array is None or not array.size:
        return None
    return (id(array), xxh3_64_intdigest(array.data)) if array.flags.writeable else id(array)


def geometry_key(mesh: Mesh) -> Hashable:
    return (*map(array_key, _ARRAYS(mesh)), *mesh.parts)


def material_key(material: Material) -> Hashable:
    values = vars(material)
    if "extras" in values:
        values = values | {"extras": tuple(material.extras.items())}
    return tuple([(name, _texture_key(value) if type(value) is Texture else value) for name, value in values.items()])


def object_keys(objects: list[Object]) -> list[tuple[Hashable, Hashable]]:
    """Return, for each object, a key of its geometry and a key of everything else."""
    meshes: dict[int, tuple[Hashable, Hashable]] = {}  # a mesh that is placed many times is read once
    keys: list[tuple[Hashable, Hashable]] = []
    for obj in objects:
        mesh = obj.mesh
        if id(mesh) not in meshes:
            meshes[id(mesh)] = geometry_key(mesh), _materials_key(mesh.materials) if mesh.materials else None
        geometry, materials = meshes[id(mesh)]
        rest = (
            _PLACEMENT(obj),
            materials,
            obj.material and material_key(obj.material),
            _materials_key(obj.materials) if obj.materials else None,
            repr(obj.defines) if obj.defines else None,
            id(obj.parameters) if obj.parameters else None,  # the values are read afresh for every frame
        )
        keys.append(((geometry, obj.crease, obj.recompute_normals), rest))
    return keys


def _materials_key(materials: dict[str, Material]) -> Hashable:
    return (*materials, *map(material_key, materials.values()))


def _texture_key(texture: Texture) -> Hashable:
    return array_key(texture.pixels), texture.path, texture.scale, texture.offset, texture.clamp, texture.strength
