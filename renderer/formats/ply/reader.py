"""A PLY file as a Mesh."""

import contextlib

import numpy as np

from renderer.errors import RendererError
from renderer.formats.models.faults import finite, nothing_left
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.polygons import Polygons, checked_indices, point_cloud, polygon_mesh
from renderer.formats.models.surfaces import read_pictures
from renderer.formats.ply.header import read_header
from renderer.formats.ply.properties import colors, columns, list_of, vertex_attributes
from renderer.formats.ply.tables import Table, read_tables
from renderer.geometry.strips import strip_triangles
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.material import Material, Texture
from renderer.scene.mesh import Mesh, Part

# A scanner's camera says nothing about the surface.
_KNOWN = ("vertex", "face", "tristrips", "edge", "camera")
_CORNERS = ("vertex_indices", "vertex_index", "vertex_ids", "vertices", "indices")


def read_ply(files: ModelFiles) -> Mesh:
    header = read_header(files.model)
    tables = read_tables(files, header)
    if ignored := [repr(name) for name in tables if name not in _KNOWN]:
        files.report("ignored", f"ignored the elements {listing(ignored)}")
    if "vertex" not in tables:
        raise nothing_left(files)
    is_single = "x" in tables["vertex"] and tables["vertex"]["x"].values.dtype.name == "float32"
    positions = columns(tables["vertex"], "x y z", dtype=np.float32 if is_single else np.float64)
    if positions is None:
        raise files.error("its vertices have no x, y and z")
    vertices = {"positions": positions} | vertex_attributes(tables["vertex"])
    if "f_dc_0" in tables["vertex"] and "scale_0" in tables["vertex"]:
        files.report("ignored", "its Gaussian splats are drawn as points, with no size or opacity")

    polygons = _polygons(tables, len(positions), files)
    lines = _lines(tables.get("edge"), len(positions), files)
    has_both = "colors" in vertices and polygons.colors is not None
    if has_both and (vertices["colors"] != vertices["colors"][0]).any():
        polygons.colors = None  # MeshLab writes both, though only one kind has been painted

    has_uvs = "uvs" in vertices or polygons.uvs is not None
    materials = _materials(header.textures, files) if has_uvs else {}
    names = [_material_name(number) for number in range(len(header.textures))]
    polygons.parts = [Part(material=name if name in materials else None) for name in names]
    polygons.parts.append(Part())  # for faces that have no texture
    numbers = columns(tables.get("face", {}), "texnumber") if names else None
    if numbers is not None and "tristrips" not in tables:
        has_texture = (numbers >= 0) & (numbers < len(names))
        polygons.labels = np.where(has_texture, numbers, len(names)).astype(int).ravel()

    if len(polygons.sizes) or lines is not None:
        mesh = polygon_mesh(vertices, polygons, files, lines)
    else:
        mesh = point_cloud(vertices, files)
        mesh.parts = [mesh.parts[0]._replace(material=polygons.parts[0].material)]
    mesh.materials = materials
    return mesh


def _polygons(tables: dict[str, Table], vertices: int, files: ModelFiles) -> Polygons:
    polygons = Polygons(np.empty(0, np.uint32), np.empty(0, np.int32))
    if faces := tables.get("face"):
        corners, sizes = _corners(faces, files)
        polygons = Polygons(checked_indices(corners, vertices, files).ravel(), sizes, colors(faces))
        polygons.uvs = _corner_uvs(faces, sizes)
    if strips := tables.get("tristrips"):
        corners, sizes = _corners(strips, files)
        corners = np.insert(np.nan_to_num(corners).astype(np.int64).ravel(), np.cumsum(sizes), -1)
        corners[corners == 0xFFFFFFFF] = -1  # where the list is unsigned
        triangles = checked_indices(strip_triangles(corners), vertices, files)
        polygons = Polygons(
            np.append(polygons.corners, triangles),
            np.append(polygons.sizes, np.full(len(triangles), 3)),
        )
    return polygons


def _corners(table: Table, files: ModelFiles) -> tuple[Indices, Indices]:
    column = list_of(table, *_CORNERS, *(name for name in table if name != "texcoord"))
    if column is None or column.sizes is None:
        raise files.error("its faces have no list of vertices")
    return column.values, column.sizes


def _corner_uvs(faces: Table, sizes: Indices) -> Floats | None:
    """A face that has no texture may have an empty list."""
    listed = list_of(faces, "texcoord")
    if listed is None or listed.sizes is None or not (has_them := listed.sizes == 2 * sizes).any():
        return None
    values = finite(listed.values.astype(np.float32)).ravel()
    if has_them.all():
        return values.reshape(-1, 2)
    uvs = np.zeros((sizes.sum(), 2), np.float32)
    uvs[has_them.repeat(sizes)] = values[has_them.repeat(listed.sizes)].reshape(-1, 2)
    return uvs


def _lines(edges: Table | None, vertices: int, files: ModelFiles) -> Indices | None:
    if not edges:
        return None
    pairs = columns(edges, "vertex1 vertex2", "v1 v2", "vertex_1 vertex_2")
    if pairs is None and (listed := list_of(edges, *_CORNERS)) and listed.sizes is not None:
        corners = listed.values.ravel()
        firsts = np.delete(np.arange(len(corners)), (np.cumsum(listed.sizes) - 1)[listed.sizes > 0])
        pairs = np.stack([corners[firsts], corners[firsts + 1]], axis=1)
    if pairs is None:
        files.report("faulty", "ignored its edges, which have no vertex1 and vertex2")
        return None
    return checked_indices(pairs, vertices, files)


def _material_name(number: int) -> str:
    return f"texture.{number}" if number else "texture"


def _materials(textures: list[str], files: ModelFiles) -> dict[str, Material]:
    paths = {}
    for number, name in enumerate(textures):
        with contextlib.suppress(RendererError):  # it has been reported
            paths[_material_name(number)] = files.find_uri(name)
    pictures = read_pictures(paths.values(), files)
    materials = {}
    for name, path in paths.items():
        if path in pictures:
            texture = Texture(pixels=pictures[path], path=path)
            materials[name] = Material(diffuse=(1, 1, 1), specular=(0, 0, 0), diffuse_map=texture)
    return materials
