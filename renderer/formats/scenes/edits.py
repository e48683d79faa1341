"""Finding what a program has changed in its meshes and pictures, so that it is saved too."""

import copy
import functools
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, RendererWarning
from renderer.formats.images.reader import Pixels, read_pixels
from renderer.formats.load import load
from renderer.scene.material import Material, Texture
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.settings import Settings


def with_edits_kept(scene: Scene) -> Scene:
    """Return a copy in which a mesh or a texture has a path only if that file gives what is drawn.

    Edits to a mesh's materials move to its objects, where a scene file can hold them.
    """
    meshes = {obj.mesh for obj in scene.objects}
    files = {mesh: _read_again(mesh, scene.assets) for mesh in meshes}
    pathless = {mesh: _without_path(mesh) for mesh in meshes}
    objects = [
        _over_file(obj, files[obj.mesh]) or obj.replace(mesh=pathless[obj.mesh])
        for obj in scene.objects
    ]
    return with_true_paths(scene.replace(objects=objects))


def with_true_paths(scene: Scene) -> Scene:
    """Return a copy in which a texture has a path only if that file holds its pixels."""
    pixels_in = functools.cache(_pixels_in)

    def checked(texture: Texture) -> Texture:
        if not texture.path or texture.pixels is None:
            return texture
        is_true = _same(texture.pixels, pixels_in(texture.path))
        return texture if is_true else texture.replace(path=None)

    return with_textures(scene, checked)


def with_textures(scene: Scene, change: Callable[[Texture], Texture]) -> Scene:
    """Return a copy with every texture that a scene file would name put through `change`."""
    if scene.background_map:
        scene = scene.replace(background_map=change(scene.background_map))

    def parameters(values: dict[str, Any]) -> dict[str, Any]:
        return {name: _with_picture(value, change) for name, value in values.items()}

    objects = [
        obj.replace(
            material=obj.material and _with_maps(obj.material, change),
            materials={
                name: _with_maps(material, change) for name, material in obj.materials.items()
            },
            parameters=parameters(obj.parameters),
        )
        for obj in scene.objects
    ]
    buffers = [buffer.replace(parameters=parameters(buffer.parameters)) for buffer in scene.buffers]
    return scene.replace(objects=objects, buffers=buffers, parameters=parameters(scene.parameters))


def takes_away(material: Material, base: Material) -> bool:
    """A scene file can change a setting of the material underneath, but has no way to unset one."""
    return any(
        _is_set(getattr(base, name)) and not _is_set(getattr(material, name)) for name in vars(base)
    )


def _is_set(value: object) -> bool:
    return value is not None and value != {}


def _with_maps(material: Material, change: Callable[[Texture], Texture]) -> Material:
    changed = material.replace(
        **{name: change(texture) for name, texture in material.maps().items()}
    )
    if material.extras:
        changed.extras = {
            name: _with_picture(value, change) for name, value in material.extras.items()
        }
    return changed


def _is_picture(array: NDArray[Any]) -> bool:
    """Tell a parameter's pixels from a uniform's numbers, and from a volume."""
    is_flat = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    return is_flat and array.dtype in ("u1", "u2")


def _with_picture(value: object, change: Callable[[Texture], Texture]) -> Any:
    """A sampler's value may be a Texture or bare pixels."""
    if isinstance(value, np.ndarray) and _is_picture(value):
        value = Texture(pixels=value)
    return change(value) if isinstance(value, Texture) else value


def _read_again(mesh: Mesh, assets: Iterable[Path]) -> Mesh | None:
    """Return the mesh's file as it is now, if that has the same geometry."""
    with warnings.catch_warnings(action="ignore", category=RendererWarning):
        try:
            file = load(mesh.path, assets=assets) if mesh.path else None
        except RendererError:
            return None
    if file and file.parts == mesh.parts and _same(file.arrays(), mesh.arrays()):
        return file
    return None


def _pixels_in(path: Path) -> Pixels | None:
    try:
        return read_pixels(path)
    except RendererError:
        return None


def _without_path(mesh: Mesh) -> Mesh:
    twin = copy.copy(mesh)
    twin.path = None
    return twin


def _over_file(obj: Object, file: Mesh | None) -> Object | None:
    """Return an object that looks the same with its mesh read from the file, if one can."""
    if file is None or file.materials.keys() != obj.mesh.materials.keys():
        return None
    layers = dict(obj.materials)
    for name in file.materials:
        drawn = obj.material_named(name)
        overall = obj.material and _without_unset(obj.material)
        underneath = Object(file, material=overall).material_named(name)
        if takes_away(drawn, underneath):
            return None
        values = {key: getattr(drawn, key) for key in Material.declared}
        edited = {
            key: own for key, own in values.items() if not _same(own, getattr(underneath, key))
        }
        if edited:
            layers[name] = layers.get(name, Material()).replace(**edited)
    return obj.replace(materials=layers)


def _without_unset(material: Material) -> Material:
    """Return a material as a scene file gives it back."""
    return Material(**{name: value for name, value in vars(material).items() if _is_set(value)})


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, Settings) and isinstance(b, Settings):
        return _same(vars(a), vars(b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[name], b[name]) for name in a)
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.dtype != b.dtype:
        return False
    return np.array_equal(a, b)
