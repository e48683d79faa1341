"""A mesh as vertex and index buffers. Each buffer is made when a shader first asks for it."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.geometry.faces import face_edges, face_frames
from renderer.geometry.topology import is_solid
from renderer.gpu.patches import Patches
from renderer.gpu.programs import Program
from renderer.gpu.sieve import Sieve
from renderer.scene.color import linear_from_srgb
from renderer.scene.mesh import DEFAULT_CREASE, Mesh
from renderer.scene.placement import Bounds

PRIMITIVES = {"triangles": moderngl.TRIANGLES, "lines": moderngl.LINES, "points": moderngl.POINTS}
_DEFAULTS = {"uv": (0, 0), "color": (1, 1, 1, 1), "tangent": (1, 0, 0, 1)}


class Run(NamedTuple):
    """All of a mesh's triangles, lines or points that have one material. They lie together in the index buffer."""

    kind: str
    material: str | None
    first: int
    size: int


class _Layout(NamedTuple):
    """The vertices that the GPU gets. Flat shading needs more than the mesh has."""

    triangles: NDArray[np.uint32]
    copies: NDArray[Any] | None = None  # for each, the mesh's vertex
    owners: NDArray[Any] | None = None  # for each, the triangle whose centre and normal it carries


class Shape:
    def __init__(
        self, ctx: moderngl.Context, mesh: Mesh, crease: float = DEFAULT_CREASE, recompute: bool = False
    ) -> None:
        mesh.check()
        self.ctx = ctx
        self._kept = mesh.arrays()  # see changes.py
        self.lit_points = mesh.normals is not None and not len(mesh.triangles)
        self.points = mesh.used_positions()
        self.bounds = Bounds.of_points(self.points)
        if not np.isfinite(self.bounds.corners).all():
            raise SettingError("mesh positions: expected finite numbers")
        self.mesh = mesh.with_normals(crease, recompute)
        self.origin = self.bounds.local_origin()  # float32 would lose the detail of a mesh far from its own

        self._spans = {kind: mesh.spans_by_material(kind) for kind in PRIMITIVES}
        self.runs: list[Run] = []
        for kind, by_material in self._spans.items():
            first = 0
            for material, spans in by_material.items():
                self.runs.append(Run(kind, material, first, sum(map(len, spans))))
                first += self.runs[-1].size
        self._buffers: dict[Hashable, tuple[moderngl.Buffer, str]] = {}
        self._sieves: dict[str, Sieve] = {}
        self._patches: dict[tuple[Run, str], Patches] = {}
        self._asked: Counter[Run] = Counter()
        self._layouts = {"smooth": _Layout(self.mesh.triangles)}
        self._arrays: WeakKeyDictionary[Program, dict[Hashable, moderngl.VertexArray]] = WeakKeyDictionary()

    @cached_property
    def is_solid(self) -> bool:
        if "normals" not in self._kept:  # then no triangle was turned over, and these need less welding
            return is_solid(self._kept["positions"], self._kept["triangles"])
        return is_solid(self.mesh.positions, self.mesh.triangles)

    @cached_property
    def has_vertex_alpha(self) -> bool:
        colors = self.mesh.colors
        return colors is not None and colors.shape[1] == 4 and bool(colors[:, 3].min() < 1)

    def element_number(self, kind: str, index: int) -> int:
        """Return the mesh's own number for the element at `index` in the index buffer."""
        for span in (span for spans in self._spans[kind].values() for span in spans):
            if index < len(span):
                return span[index]
            index -= len(span)
        raise IndexError(index)

    def vertex_array(self, program: Program, kind: str, layout: str, sieve: Sieve | None) -> moderngl.VertexArray:
        """Return what feeds `program` the mesh's "triangles", "lines", "points" or "edges".

        `layout` is "smooth", "flat" (a triangle's last corner carries its face's centre and normal) or
        "faceted" (all three do).
        """
        arrays = self._arrays.setdefault(program, {})
        if (kind, layout, sieve) not in arrays:
            content = [
                (*self._attribute(quantity, layout, program.linear), name)
                for name, quantity in program.attributes.items()
            ]
            indices = sieve.indices if sieve else self._indices(kind, layout)
            arrays[kind, layout, sieve] = self.ctx.vertex_array(program.gl, content, indices)
        return arrays[kind, layout, sieve]

    def sieve(self, layout: str) -> Sieve:
        """Return one for all the triangles, numbered as the runs are."""
        if layout not in self._sieves:
            self._sieves[layout] = Sieve(self.ctx, self._placed_vertices(layout), self._elements("triangles", layout))
        return self._sieves[layout]

    def patches(self, run: Run, layout: str) -> Patches | None:
        """Return a run's triangles as patches, once it has been drawn often enough to repay making them."""
        self._asked[run] += 1
        if (run, layout) not in self._patches and self._asked[run] > 2:
            triangles = _gathered(self._layout(layout).triangles, self._spans["triangles"][run.material])
            self._patches[run, layout] = Patches(self.ctx, self._placed_vertices(layout), triangles)
        return self._patches.get((run, layout))

    def _placed_vertices(self, layout: str) -> NDArray[Any]:
        return np.asarray(self._values("position", self._layout(layout), True))

    def _elements(self, kind: str, layout: str) -> NDArray[np.uint32]:
        rows = self._layout(layout).triangles if kind == "triangles" else getattr(self.mesh, kind)
        return _gathered(rows, [span for spans in self._spans[kind].values() for span in spans])

    def _indices(self, kind: str, layout: str) -> moderngl.Buffer:
        if (kind, layout) not in self._buffers:
            if kind == "edges":
                indices = face_edges(self.mesh.triangles, self.mesh.faces)
                indices = indices if len(indices) else np.zeros((1, 2), np.uint32)  # a buffer cannot be empty
            else:
                indices = self._elements(kind, layout)
            self._buffers[kind, layout] = self.ctx.buffer(indices), ""
        return self._buffers[kind, layout][0]

    def _attribute(self, quantity: str, layout: str, linear: bool) -> tuple[moderngl.Buffer, str]:
        key = quantity, layout, linear and quantity == "color"
        if key not in self._buffers:
            values = self._values(quantity, self._layout(layout), linear)
            data = np.ascontiguousarray(_DEFAULTS[quantity] if values is None else values, np.float32)
            self._buffers[key] = self.ctx.buffer(data), f"{data.shape[-1]}f{'/r' * (values is None)}"
        return self._buffers[key]

    def _values(self, quantity: str, layout: _Layout, linear: bool) -> NDArray[Any] | None:
        mesh = self.mesh
        if layout.owners is not None and quantity in ("face_center", "normal"):
            return self._face_frames[quantity == "normal"].take(layout.owners, axis=0)
        values: NDArray[Any] | None
        if quantity in ("position", "face_center"):
            values = self._positions()
        elif quantity == "tangent" and mesh.uvs is not None and mesh.normals is not None and len(mesh.triangles):
            from renderer.geometry.tangents import vertex_tangents

            values = vertex_tangents(mesh.positions, mesh.normals, mesh.uvs, mesh.triangles)
        elif quantity == "color" and linear and mesh.colors is not None:
            values = np.hstack([linear_from_srgb(mesh.colors[:, :3]), mesh.colors[:, 3:]])
        else:
            values = {"normal": mesh.normals, "uv": mesh.uvs, "color": mesh.colors}.get(quantity)
        return values if values is None or layout.copies is None else values.take(layout.copies, axis=0)

    def _positions(self) -> NDArray[Any]:
        return self.mesh.positions - self.origin if self.origin.any() else self.mesh.positions

    @cached_property
    def _face_frames(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return face_frames(self._positions(), self.mesh.triangles, self.mesh.faces)

    def _layout(self, name: str) -> _Layout:
        if name not in self._layouts:
            self._layouts[name] = (_flat if name == "flat" else _faceted)(self.mesh)
        return self._layouts[name]


def _gathered(rows: NDArray[np.uint32], spans: list[range]) -> NDArray[np.uint32]:
    parts = [rows[span.start : span.stop] for span in spans]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _flat(mesh: Mesh) -> _Layout:
    """Give each triangle a last corner of its own. One of those that end at a vertex can keep it."""
    numbers = np.arange(len(mesh.triangles), dtype=np.uint32)
    last = mesh.triangles[:, 2]
    owners = np.zeros(len(mesh.positions), np.uint32)
    owners[last] = numbers
    faces = numbers if mesh.faces is None else mesh.faces
    homeless = np.flatnonzero(faces[owners[last]] != faces)
    triangles = mesh.triangles.copy()
    triangles[homeless, 2] = len(owners) + np.arange(len(homeless))
    copies = np.concatenate([np.arange(len(owners), dtype=np.uint32), last[homeless]])
    return _Layout(triangles, copies, np.concatenate([owners, numbers[homeless]]))


def _faceted(mesh: Mesh) -> _Layout:
    corners = np.arange(mesh.triangles.size, dtype=np.uint32)
    return _Layout(corners.reshape(-1, 3), mesh.triangles.ravel(), corners // 3)
