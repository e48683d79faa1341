"""Noticing what changed since the last frame.

A key is equal for as long as its subject would draw the same.

Keys hold the ids of arrays, so whatever is stored under a key must keep those arrays alive.
"""

import functools
import stat
import time
from collections.abc import Hashable
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from renderer.scene.material import Material, Texture
from renderer.scene.mesh import ARRAYS, Mesh
from renderer.scene.scene import Object
from renderer.scene.shaders import STAGES

_SETTLED_SECONDS = 2.5
_ARRAYS = attrgetter(*ARRAYS)
_TEXTURE_SETTINGS = attrgetter(*(name for name in Texture.declared if name != "pixels"))
_PLACEMENT = attrgetter(
    "scale",
    "rotate",
    "translate",
    "matrix",
    "up",
    "animation",
    "material_variant",
    "instances",
    "shading",
    "lighting",
    *STAGES,
)


def array_key(array: NDArray[Any] | None) -> Hashable:
    if array is None or not array.size:
        return None
    return (id(array), xxh3_64_intdigest(array.data)) if _can_change(array) else id(array)


def contents_key(array: NDArray[Any]) -> Hashable:
    return xxh3_64_intdigest(array.data) if _can_change(array) else array.ctypes.data


def file_key(path: Path) -> Hashable:
    """Return a digest of a file's bytes, or None if it cannot be read."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        # File times are coarse, so one that has only just been written may be written again under
        # the same time.
        if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_SECONDS:
            return _digest(path)
        return _settled_digest(
            path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        )
    except OSError:
        return None


def geometry_key(mesh: Mesh) -> Hashable:
    return (*map(array_key, _ARRAYS(mesh)), mesh.keep_winding, *mesh.parts)


def material_key(material: Material) -> Hashable:
    values = vars(material)
    if "extras" in values:
        # Read afresh for every frame.
        values = values | {"extras": id(material.extras) if material.extras else None}
    keys = [_texture_key(value) if type(value) is Texture else value for value in values.values()]
    return (*values, *keys)


def object_keys(objects: list[Object]) -> list[tuple[Hashable, Hashable]]:
    """Return, for each object, a key of its geometry and a key of everything else."""
    # A mesh that is placed many times is read once.
    meshes: dict[int, tuple[Hashable, Hashable]] = {}
    keys: list[tuple[Hashable, Hashable]] = []
    for obj in objects:
        mesh = obj.mesh
        if id(mesh) not in meshes:
            meshes[id(mesh)] = (
                geometry_key(mesh),
                _materials_key(mesh.materials) if mesh.materials else None,
            )
        geometry, materials = meshes[id(mesh)]
        rest = (
            _PLACEMENT(obj),
            vars(obj).get("matrix"),
            materials,
            obj.material and material_key(obj.material),
            _materials_key(obj.materials) if obj.materials else None,
            repr((obj.defines, obj.bind)) if obj.defines or obj.bind else None,
            # The values are read afresh for every frame.
            id(obj.parameters) if obj.parameters else None,
        )
        keys.append(((geometry, obj.crease, obj.recompute_normals), rest))
    return keys


def _materials_key(materials: dict[str, Material]) -> Hashable:
    return (*materials, *map(material_key, materials.values()))


def _texture_key(texture: Texture) -> Hashable:
    if texture.pixels is None and texture.path:
        picture = file_key(texture.path)
    else:
        picture = array_key(texture.pixels)
    return picture, _TEXTURE_SETTINGS(texture)


def _can_change(array: object) -> bool:
    """A read-only array still changes if it is a view of memory that does."""
    while isinstance(array, np.ndarray):
        if array.flags.writeable:
            return True
        array = array.base
    return not (array is None or isinstance(array, bytes))


def _digest(path: Path) -> int:
    digest = xxh3_64()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.intdigest()


@functools.lru_cache(4096)
def _settled_digest(path: Path, *stamp: int) -> int:
    return _digest(path)
