"""A draw list as rays see it: all its triangles in world space, under one tree, as shaders/trace reads them."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from renderer.geometry.bvh import build_bvh
from renderer.geometry.vectors import Floats, Indices, cross, dot, gather, unit
from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawCall, DrawList
from renderer.render.state import FrameState
from renderer.render.trace.materials import lighting_of, material_features, material_table
from renderer.render.trace.sources import emitter_table
from renderer.render.trace.tables import Table
from renderer.scene.shaders import Macros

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

_worlds: WeakKeyDictionary[DrawList, "World"] = WeakKeyDictionary()


def has_world(frame: FrameState) -> bool:
    return frame.draw_list in _worlds


def world_of(frame: FrameState) -> "World":
    if frame.draw_list not in _worlds:
        _worlds[frame.draw_list] = World(frame.gpu, frame.draw_list)
    return _worlds[frame.draw_list]


class World:
    def __init__(self, gpu: Gpu, draw_list: DrawList) -> None:
        self.calls: list[DrawCall] = []
        vertices, triangles, first = [], [], 0
        for instance in draw_list.instances.values():
            if calls := [call for call in instance.calls if call.submesh.kind == "triangles"]:
                rows, corners = _placed(calls[0])
                self.calls += calls
                vertices.append(rows)
                triangles.append(corners + np.uint32(first))
                first += len(rows)
        self.vertices = np.concatenate(vertices) if vertices else np.zeros((1, _WIDTH), np.float32)
        self.triangles = np.concatenate(triangles) if triangles else np.zeros((1, 3), np.uint32)  # which no ray hits
        sizes = [call.submesh.size for call in self.calls] or [1]
        self.starts = np.cumsum([0, *sizes])  # of each call's triangles
        self.owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)  # the call of each triangle

        a, b, c = gather(np.ascontiguousarray(self.vertices[:, :3]), self.triangles.T).swapaxes(0, 1)
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        self.lows, self.highs = (
            np.minimum.reduceat(low.T, self.starts[:-1]),
            np.maximum.reduceat(high.T, self.starts[:-1]),
        )
        normals = cross(b - a, c - a).astype(float) / 2
        areas = np.sqrt(dot(normals, normals))
        self.areas = np.add.reduceat(areas, self.starts[:-1])  # of each call

        tree, depth = self._tree(low, high)
        emitters, densities = emitter_table(self.calls, self.owners, areas)
        self.lightings = list(dict.fromkeys(map(lighting_of, self.calls)))
        materials, atlas = material_table(gpu, self.calls, self.lightings, densities)
        self.uniforms: dict[str, Any] = {
            "u_Tree": Table(gpu.ctx, tree),
            "u_Triangles": len(self.triangles),
            "u_Root": len(tree) - 1,
            "u_Vertices": Table(gpu.ctx, self.vertices),
            "u_Materials": Table(gpu.ctx, materials),
            "u_Atlas": atlas,
            "u_Emitters": Table(gpu.ctx, emitters),
        }
        self.tree_macros: Macros = (("RENDERER_TREE_DEPTH", 32 * (depth // 32 + 1)),)
        self.macros = (*self.tree_macros, ("RENDERER_EMITTERS", int(densities.any())), *material_features(self.calls))

    def _tree(self, low: Floats, high: Floats) -> tuple[Indices, int]:
        """Return the texels that cast.glsl describes, and how deep the tree may be."""
        bvh, count = build_bvh(low, high), len(self.triangles)
        texels = np.zeros((2 * count - 1, 4, 4), np.int32)
        numbered = self.vertices[:, :4].view(np.int32).copy()
        numbered[:, 3] = np.arange(len(numbered))
        texels[:count, :3], texels[:count, 3, 0] = numbered.take(self.triangles, axis=0), self.owners
        texels[count:, :, :3], texels[count:, ::2, 3] = bvh.boxes.view(np.int32).reshape(-1, 4, 3), bvh.children
        return texels, bvh.depth


def _placed(call: DrawCall) -> tuple[Floats, Indices]:
    """Return the vertices and the triangles of a call's whole mesh."""
    mesh, linear = call.mesh, call.world_from_object[:3, :3]
    layout = "faceted" if call.shaders.shading == "flat" else "smooth"
    positions, normals = mesh.vertex_positions(layout), np.asarray(mesh.attribute("normals", layout))
    rows = np.zeros((len(positions), _WIDTH), np.float32)
    rows[:, COLUMNS["positions"]] = (linear @ positions.T + call.world_from_object[:3, 3:]).T
    rows[:, COLUMNS["normals"]] = unit(call.normal_matrix @ normals.T).T
    rows[:, COLUMNS["colors"]] = 1
    for name in ("uvs", "uvs1", "colors", *(["tangents"] if mesh.mesh.tangents is not None else [])):
        if (values := mesh.attribute(name, layout)) is not None:
            rows[:, COLUMNS[name]][:, : values.shape[1]] = values
    if mesh.mesh.tangents is not None:
        tangents = rows[:, COLUMNS["tangents"]]
        tangents[:, :3] = unit(linear @ tangents[:, :3].T).T
        tangents[:, 3] *= -1 if call.mirrored else 1
    triangles = mesh.indices("triangles", layout)
    return rows, triangles[:, ::-1] if call.mirrored else triangles
