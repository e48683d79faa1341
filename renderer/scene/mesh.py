"""Indexed geometry with its materials."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.errors import SettingError
from renderer.scene.material import Material, frozen
from renderer.scene.rig import Rig
from renderer.scene.shown import Shown

DEFAULT_CREASE = 40.0

Axis = Literal["x", "y", "z"]
ProblemKind = Literal["missing", "unreadable", "ignored", "faulty"]


class Problem(str):
    """A line of text about something that is wrong with a model's files, with its `kind`.

    - "missing": a file that the model names was not found, or may not be read.
    - "unreadable": a texture, a material or another piece is there, but could not be read.
    - "ignored": the model uses something that is not drawn.
    - "faulty": the model breaks its format's rules, and was read as far as it could be.
    """

    kind: ProblemKind

    def __new__(cls, text: str, kind: ProblemKind = "faulty") -> Self:
        problem = super().__new__(cls, text)
        problem.kind = kind
        return problem


class Attribute(NamedTuple):
    """Numbers that a mesh holds for each vertex."""

    widths: tuple[int, ...]  # how many there may be
    default: float  # of each, for a vertex that has none


ATTRIBUTES = {
    "positions": Attribute((3,), 0),
    "normals": Attribute((3,), 0),
    "uvs": Attribute((2,), 0),
    "colors": Attribute((3, 4), 1),
    "uvs1": Attribute((2,), 0),
    "tangents": Attribute((4,), 0),
}
ELEMENTS = {"triangles": 3, "lines": 2, "points": 1}  # with the corners of each
_PER_TRIANGLE = ("faces", "smoothing")
ARRAYS = (*ATTRIBUTES, *ELEMENTS, *_PER_TRIANGLE)


class Part(NamedTuple):
    """A run of elements that share a name and a material. The ranges index the mesh's arrays."""

    name: str = ""  # OBJ's `o`
    group: str = ""  # OBJ's `g`
    material: str | None = None  # a key of Mesh.materials
    triangles: range = range(0)
    lines: range = range(0)
    points: range = range(0)


class Nodes(NamedTuple):
    """How a file nests its parts. Each node comes after its parent."""

    names: list[str]
    parents: list[int]  # -1 for a root
    parts: dict[int, list[int]]  # indices into Mesh.parts, by the node that shows them


