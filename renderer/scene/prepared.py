"""A mesh as the arrays that go into vertex and index buffers."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.geometry.faces import face_edges, face_frames
from renderer.geometry.layouts import VertexLayout, faceted_layout, flat_layout
from renderer.scene.color import linear_from_srgb
from renderer.scene.mesh import DEFAULT_CREASE, ELEMENTS, Mesh
from renderer.scene.placement import Bounds


class Submesh(NamedTuple):
    """All of a mesh's triangles, lines or points that have one material.

    They lie together in the index buffer.
    """

    kind: str
    material: str | None
    first: int
    size: int


class PreparedMesh:
    """A mesh with a normal at every vertex, and its elements sorted by material.

    Its vertices come in three layouts: "smooth", "flat" (a triangle's last corner carries the
    centre and normal of its face) and "faceted" (all three corners do).
    """

    def __init__(
        self, mesh: Mesh, crease: float = DEFAULT_CREASE, recompute_normals: bool = False
    ) -> None:
        mesh.check()
        self.given = mesh.arrays()  # which must stay alive; see changes.py
        self.is_a_pose = False  # one moment of a clip
        self.is_a_cap = False  # which closes another mesh at a section
        self.points = mesh.used_positions()
        self.bounds = Bounds.of_points(self.points)
        if not np.isfinite(self.bounds.corners).all():
            raise SettingError("mesh positions: expected finite numbers")
        self.mesh = mesh.with_normals(crease, recompute_normals)
        self.origin = self.bounds.local_origin()  # what the vertices are measured from

        self._layouts = {"smooth": VertexLayout(self.mesh.triangles)}
        self._spans = {kind: mesh.spans_by_material(kind) for kind in ELEMENTS}
        self.submeshes: list[Submesh] = []
        for kind, by_material in self._spans.items():
            first = 0
            for material, spans in by_material.items():
                size = sum(map(len, spans))
                self.submeshes.append(Submesh(kind, material, first, size))
                first += size

    @property
    def has_lit_points(self) -> bool:
        """Whether it is a point cloud that came with normals."""
        return "normals" in self.given and not len(self.mesh.triangles)

    @cached_property
    def has_vertex_alpha(self) -> bool:
        colors = self.mesh.colors
        return colors is not None and colors.shape[1] == 4 and bool(colors[:, 3].min() < 1)

    def has_given_tangents(self, submesh: Submesh) -> bool:
        """Whether a submesh's triangles came with tangents, going by the first of them."""
        if self.mesh.tangents is None or submesh.kind != "triangles":
            return False
        corner = self.mesh.triangles[self._spans["triangles"][submesh.material][0].start, 0]
        return bool(self.mesh.tangents[corner, 3])

    def indices(self, kind: str, layout: str) -> NDArray[np.uint32]:
        """Return a row of vertex numbers for each of the triangles, lines, points or edges."""
        if kind == "edges":
            return face_edges(self.mesh.triangles, self.mesh.faces)
        rows = self._layout(layout).triangles if kind == "triangles" else getattr(self.mesh, kind)
        parts = [rows[span.start : span.stop] for span in self._spans_in_order(kind)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def element_number(self, kind: str, index: int) -> int:
        """Return the mesh's own number for the element at `index` in the index buffer."""
        for span in self._spans_in_order(kind):
            if index < len(span):
                return span[index]
            index -= len(span)
        raise IndexError(index)

    def attribute(self, name: str, layout: str, linear: bool = True) -> NDArray[Any] | None:
        """Return a row for each vertex, or None if the mesh has no such values.

        Colours are sRGB unless `linear`.
        """
        _, copies, owners = self._layout(layout)
        if owners is not None and name in ("face_centers", "normals"):
            centers, normals = self._face_frames
            return (normals if name == "normals" else centers).take(owners, axis=0)
        values = self._per_vertex(name, linear)
        return values if values is None or copies is None else values.take(copies, axis=0)

    def vertex_positions(self, layout: str) -> NDArray[Any]:
        return np.asarray(self.attribute("positions", layout))

    def _per_vertex(self, name: str, linear: bool) -> NDArray[Any] | None:
        mesh = self.mesh
        if name in ("positions", "face_centers"):
            return self._positions()
        if name == "tangents":
            return self._tangents()
        if name == "bitangents" and (tangents := self._tangents()) is not None:
            bitangents = np.cross(np.asarray(mesh.normals), tangents[:, :3])
            return np.asarray(bitangents * tangents[:, 3:])
        if name == "colors" and linear and mesh.colors is not None:
            return np.hstack([linear_from_srgb(mesh.colors[:, :3]), mesh.colors[:, 3:]])
        if name == "uvs1" and mesh.uvs1 is None:
            return mesh.uvs
        return mesh.attributes().get(name)

    def _tangents(self) -> NDArray[Any] | None:
        """Return the given ones, and made ones where a vertex has none."""
        from renderer.geometry.tangents import vertex_tangents

        mesh, given = self.mesh, self.mesh.tangents
        if mesh.uvs is None or mesh.normals is None or not len(mesh.triangles):
            return given
        if given is not None and given[:, 3].all():
            return given
        made = vertex_tangents(mesh.positions, mesh.normals, mesh.uvs, mesh.triangles)
        return made if given is None else np.where(given[:, 3:], given, made)

    def _positions(self) -> NDArray[Any]:
        return self.mesh.positions - self.origin if self.origin.any() else self.mesh.positions

    @cached_property
    def _face_frames(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return face_frames(self._positions(), self.mesh.triangles, self.mesh.faces)

    def _spans_in_order(self, kind: str) -> list[range]:
        return [span for spans in self._spans[kind].values() for span in spans]

    def _layout(self, name: str) -> VertexLayout:
        mesh = self.mesh
        if name == "flat" and name not in self._layouts:
            self._layouts[name] = flat_layout(mesh.triangles, mesh.faces, len(mesh.positions))
        elif name not in self._layouts:
            self._layouts[name] = faceted_layout(mesh.triangles)
        return self._layouts[name]
