"""Finding what a program has changed in its meshes since they were read, so that a saved scene holds that too."""

import copy
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererError, RendererWarning
from renderer.formats.load import load
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.settings import Settings


def with_edits_kept(scene: Scene) -> Scene:
    """Return a copy in which a mesh has a path only if its object, laid over that file, gives what is drawn."""
    files = {mesh: _read_again(mesh, scene.assets) for mesh in {obj.mesh for obj in scene.objects}}
    return scene.replace(objects=[_over_file(obj, files[obj.mesh]) for obj in scene.objects])


def _read_again(mesh: Mesh, assets: Iterable[Path]) -> Mesh | None:
    """Return the mesh's file as it is now, if that has the same geometry."""
    with warnings.catch_warnings(action="ignore", category=RendererWarning):
        try:
            file = load(mesh.path, assets=assets) if mesh.path else None
        except RendererError:
            return None
    return file if file and file.parts == mesh.parts and _same(file.arrays(), mesh.arrays()) else None


def _over_file(obj: Object, file: Mesh | None) -> Object:
    mesh = obj.mesh
    layers = {name: _complete(obj.material_named(name)) for name in mesh.materials}
    if file and file.materials.keys() == layers.keys():
        edited = {name: layers[name] for name, own in mesh.materials.items() if not _same(own, file.materials[name])}
        if not any(_takes_away(layer, file.materials[name]) for name, layer in edited.items()):
            return obj.replace(materials=obj.materials | edited)
    mesh = copy.copy(mesh)
    mesh.path = None
    return obj.replace(mesh=mesh, materials=obj.materials | layers)


def _complete(material: Material) -> Material:
    return Material(**{name: getattr(material, name) for name in Material.declared})


def _takes_away(layer: Material, base: Material) -> bool:
    """A scene file can change a setting of a mesh's material, but has no way to unset one."""
    return any(getattr(layer, name) is None and value is not None for name, value in vars(base).items())


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, Settings) and isinstance(b, Settings):
        return _same(vars(a), vars(b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[name], b[name]) for name in a)
    return np.array_equal(a, b)
