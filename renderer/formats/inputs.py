"""Turning what a user names, meshes and scene files in any mix, into one scene."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from renderer.errors import RendererError, RendererWarning
from renderer.formats.files.progress import Progress
from renderer.formats.sources import note_scene_file
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene

Source = Scene | Object | Mesh | str | os.PathLike[str]


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def open_inputs(
    paths: Sequence[Path], assets: Sequence[Path] = (), progress: Progress | None = None
) -> Scene:
    """Return the scene file among `paths`, or a new scene, with each mesh added.

    The meshes are frozen.
    """
    from renderer.formats.load import load

    files = [path for path in paths if is_scene_file(path)]
    if len(files) > 1:
        raise RendererError(
            f"{files[1]}: one picture takes one scene file, and {files[0]} is one too"
        )
    if files:
        from renderer.formats.scenes.reader import load_scene

        scene = load_scene(files[0], assets=assets, progress=progress)
    else:
        scene = Scene(assets=assets) if assets else Scene()
    for path in paths:
        if not is_scene_file(path):
            scene.objects.append(Object(load(path, assets=scene.assets, progress=progress)))
    if files:
        note_scene_file(scene, files[0])
    if files and not (scene.objects or scene.frag):
        warnings.warn(f"{files[0]}: the scene has no objects", RendererWarning, stacklevel=2)
    for obj in scene.objects:
        obj.mesh.freeze()
    return scene