@dataclass(eq=False, repr=False)
class Mesh(Shown):
    """Triangles, lines and points over one list of vertices.

    `load` makes one from a file, and `Mesh(positions, triangles)` from arrays. With positions alone
    it is a point cloud. Arrays may be replaced, or edited in place, between frames.

    Attributes:
        positions: Vertices x 3. float64 is kept, for coordinates far from the origin.
        triangles: Triangles x 3 indices of vertices, counter-clockwise from the front.
        normals: Vertices x 3, or None. A row of zeros is a missing normal, which is made.
        uvs: Vertices x 2, or None. (0, 0) is a texture's bottom left.
        colors: Vertices x 3 or 4, or None. They are sRGB, from 0 to 1, and multiply Kd.
        lines: Lines x 2 indices of vertices.
        points: The indices of the vertices that are drawn as points.
        faces: For each triangle its polygon, counting up from 0. None if there are no polygons.
        smoothing: For each triangle its smoothing group, where 0 is "off", or None.
        parts: Named runs of elements, in order, that cover them all. Empty means one part.
        materials: The materials that the parts name.
        path: The file that it was read from.
        sources: All the files that were read for it, and those looked for in vain.
        problems: What is wrong with those files. Each is a text, with a `kind`.
        uvs1: A second set of texture coordinates, which `Texture.uv_set` chooses.
        tangents: Vertices x 4, or None: the way that u grows, and the bitangent's sign.
        keep_winding: The order of a triangle's corners gives its front, whatever its normals say.
        rig: The clips, cameras, lights and material variants of its file.
        up: The axis that points up, where the file or its format says.
        nodes: How its file nests its parts.
    """

    positions: NDArray[Any]
    triangles: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 3), np.uint32))
    normals: NDArray[np.float32] | None = None
    uvs: NDArray[np.float32] | None = None
    colors: NDArray[np.float32] | None = None
    lines: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 2), np.uint32))
    points: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    faces: NDArray[np.uint32] | None = None
    smoothing: NDArray[np.uint32] | None = None
    parts: list[Part] = field(default_factory=list)
    materials: dict[str, Material] = field(default_factory=dict)
    path: Path | None = None
    sources: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    uvs1: NDArray[np.float32] | None = None
    tangents: NDArray[np.float32] | None = None
    keep_winding: bool = False
    rig: Rig | None = None
    up: Axis | None = None
    nodes: Nodes | None = None

    if TYPE_CHECKING:  # it takes any array-like, and holds arrays

        def __init__(
            self,
            positions: ArrayLike,
            triangles: ArrayLike = ...,
            normals: ArrayLike | None = ...,
            uvs: ArrayLike | None = ...,
            colors: ArrayLike | None = ...,
            lines: ArrayLike = ...,
            points: ArrayLike = ...,
            faces: ArrayLike | None = ...,
            smoothing: ArrayLike | None = ...,
            parts: list[Part] = ...,
            materials: dict[str, Material] = ...,
            path: Path | None = ...,
            sources: list[Path] = ...,
            problems: list[Problem] = ...,
            uvs1: ArrayLike | None = ...,
            tangents: ArrayLike | None = ...,
            keep_winding: bool = ...,
            rig: Rig | None = ...,
            up: Axis | None = ...,
            nodes: Nodes | None = ...,
        ) -> None: ...

    def __post_init__(self) -> None:
        if not (len(self.triangles) or len(self.lines) or len(self.points)):
            self.points = np.arange(len(self.positions), dtype=np.uint32)
        self.check()

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ARRAYS and value is not None:
            value = _as_array(name, value)
        super().__setattr__(name, value)
        if name == "triangles":  # what described the old ones one by one no longer holds
            for stale in _PER_TRIANGLE:
                if (rows := vars(self).get(stale)) is not None and len(rows) != len(self.triangles):
                    vars(self)[stale] = None

    def __repr__(self) -> str:
        return (
            f"<Mesh {self.path or 'from arrays'}: {len(self.positions)} vertices, "
            f"{len(self.triangles)} triangles>"
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays that the mesh has, by name."""
        return {name: array for name in ARRAYS if (array := getattr(self, name)) is not None}

    def attributes(self) -> dict[str, NDArray[Any]]:
        """Return those of its arrays that have a row for each vertex."""
        return {name: array for name, array in self.arrays().items() if name in ATTRIBUTES}

    def check(self) -> None:
        """Raise SettingError unless the arrays agree with each other."""
        vertices = len(self.positions)
        for name, array in self.arrays().items():
            if name in ELEMENTS:
                if array.size and array.max() >= vertices:
                    raise SettingError(f"mesh {name}: an index is outside 0..{vertices - 1}")
                continue
            rows = len(self.triangles) if name in _PER_TRIANGLE else vertices
            if len(array) != rows:
                raise SettingError(f"mesh {name}: expected {rows} rows, not {len(array)}")

    def freeze(self) -> Self:
        """Make the arrays read-only, and return the mesh.

        That spares each frame the checksum that notices edits in place. An array that the mesh was
        given is the one that it holds, so that becomes read-only too.
        """
        for name, array in self.arrays().items():
            # A new identity, in case it was edited since it was last frozen.
            vars(self)[name] = frozen(array).view()
        return self

    def bounds(self) -> NDArray[np.float64]:
        """Return the lowest and highest corner of the vertices in use, as 2 x 3."""
        axes = self.used_positions().T
        return np.array([[axis.min() for axis in axes], [axis.max() for axis in axes]], np.float64)

    def used_positions(self) -> NDArray[Any]:
        """Return the positions that some element refers to."""
        used = np.zeros(len(self.positions), bool)
        for indices in (self.triangles, self.lines, self.points):
            used[indices.ravel()] = True
        return self.positions if used.all() else self.positions.compress(used, axis=0)

    def spans_by_material(self, kind: str) -> dict[str | None, list[range]]:
        """Return where each material's "triangles", "lines" or "points" are."""
        count = len(getattr(self, kind))
        parts = [(part.material, span) for part in self.parts if (span := getattr(part, kind))]
        # No parts, or the elements have been replaced.
        if sum(len(span) for _, span in parts) != count:
            material = parts[0][0] if parts else next(iter(self.materials), None)
            parts = [(material, range(count))] if count else []
        spans: dict[str | None, list[range]] = {}
        for material, span in parts:
            own = spans.setdefault(material, [])
            if own and own[-1].stop == span.start:
                span = range(own.pop().start, span.stop)
            own.append(span)
        return spans

    def with_normals(self, crease: float = DEFAULT_CREASE, recompute: bool = False) -> "Mesh":
        """Return a mesh with a unit normal at every vertex, and the same elements in order.

        Given normals are kept. The rest follow the smoothing groups, or else are smooth across
        edges that bend by less than `crease` degrees; `recompute` makes them all by that angle.
        Vertices are split where needed. Unless `keep_winding` is set, a triangle whose given
        normals point out of its back is wound the other way.
        """
        from renderer.geometry.indexing import with_copies
        from renderer.geometry.normals import complete_normals

        given, smoothing = (None, None) if recompute else (self.normals, self.smoothing)
        shaded = complete_normals(
            self.positions, self.triangles, self.faces, smoothing, crease, given, self.keep_winding
        )
        handed_on = {name: array for name, array in self.attributes().items() if name != "normals"}
        arrays = {name: with_copies(array, shaded.copied) for name, array in handed_on.items()}
        arrays |= {"triangles": shaded.triangles, "normals": shaded.normals}
        values: dict[str, Any] = vars(self) | arrays
        return Mesh(**values)

    def with_face_colors(self, colors: ArrayLike) -> "Mesh":
        """Return a mesh in which each triangle has one colour, given triangles x 3 or 4.

        They are sRGB, as bytes or from 0 to 1. Vertices are split where colours meet, so the mesh
        is no longer posed by its file's clips.
        """
        from renderer.geometry.indexing import split_vertices, weld, with_copies

        rows = _as_array("colors", colors)
        if len(rows) != len(self.triangles) or not len(rows):
            raise SettingError(
                f"face colors: expected a row for each of {len(self.triangles)} triangles, "
                f"not {len(rows)}"
            )
        corners, row_of_vertex, copied = split_vertices(
            self.triangles.ravel(), weld(rows).repeat(3), len(self.positions)
        )
        values: dict[str, Any] = dict(vars(self))
        values |= {name: with_copies(array, copied) for name, array in self.attributes().items()}
        values |= {"triangles": corners.reshape(-1, 3), "colors": rows[row_of_vertex], "rig": None}
        return Mesh(**values)


def _as_array(name: str, value: ArrayLike) -> NDArray[Any]:
    holds_indices = name not in ATTRIBUTES
    widths = _widths(name)
    array = np.asarray(value)
    if not array.size:
        array = np.empty((0, *widths[:1]), np.uint32 if holds_indices else np.float32)
    rows_fit = (array.ndim == 2 and array.shape[1] in widths) if widths else array.ndim == 1
    if not rows_fit or array.dtype.kind not in ("iu" if holds_indices else "iuf"):
        shape = " x ".join(["n", *map(str, widths[:1])])
        numbers = "whole numbers" if holds_indices else "numbers"
        given = f"{array.shape} {array.dtype}"
        raise SettingError(f"mesh {name}: expected {shape} {numbers}, not {given}")
    if holds_indices:
        return np.ascontiguousarray(array, np.uint32)
    if name == "colors" and array.dtype == np.uint8:
        array = array / 255
    is_double = name == "positions" and array.dtype != np.float32
    return np.ascontiguousarray(array, np.float64 if is_double else np.float32)


def _widths(name: str) -> tuple[int, ...]:
    """Return how many numbers a row of an array may have, or () if the array is flat."""
    if name in ATTRIBUTES:
        return ATTRIBUTES[name].widths
    corners = ELEMENTS.get(name, 1)
    return (corners,) if corners > 1 else ()
