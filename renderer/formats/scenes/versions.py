"""The versions of the scene file, which differ in one thing.

In version 1, a Collada mesh was stood upright as it was read, so `up = "y"` left it upright. Since
version 2, that shows it as its file has it.
"""

import warnings
from pathlib import Path

from renderer.errors import RendererWarning
from renderer.scene.scene import Object, Scene

VERSIONS = (1, 2)


def upgrade_from_1(scene: Scene, path: Path) -> None:
    for obj in filter(_is_collada_as_stored, scene.objects):
        del obj.up
        if obj.up != "y":
            message = f'{path}: up = "y" leaves a Collada model upright, unless version = 2'
            warnings.warn(message, RendererWarning, stacklevel=2)


def version_for(scene: Scene) -> int:
    """Return the earliest that can hold a scene, so that earlier releases can read it too."""
    return 2 if any(map(_is_collada_as_stored, scene.objects)) else 1


def _is_collada_as_stored(obj: Object) -> bool:
    is_collada = obj.mesh.path is not None and obj.mesh.path.suffix.lower() == ".dae"
    return is_collada and vars(obj).get("up") == "y"
