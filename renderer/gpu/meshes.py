"""Meshes as vertex and index buffers.

Each buffer is uploaded once, and only if some shader reads it.
"""

from collections.abc import Hashable
from typing import cast
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from renderer.gpu.context import is_software
from renderer.gpu.programs import Program
from renderer.gpu.tables import Table
from renderer.scene.material import Material
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS
from renderer.scene.prepared import PreparedMesh

_MODES = {
    "triangles": moderngl.TRIANGLES,
    "lines": moderngl.LINES,
    "points": moderngl.POINTS,
    "edges": moderngl.LINES,
}
# Mesa's software drivers number the vertices that one draw tessellates in 16 bits, and a patch can
# have 65 x 65.
_PATCHES_IN_SOFTWARE = 15
_MOST_ARRAYS = 256  # for one mesh and program; each edit of a material may make another
# What a shader reads where the mesh has no values.
_DEFAULTS = {
    **{name: [default] * widths[-1] for name, (widths, default) in ATTRIBUTES.items()},
    "tangents": [1, 0, 0, 1],
    "bitangents": [0, 1, 0],
}


Numbers = tuple[float, ...]


class GpuMesh:
    """The buffers of one mesh."""

    def __init__(self) -> None:
        # Each with its format.
        self.vertex_buffers: dict[tuple[object, ...], tuple[moderngl.Buffer, str]] = {}
        self.index_buffers: dict[Hashable, moderngl.Buffer] = {}
        self.tables: dict[str, Table] = {}
        self.vertex_arrays: WeakKeyDictionary[Program, dict[Hashable, moderngl.VertexArray]] = (
            WeakKeyDictionary()
        )

    def forget_materials(self) -> None:
        self.vertex_buffers = {key: it for key, it in self.vertex_buffers.items() if not key[-1]}


class GpuMeshes:
    """Keeps each mesh's buffers for as long as the mesh is in use."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._uploaded: WeakKeyDictionary[PreparedMesh, GpuMesh] = WeakKeyDictionary()

    def upload(
        self,
        mesh: PreparedMesh,
        program: Program,
        kind: str,
        layout: str,
        indices: moderngl.Buffer | None = None,
        material: Material | None = None,
    ) -> moderngl.VertexArray:
        """Return the vertex array that feeds a program the mesh's "triangles", "lines", "points" or
        "edges".
        """
        fed = tuple((name, _numbers_for(name, material)) for name in program.attributes.values())
        uploaded = self._buffers_of(mesh)
        arrays = uploaded.vertex_arrays.setdefault(program, {})
        key = kind, layout, indices, fed
        if key not in arrays:
            if len(arrays) >= _MOST_ARRAYS:
                arrays.clear()
                uploaded.forget_materials()
            content = []
            for name, attribute in zip(program.attributes, fed, strict=True):
                is_vec4 = cast(moderngl.Attribute, program.gl[name]).dimension == 4
                buffer, format_ = self._vertex_buffer(
                    uploaded, mesh, attribute, layout, program.linear, is_vec4
                )
                content.append((buffer, format_, name))
            indices = indices or self._index_buffer(uploaded, mesh, kind, layout)
            # Of 3 vertices, unless told otherwise.
            mode = moderngl.PATCHES if program.takes_patches else _MODES[kind]
            arrays[key] = self._ctx.vertex_array(program.gl, content, indices, mode=mode)
            if program.takes_patches and is_software(self._ctx) and not program.counts_primitives:
                arrays[key].extra = _PATCHES_IN_SOFTWARE
        return arrays[key]

    def table(self, mesh: PreparedMesh, name: str) -> Table:
        """Return a mesh's "triangles", or one of its attributes, for a shader to index.

        An attribute that the mesh lacks has one texel.
        """
        uploaded = self._buffers_of(mesh)
        if name not in uploaded.tables:
            if name == "triangles":
                buffer, format_ = self._index_buffer(uploaded, mesh, name, "smooth"), "3u"
            else:
                buffer, format_ = self._vertex_buffer(uploaded, mesh, (name, ()), "smooth")
            uploaded.tables[name] = Table(buffer, format_.partition("/")[0])
        return uploaded.tables[name]

    def _buffers_of(self, mesh: PreparedMesh) -> GpuMesh:
        if (uploaded := self._uploaded.get(mesh)) is None:
            uploaded = self._uploaded[mesh] = GpuMesh()
        return uploaded

    def _vertex_buffer(
        self,
        uploaded: GpuMesh,
        mesh: PreparedMesh,
        fed: tuple[str, Numbers],
        layout: str,
        linear: bool = True,
        is_vec4: bool = False,
    ) -> tuple[moderngl.Buffer, str]:
        name, numbers = fed
        attribute = name.removeprefix("placed_").removesuffix("_or_diffuse")
        if attribute == "colors" and "colors" in mesh.given:
            numbers = ()
        # OpenGL would fill in w = 1, and a matrix would then move the normal as it does a point.
        needs_w = attribute == "normals" and is_vec4
        key = attribute, layout, linear and attribute == "colors", needs_w, numbers
        if key not in uploaded.vertex_buffers:
            values = mesh.attribute(attribute, layout, linear)
            if attribute == "uvs" and numbers and values is not None:
                map_from_uv = np.reshape(numbers, (2, 3))
                values = values @ map_from_uv[:, :2].T + map_from_uv[:, 2]
            default = numbers if attribute == "colors" and numbers else _DEFAULTS.get(attribute)
            data = np.ascontiguousarray(default if values is None else values, np.float32)
            if needs_w:
                data = np.insert(data, 3, 0, axis=-1)
            # One value for the whole draw, or one for each vertex.
            usage = "r" if values is None else "v"
            uploaded.vertex_buffers[key] = self._ctx.buffer(data), f"{data.shape[-1]}f/{usage}"
        return uploaded.vertex_buffers[key]

    def _index_buffer(
        self, uploaded: GpuMesh, mesh: PreparedMesh, kind: str, layout: str
    ) -> moderngl.Buffer:
        if (kind, layout) not in uploaded.index_buffers:
            indices = mesh.indices(kind, layout)
            filled = indices if len(indices) else np.zeros(2, np.uint32)  # a buffer cannot be empty
            uploaded.index_buffers[kind, layout] = self._ctx.buffer(filled)
        return uploaded.index_buffers[kind, layout]


def _numbers_for(attribute: str, material: Material | None) -> Numbers:
    """Return what a material adds to an attribute of a shader that knows nothing of materials."""
    if material and attribute == "colors_or_diffuse":
        return (*material.diffuse, 1.0)
    if material and attribute == "placed_uvs":
        texture = material.diffuse_map or next(iter(material.maps().values()), None)
        return tuple(texture.map_from_uv.flat) if texture else ()
    return ()


def draw_elements(
    vertex_array: moderngl.VertexArray, kind: str, first: int, count: int, instances: int = 1
) -> None:
    """Draw some of a vertex array's triangles, lines or points.

    Edges have no materials, so all of them are drawn.
    """
    if kind == "edges":
        vertex_array.render(instances=instances)
        return
    at_once = vertex_array.extra or max(count, 1)
    for start in range(first, first + count, at_once):
        vertices = min(at_once, first + count - start) * ELEMENTS[kind]
        vertex_array.render(vertices=vertices, first=start * ELEMENTS[kind], instances=instances)
