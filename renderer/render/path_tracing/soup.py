"""All of a scene's triangles in world space, and the tree over them.

It is NumPy alone, so any thread can make it.
"""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

import numpy as np

from renderer.geometry.bvh import build_bvh
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather, unit
from renderer.render.draw_list import DrawCall
from renderer.render.path_tracing.sources import emitter_table

# The five texels of a vertex.
COLUMNS = {
    "positions": slice(0, 3),
    "normals": slice(4, 7),
    "uvs": slice(8, 10),
    "uvs1": slice(10, 12),
    "colors": slice(12, 16),
    "tangents": slice(16, 20),
}
_WIDTH = 20


class Soup:
    def __init__(self, objects: Iterable[list[DrawCall]]) -> None:
        """Takes each object's calls."""
        self.calls: list[DrawCall] = []
        vertices, triangles, first = [], [], 0
        # A section's caps are a second mesh of their object.
        for own in (own for each in objects for _, own in groupby(each, attrgetter("mesh"))):
            if calls := [call for call in own if call.submesh.kind == "triangles"]:
                rows, corners = _placed(
                    calls[0], any(call.material.needs_tangents for call in calls)
                )
                rows, corners = _with_decals(rows, corners, calls)
                self.calls += calls
                vertices.append(rows)
                triangles.append(corners + np.uint32(first))
                first += len(rows)
        self.vertices = np.concatenate(vertices) if vertices else np.zeros((1, _WIDTH), np.float32)
        # Which no ray hits.
        self.triangles = np.concatenate(triangles) if triangles else np.zeros((1, 3), np.uint32)
        sizes = [call.submesh.size for call in self.calls] or [1]
        self.starts = np.cumsum([0, *sizes])  # of each call's triangles
        # The call of each triangle.
        self.owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

        a, b, c = gather(np.ascontiguousarray(self.vertices[:, :3]), self.triangles.T).swapaxes(
            0, 1
        )
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        self.lows, self.highs = (
            np.minimum.reduceat(low.T, self.starts[:-1]),
            np.maximum.reduceat(high.T, self.starts[:-1]),
        )
        normals = cross(b - a, c - a).astype(float) / 2
        areas = np.sqrt(dot(normals, normals))
        self.areas = np.add.reduceat(areas, self.starts[:-1])  # of each call

        self.emitters, self.emitter_pdfs = emitter_table(self.calls, self.owners, areas)
        self.tree, self.depth = self._tree(low, high)

    def _tree(self, low: Floats, high: Floats) -> tuple[Indices, int]:
        """Return the texels that cast.glsl describes, and how deep the tree may be."""
        bvh, count = build_bvh(low, high), len(self.triangles)
        texels = np.zeros((2 * count - 1, 4, 4), np.int32)
        numbered = self.vertices[:, :4].view(np.int32).copy()
        numbered[:, 3] = np.arange(len(numbered))
        texels[:count, :3], texels[:count, 3, 0] = (
            numbered.take(self.triangles, axis=0),
            self.owners,
        )
        texels[count:, :, :3], texels[count:, ::2, 3] = (
            bvh.boxes.view(np.int32).reshape(-1, 4, 3),
            bvh.children,
        )
        return texels, bvh.depth


def _with_decals(rows: Floats, corners: Indices, calls: list[DrawCall]) -> tuple[Floats, Indices]:
    """Give vertices of its own to each call that was lifted off the others."""
    for call in calls:
        if (shift := call.world_from_object[:3, 3] - calls[0].world_from_object[:3, 3]).any():
            span = slice(call.submesh.first, call.submesh.first + call.submesh.size)
            own = rows[corners[span].ravel()]
            own[:, COLUMNS["positions"]] += shift
            corners = corners.copy()
            corners[span] = len(rows) + np.arange(len(own)).reshape(-1, 3)
            rows = np.concatenate([rows, own])
    return rows, corners


def _placed(call: DrawCall, needs_tangents: bool) -> tuple[Floats, Indices]:
    """Return the vertices and the triangles of a call's whole mesh."""
    mesh, linear = call.mesh, call.world_from_object[:3, :3]
    layout = "faceted" if call.shaders.shading == "flat" else "smooth"
    positions, normals = (
        mesh.vertex_positions(layout),
        np.asarray(mesh.attribute("normals", layout)),
    )
    rows = np.zeros((len(positions), _WIDTH), np.float32)
    rows[:, COLUMNS["positions"]] = (linear @ positions.T + call.world_from_object[:3, 3:]).T
    rows[:, COLUMNS["normals"]] = unit(call.normal_matrix @ normals.T).T
    rows[:, COLUMNS["colors"]] = 1
    has_tangents = needs_tangents or mesh.mesh.tangents is not None
    rows[:, COLUMNS["tangents"]] = (1, 0, 0, 1) if needs_tangents else 0  # as the rasteriser has it
    for name in ("uvs", "uvs1", "colors", *(["tangents"] if has_tangents else [])):
        if (values := mesh.attribute(name, layout)) is not None:
            rows[:, COLUMNS[name]][:, : values.shape[1]] = values
    if has_tangents:
        tangents = rows[:, COLUMNS["tangents"]]
        tangents[:, :3] = unit(linear @ tangents[:, :3].T).T
        tangents[:, 3] *= -1 if call.mirrored else 1
    triangles = mesh.indices("triangles", layout)
    return rows, triangles[:, ::-1] if call.mirrored else triangles
