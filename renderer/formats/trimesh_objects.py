"""A trimesh object as a Mesh: a Trimesh, a PointCloud, a Path or a Scene of those."""

from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.images.reader import Pixels, channel_of, holds_normals, read_each
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.placing import join_placed
from renderer.formats.models.polygons import Polygons, checked_indices, with_face_colors
from renderer.formats.models.vertices import unit_colors
from renderer.geometry.strips import polyline_segments
from renderer.geometry.vectors import Floats
from renderer.scene.material import Material, highlight_of
from renderer.scene.mesh import Mesh, Part

_PICTURES = (
    "baseColorTexture",
    "emissiveTexture",
    "normalTexture",
    "occlusionTexture",
    "metallicRoughnessTexture",
)


def from_trimesh(source: Any, files: ModelFiles) -> Mesh:
    placed = [("", np.eye(4), source)]
    if hasattr(source, "graph"):
        nodes: list[Any] = [
            (str(node), *source.graph[node]) for node in source.graph.nodes_geometry
        ]
        placed = [(node, matrix, source.geometry[key]) for node, matrix, key in nodes]
    meshes: dict[int, Mesh] = {}
    used: dict[str, Any] = {}
    names: dict[int, str] = {}
    pieces = []
    for node, matrix, geometry in placed:
        if id(geometry) not in meshes:
            meshes[id(geometry)] = _mesh(geometry, files)
        material = getattr(getattr(geometry, "visual", None), "material", None)
        if material is not None and id(material) not in names:
            name = material.name or "material"
            names[id(material)] = f"{name}.{len(used)}" if name in used else name
            used[names[id(material)]] = material
        pieces.append((Part(node, "", names.get(id(material))), meshes[id(geometry)], matrix))
    mesh = join_placed(pieces, files)
    images = [getattr(own, key, None) for own in used.values() for key in (*_PICTURES, "image")]
    pictures = _decode(images, files)
    mesh.materials = {name: _material(material, pictures) for name, material in used.items()}
    return mesh


def _mesh(geometry: Any, files: ModelFiles) -> Mesh:
    positions = np.array(geometry.vertices, float)
    if hasattr(geometry, "entities"):  # a Path, which may be flat and may hold arcs
        runs = [entity.discrete(positions) for entity in geometry.entities]
        runs = [np.pad(run, ((0, 0), (0, 3 - run.shape[1]))) for run in runs]
        points = np.vstack([np.empty((0, 3)), *runs])
        sizes = np.array([len(run) for run in runs], int)
        return Mesh(points, lines=polyline_segments(np.arange(len(points)), sizes))
    arrays: dict[str, Any] = {"positions": positions}
    visual = geometry.visual
    if "vertex_normals" in geometry._cache:  # given, and not to be made by trimesh
        arrays["normals"] = np.array(geometry.vertex_normals)
    if visual.kind == "texture" and visual.uv is not None and len(visual.uv) == len(positions):
        arrays["uvs"] = np.array(visual.uv)[:, :2]
    if visual.kind == "vertex" and len(visual.vertex_colors):
        arrays["colors"] = _colors(visual.vertex_colors)
    if hasattr(geometry, "faces"):
        corners = checked_indices(np.array(geometry.faces), len(positions), files).ravel()
        if visual.kind == "face" and len(corners):
            polygons = Polygons(corners, np.full(len(corners) // 3, 3), _colors(visual.face_colors))
            corners = with_face_colors(arrays, polygons)
        arrays["triangles"] = corners.reshape(-1, 3)
    return Mesh(**arrays)


def _colors(rgba: Floats) -> Floats:
    colors = unit_colors(np.asarray(rgba), whole=True)
    alpha = colors[:, 3:]
    return colors if alpha.any() and alpha.min() < 1 else np.ascontiguousarray(colors[:, :3])


def _decode(images: list[Any], files: ModelFiles) -> dict[int, Pixels]:
    """Return the pixels of each of Pillow's images that can be decoded, by the image's `id`."""
    distinct = {id(image): image for image in images if image is not None}
    decoded = {}
    for key, result in zip(distinct, read_each(list(distinct.values())), strict=True):
        if isinstance(result, RendererError):
            files.report("unreadable", f"{result}")
        else:
            decoded[key] = result
    return decoded


def _material(given: Any, pictures: dict[int, Pixels]) -> Material:
    values: dict[str, Any]
    # Trimesh's SimpleMaterial, whose grey is only a default under a picture.
    if not hasattr(given, "baseColorFactor"):
        picture = pictures.get(id(getattr(given, "image", None)))
        *color, alpha = np.divide(given.main_color, 255) if picture is None else (1, 1, 1, 1)
        values = {"diffuse": color, "opacity": alpha, "diffuse_map": picture}
    else:
        factor = given.baseColorFactor
        *color, alpha = (1, 1, 1, 1) if factor is None else factor / 255
        factors = given.roughnessFactor, given.metallicFactor
        roughness, metallic = np.clip([1 if own is None else own for own in factors], 0, 1)
        base, emissive, normal, occlusion, packed = (
            pictures.get(id(getattr(given, key))) for key in _PICTURES
        )
        mode = (given.alphaMode or "blend").lower()
        values = {
            "diffuse": color,
            "opacity": alpha if mode == "blend" else 1,
            "emissive": given.emissiveFactor,
        }
        values |= {"roughness": roughness, "metallic": metallic, **highlight_of(roughness)}
        values |= {"alpha_mode": mode, "alpha_cutoff": given.alphaCutoff}
        values |= {"diffuse_map": base, "emissive_map": emissive, "occlusion_map": occlusion}
        values["normal_map" if normal is None or holds_normals(normal) else "height_map"] = normal
        if packed is not None:
            values |= {
                "roughness_map": channel_of(packed, 1),
                "metallic_map": channel_of(packed, 2),
            }
    return Material(**{name: value for name, value in values.items() if value is not None})
