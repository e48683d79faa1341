"""Bringing a scene up to date with its files, while keeping whatever did not change."""

import copy
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from renderer.formats.files.progress import Progress
from renderer.formats.load import load
from renderer.formats.models.model_files import ModelFiles
from renderer.scene.material import Texture
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Scene


def own_textures(scene: Scene) -> Iterator[Texture]:
    """Yield the textures that a scene lays over those of its meshes."""
    for obj in scene.objects:
        for material in filter(None, (obj.material, *obj.materials.values())):
            yield from material.maps().values()


def reloaded(mesh: Mesh, changed: set[Path], assets: Sequence[Path], progress: Progress) -> Mesh:
    """Read a mesh again.

    Arrays that come out the same are the old ones, which the GPU already has.
    """
    path = mesh.sources[0]
    fresh = None if path in changed else _with_new_materials(mesh, assets)
    fresh = fresh or load(path, assets=assets, progress=progress)
    if fresh.positions.flags.writeable and not mesh.positions.flags.writeable:
        fresh.freeze()
    for name, array in fresh.arrays().items():
        if (old := getattr(mesh, name)) is not array and np.array_equal(old, array):
            vars(fresh)[name] = old
    pixels = {texture.path: texture.pixels for texture in _textures_of(mesh)}
    for texture in _textures_of(fresh):
        if np.array_equal(pixels.get(texture.path, ()), texture.pixels):
            vars(texture)["pixels"] = pixels[texture.path]
    return fresh


def _textures_of(mesh: Mesh) -> Iterator[Texture]:
    for material in mesh.materials.values():
        yield from material.maps().values()


def _with_new_materials(mesh: Mesh, assets: Sequence[Path]) -> Mesh | None:
    """Read only the MTL files and their pictures.

    A mesh that lacks a material has forgotten its name, so cannot.
    """
    from renderer.formats.mtl.libraries import attach_materials

    files = ModelFiles(mesh.sources[0], assets)
    twin = copy.copy(mesh)
    libraries = [str(path) for path in mesh.sources if path.suffix.lower() == ".mtl"]
    if mesh.problems or not libraries or not all(part.material for part in mesh.parts):
        return None
    attach_materials(twin, libraries, files)
    twin.sources = list(files.sources)
    return None if files.problems else twin
