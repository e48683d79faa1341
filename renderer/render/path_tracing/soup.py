"""All of a scene's triangles in world space, and the tree over them.

It is NumPy alone, so any thread can make it.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.geometry.bvh import build_bvh
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather, unit
from renderer.geometry.wide_bvh import WideBvh, widened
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
_MOST_TRIANGLES = 1 << 24  # with their nodes, they must be numbered in cast.glsl's 25 bits


class Soup:
    def __init__(self, objects: Iterable[list[DrawCall]]) -> None:
        """Takes each object's calls."""
        self.calls: list[DrawCall] = []
        vertices, triangles, vertex_count = [], [], 0
        for calls in _calls_of_each_mesh(objects):
            needs_tangents = any(call.material.needs_tangents for call in calls)
            rows, corners = _in_world_space(calls[0], needs_tangents)
            rows, corners = _with_decals(rows, corners, calls)
            self.calls += calls
            vertices.append(rows)
            triangles.append(corners + np.uint32(vertex_count))
            vertex_count += len(rows)
        # A table cannot be empty, so an empty scene gets a triangle that no ray hits.
        self.vertices = np.concatenate(vertices or [np.zeros((1, _WIDTH), np.float32)])
        self.triangles = np.concatenate(triangles or [np.zeros((1, 3), np.uint32)])
        if len(self.triangles) > _MOST_TRIANGLES:
            raise RendererError(f"indirect: the scene has over {_MOST_TRIANGLES:,} triangles")
        sizes = [call.submesh.size for call in self.calls] or [1]
        self.starts = np.cumsum([0, *sizes])  # of each call's triangles
        self.owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)  # each one's call

        positions = np.ascontiguousarray(self.vertices[:, COLUMNS["positions"]])
        a, b, c = gather(positions, self.triangles.T).swapaxes(0, 1)
        low = np.minimum(np.minimum(a, b), c)
        high = np.maximum(np.maximum(a, b), c)
        normals = cross(b - a, c - a).astype(float) / 2
        areas = np.sqrt(dot(normals, normals))
        # Each call's box and area.
        self.lows = np.minimum.reduceat(low.T, self.starts[:-1])
        self.highs = np.maximum.reduceat(high.T, self.starts[:-1])
        self.areas = np.add.reduceat(areas, self.starts[:-1])

        bvh = widened(build_bvh(low, high))
        self.tree = self._tree_texels(bvh)
        self.depth = bvh.depth
        self.emitters, self.emitter_pdfs = emitter_table(
            self.calls, self.owners, areas, bvh.leaf_entries
        )

    def _tree_texels(self, bvh: WideBvh) -> NDArray[np.int32]:
        """Return the four texels of each entry, as cast.glsl describes them."""
        texels = np.zeros((len(bvh.leaf_entries) + len(bvh.node_entries), 4, 4), np.int32)
        numbered = self.vertices[:, :4].view(np.int32).copy()
        numbered[:, 3] = np.arange(len(numbered))
        texels[bvh.leaf_entries, :3] = numbered.take(self.triangles, axis=0)
        texels[bvh.leaf_entries, 3, 0] = self.owners

        nodes = np.empty((len(bvh.node_entries), 3, 4), np.int32)
        nodes[:, 0, :3] = bvh.corners.view(np.int32)
        nodes[:, 1:, :3] = bvh.boxes.view("<i4")[..., 0]
        nodes[:, 0, 3] = ~bvh.first_children
        nodes[:, 1, 3] = bvh.cell_sizes.view(np.int32)
        nodes[:, 2, 3] = bvh.child_counts
        texels[bvh.node_entries, :3] = nodes
        return texels


def _calls_of_each_mesh(objects: Iterable[list[DrawCall]]) -> Iterator[list[DrawCall]]:
    """Yield the calls that draw triangles. A section's caps are a second mesh of their object."""
    for object_calls in objects:
        for _, mesh_calls in groupby(object_calls, attrgetter("mesh")):
            if calls := [call for call in mesh_calls if call.submesh.kind == "triangles"]:
                yield calls


def _with_decals(rows: Floats, corners: Indices, calls: list[DrawCall]) -> tuple[Floats, Indices]:
    """Give vertices of its own to each call that was lifted off the others."""
    for call in calls:
        shift = call.world_from_object[:3, 3] - calls[0].world_from_object[:3, 3]
        if shift.any():
            span = slice(call.submesh.first, call.submesh.first + call.submesh.size)
            lifted = rows[corners[span].ravel()]
            lifted[:, COLUMNS["positions"]] += shift
            corners = corners.copy()
            corners[span] = len(rows) + np.arange(len(lifted)).reshape(-1, 3)
            rows = np.concatenate([rows, lifted])
    return rows, corners


def _in_world_space(call: DrawCall, needs_tangents: bool) -> tuple[Floats, Indices]:
    """Return the vertices and the triangles of a call's whole mesh."""
    mesh = call.mesh
    linear, translation = call.world_from_object[:3, :3], call.world_from_object[:3, 3:]
    layout = "faceted" if call.shaders.shading == "flat" else "smooth"
    positions = mesh.vertex_positions(layout)
    normals = np.asarray(mesh.attribute("normals", layout))
    rows = np.zeros((len(positions), _WIDTH), np.float32)
    rows[:, COLUMNS["positions"]] = (linear @ positions.T + translation).T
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
