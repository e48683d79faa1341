"""What a library found in a file, in the plain types in which the child process hands it over.

It is written without NumPy, which would double the time that the child takes to start.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class IndexedValues(NamedTuple):
    """One attribute of a mesh."""

    values: bytes
    type: str  # "f" or "d"
    width: int
    indices: bytes  # uint32, for each corner


class MeshDescription(NamedTuple):
    name: str
    attributes: dict[str, IndexedValues]  # under the names that a Mesh has for them
    # Uint32 pairs: each face's first corner, and how many it has. None if all are triangles.
    faces: bytes | None = None
    slots: bytes = b""  # uint32: each face's place among its placement's materials, if not 0


class Placement(NamedTuple):
    name: str
    mesh: int
    materials: list[int]
    matrix: Sequence[Sequence[float]]  # 3 or 4 rows of 4


class TextureDescription(NamedTuple):
    names: list[bytes]  # the paths that the file gives for it, likeliest first
    content: bytes = b""  # if it lies inside the file
    settings: dict[str, Any] | None = None  # for its Texture


class MaterialDescription(NamedTuple):
    name: str
    colors: dict[str, Sequence[float] | None]  # "diffuse" and "emissive"
    shininess: float | None
    values: dict[str, float]  # any other settings of a Material, each from 0 to 1
    pictures: dict[str, TextureDescription]  # by the name of the setting


class ModelDescription(NamedTuple):
    meshes: list[MeshDescription]
    placements: list[Placement]
    materials: list[MaterialDescription]
    up: Literal["x", "y", "z"] | None
    left_out: list[str]  # such as "animations"
    is_linear: bool = False  # its colours, which are otherwise sRGB
