"""The built-in shapes. A name such as "shape:sphere:12" stands wherever a mesh's file can."""

from pathlib import Path

import numpy as np

from renderer.errors import SettingError, suggest
from renderer.geometry.shapes import SHAPES, Sheet, triangles_of
from renderer.scene.combine import joined
from renderer.scene.mesh import Mesh

MAX_RESOLUTION = 512
_PREFIX = "shape:"


def is_shape(path: Path | None) -> bool:
    return path is not None and path.name.startswith(_PREFIX) and not path.suffix


def shape_path(name: str, resolution: int | None = None) -> Path:
    return Path(f"{_PREFIX}{name}" if resolution is None else f"{_PREFIX}{name}:{resolution}")


def shape_named(path: Path) -> tuple[str, int]:
    """Return a shape's name and resolution."""
    name, colon, number = path.name.removeprefix(_PREFIX).partition(":")
    if name not in SHAPES:
        raise SettingError(
            f"{path.name}: expected one of {', '.join(SHAPES)}{suggest(name, SHAPES)}"
        )
    _, least, usual = SHAPES[name]
    if colon and number not in map(str, range(least, MAX_RESOLUTION + 1)):
        raise SettingError(f"{path.name}: expected a resolution from {least} to {MAX_RESOLUTION}")
    return name, int(number) if colon else usual


def make_shape(path: Path) -> Mesh:
    name, resolution = shape_named(path)
    mesh = joined([_mesh_of(sheet) for sheet in SHAPES[name].make(resolution)])
    mesh.path = Path(path.name)
    return mesh


def _mesh_of(sheet: Sheet) -> Mesh:
    rows, columns, _ = sheet.positions.shape
    grid = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    positions, normals, uvs = (
        values.reshape(rows * columns, -1).astype(np.float32) for values in (*sheet, grid)
    )
    triangles, quads = (numbers.astype(np.uint32) for numbers in triangles_of(sheet))
    return Mesh(positions, triangles, normals, uvs, faces=quads)
