"""3DS and other older formats through Assimp."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import assimp_py as assimp

from renderer.formats.libraries.description import (
    IndexedValues,
    MaterialDescription,
    MeshDescription,
    ModelDescription,
    Placement,
    TextureDescription,
)

_STEPS = (
    assimp.Process_ValidateDataStructure
    | assimp.Process_Triangulate
    | assimp.Process_GenUVCoords
    | assimp.Process_TransformUVCoords
)
_MAPS = {
    assimp.TextureType_DIFFUSE: "diffuse_map",
    assimp.TextureType_SPECULAR: "specular_map",
    assimp.TextureType_EMISSIVE: "emissive_map",
    assimp.TextureType_OPACITY: "opacity_map",
    assimp.TextureType_HEIGHT: "normal_map",
    assimp.TextureType_NORMALS: "normal_map",
}
_MAPS_NOT_READ = {
    assimp.TextureType_AMBIENT: "ambient textures",
    assimp.TextureType_REFLECTION: "reflection textures",
    assimp.TextureType_SHININESS: "shininess textures",
}
_MADE_UP = ("DefaultMaterial", "%%%DEFAULT")  # the materials of what has none
_NO_PICTURE = "$texture_dummy.bmp"
_TURNED = (".3ds", ".dxf", ".ifc")  # whose Z is up, and which Assimp turns so that Y is
_Z_UP_FROM_Y_UP = ((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1))
_IDENTITY = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))


def read(path: Path) -> ModelDescription:
    # The binding insists on UTF-8, and these formats are older than that.
    codecs.register_error("strict", codecs.lookup_error("surrogateescape"))
    try:
        scene = assimp.import_file(str(path), _STEPS)
    except (ValueError, RuntimeError) as error:
        cause = str(error).partition("': ")[2]
        if "triangulated" in str(error):
            cause = "it has lines or points; export its surfaces alone"
        raise ValueError(cause) from None
    finally:
        codecs.register_error("strict", codecs.strict_errors)
    left_out: list[str] = []
    materials = [_material(material, left_out) for material in scene.materials]
    is_turned = path.suffix in _TURNED
    placements = _placements(scene, scene.root_node, _Z_UP_FROM_Y_UP if is_turned else _IDENTITY)
    meshes = [_mesh(mesh) for mesh in scene.meshes]
    # The binding passes on neither.
    if path.suffix in (".md2", ".ms3d"):
        left_out.append("animations, if it has any")
    elif path.suffix == ".x" and b"SkinWeights" in path.read_bytes():
        left_out.append("skeleton, so its pose may be wrong")
    up: Literal["z"] | None = "z" if is_turned or path.suffix == ".amf" else None
    return ModelDescription(meshes, list(placements), materials, up, left_out)


def _placements(
    scene: Any, node: Any, model_from_parent: Sequence[Sequence[float]]
) -> Iterator[Placement]:
    columns = list(zip(*node.transformation, strict=True))
    matrix = [
        [sum(a * b for a, b in zip(row, column, strict=True)) for column in columns]
        for row in model_from_parent
    ]
    for shape in node.mesh_indices:
        material = scene.materials[number := scene.meshes[shape].material_index]
        is_made_up = material.get("NAME") in _MADE_UP and not material.get("TEXTURES")
        yield Placement(node.name, shape, [] if is_made_up else [number], matrix)
    for child in node.children:
        yield from _placements(scene, child, matrix)


def _mesh(mesh: Any) -> MeshDescription:
    attributes = {
        "positions": mesh.vertices,
        "normals": mesh.normals,
        "uvs": mesh.texcoords and mesh.texcoords[0],
        "colors": mesh.colors and mesh.colors[0],
    }
    indices = bytes(mesh.indices or b"")
    columns = {
        name: IndexedValues(bytes(values), "f", len(values) // mesh.num_vertices, indices)
        for name, values in attributes.items()
        if values
    }
    return MeshDescription(mesh.name, columns)


def _material(material: dict[str, Any], left_out: list[str]) -> MaterialDescription:
    textures = material.get("TEXTURES", {})
    left_out += [what for kind, what in _MAPS_NOT_READ.items() if kind in textures]
    pictures = {}
    for kind in textures.keys() & _MAPS.keys():
        if (name := textures[kind][0]).startswith("*"):
            left_out.append("embedded textures")
        elif name and name != _NO_PICTURE:
            pictures[_MAPS[kind]] = TextureDescription([name.encode(errors="surrogateescape")])
        if len(textures[kind]) > 1:
            left_out.append("layered textures")
    colors = {"diffuse": material.get("COLOR_DIFFUSE"), "emissive": material.get("COLOR_EMISSIVE")}
    if "diffuse_map" in pictures and "emissive_map" not in pictures:
        del colors["emissive"]  # which the picture multiplied in those days, and would wash it out
    is_glossy = any((material.get("COLOR_SPECULAR") or ())[:3])
    shininess = material.get("SHININESS") if is_glossy else None
    values = {"opacity": material.get("OPACITY", 1)}
    return MaterialDescription(material.get("NAME") or "", colors, shininess, values, pictures)
