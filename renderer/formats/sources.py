"""The files that a scene is made from."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from renderer.scene.kinds import File
from renderer.scene.material import Material, Texture
from renderer.scene.scene import Scene

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".ogv", ".avi")
SOUND_SUFFIXES = (".wav", ".mp3", ".ogg", ".opus", ".flac", ".m4a")
ARRAY_SUFFIXES = (".npy", ".bin")

_PICTURE = re.compile(r".\.(a?png|jpe?g|tga|bmp|tiff?|webp|gif|hdr|exr)$", re.IGNORECASE)
_scene_files: WeakKeyDictionary[object, Path] = WeakKeyDictionary()  # by scene, and by mesh


def note_scene_file(scene: Scene, path: Path) -> None:
    """Remember the file that a scene was read from. A copy of the scene is known by its meshes."""
    for owner in (scene, *(obj.mesh for obj in scene.objects)):
        _scene_files[owner] = path.absolute()


def files_of(scene: Scene) -> set[Path]:
    """Return a scene's own file, and those of its meshes, materials and pictures.

    Its shaders are not among them, and files that were looked for in vain are. This runs for every
    frame, so it opens none.
    """
    files: set[Path] = set()
    meshes = {obj.mesh for obj in scene.objects}
    materials: list[Material] = []
    values = [value for owner in (scene, *scene.buffers) for value in owner.parameters.values()]
    if isinstance(scene.environment, Path):
        values.append(scene.environment)
    values += [scene.background_map, scene.sound]
    for mesh in meshes:
        files.update(mesh.sources)
        materials += mesh.materials.values()
    for obj in scene.objects:
        materials += obj.materials.values()
        values += obj.parameters.values()
        if obj.material:
            materials.append(obj.material)
    for material in materials:
        values += material.maps().values()
        values += material.extras.values()
    files.update(pictures_among(values))
    files.update(_scene_files[owner] for owner in (scene, *meshes) if owner in _scene_files)
    return files


def is_picture_name(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value and bool(_PICTURE.search(value))


def is_sampler_file(value: Any) -> bool:
    """Tell a sampler parameter's file from other values."""
    others = *VIDEO_SUFFIXES, *SOUND_SUFFIXES, *ARRAY_SUFFIXES
    is_name = isinstance(value, str) and "\0" not in value
    return is_picture_name(value) or (is_name and value.lower().endswith(others))


def _is_file(value: object) -> bool:
    return isinstance(value, str) and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111, PTH113


def pictures_among(values: Iterable[Any]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, Texture):
            if value.path:
                yield value.path
        elif isinstance(value, dict):  # a Texture's settings
            yield from pictures_among([value.get("path")])
        elif isinstance(value, list | tuple) and len(value) == 6:  # a cube's faces
            yield from pictures_among(value)
        elif isinstance(value, str | Path) and os.path.isdir(value):  # noqa: PTH112
            yield from (
                path for path in File().parse(value).iterdir() if is_picture_name(path.name)
            )
        elif isinstance(value, Path) and value.is_absolute():
            yield value
        # A text may as well be a number or a colour's name.
        elif isinstance(value, os.PathLike) or is_sampler_file(value) or _is_file(value):
            yield File().parse(value)
