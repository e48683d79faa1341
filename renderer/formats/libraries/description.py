"""What a library found in a file, in the plain types in which the child process hands it over.

It is written without NumPy, which would double the time that the child takes to start.
"""

from typing import Any, NamedTuple


class IndexedValues(NamedTuple):
    """One attribute of a shape."""

    values: bytes
    type: str  # "f" or "d"
    width: int
    indices: bytes  # uint32, for each corner


class MeshDescription(NamedTuple):
    name: str
    columns: dict[str, IndexedValues]  # under the names that a Mesh has for them
    # Uint32 pairs: each face's first corner, and how many it has. None if all are triangles.
    faces: bytes | None = None
    slots: bytes = b""  # uint32: each face's place among its placement's materials, if not 0


class Placement(NamedTuple):
    name: str
    shape: int
    materials: list[int]
    matrix: Any  # 3 or 4 rows of 4


class TextureDescription(NamedTuple):
    names: list[bytes]  # the paths that the file gives for it, likeliest first
    content: bytes = b""  # if it lies inside the file
    settings: dict[str, Any] | None = None  # for its Texture


class MaterialDescription(NamedTuple):
    name: str
    colors: dict[str, Any]  # "diffuse" and "emissive"
    shininess: float | None
    values: dict[str, float]  # any other settings of a Material, each from 0 to 1
    pictures: dict[str, TextureDescription]  # by the name of the setting


class ModelDescription(NamedTuple):
    shapes: list[MeshDescription]
    placements: list[Placement]
    paints: list[MaterialDescription]
    up: Any  # "x", "y", "z" or None
    left_out: list[str]  # such as "animations"
    is_linear: bool = False  # its colours, which are otherwise sRGB
