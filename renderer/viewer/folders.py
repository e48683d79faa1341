"""The models and scenes of a folder, in the order in which they are stepped through."""

import re
from pathlib import Path

from renderer.errors import RendererError
from renderer.formats.inputs import is_scene_file
from renderer.formats.load import MESH_SUFFIXES


def models_in(folder: Path) -> list[Path]:
    """Return those in a folder or, if it has none, in the folders below it."""
    for pattern in ("*", "*/*"):
        found = [
            path
            for path in folder.glob(pattern)
            if path.suffix.lower() in MESH_SUFFIXES or is_scene_file(path)
        ]
        if found := [path for path in found if not path.name.startswith(".")]:
            return sorted(found, key=_with_numbers_padded)
    raise RendererError(f"{folder}: this folder holds no mesh or scene file")


def _with_numbers_padded(path: Path) -> str:
    """So that 10 comes after 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).lower())
