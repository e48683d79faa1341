"""Saying what is wrong with an object that is given where a path or a scene is taken."""

import os
from pathlib import Path

from renderer.errors import SettingError
from renderer.scene.pillow_images import is_pillow_image


def as_path(value: object, expected: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise misplaced(value, expected)
    return Path(value)


def misplaced(value: object, expected: str) -> SettingError:
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if library in ("trimesh", "pywavefront"):
        given = f"{library}'s {kind.__name__}; `renderer.load` makes a Mesh of that"
    elif is_pillow_image(value):
        given = "a Pillow image; that can be a material's map, or a scene's `background_map`"
    else:
        given = kind.__name__
    return SettingError(f"expected {expected}, not {given}")
