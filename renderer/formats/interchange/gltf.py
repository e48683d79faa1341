"""A glTF scene as one Mesh: each node's primitives where the node puts them, and their materials."""

import json
from typing import IO, Any

import numpy as np
from trimesh.exchange.gltf import load_glb, load_gltf
from trimesh.scene.transforms import SceneGraph

from renderer.errors import RendererError
from renderer.formats.images.reader import Pixels, channel_of
from renderer.formats.interchange.embedded import Resolver, decode_pictures
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.pieces import join_pieces
from renderer.scene.color import srgb_from_linear
from renderer.scene.combine import transformed
from renderer.scene.material import Material, Texture, frozen
from renderer.scene.mesh import Mesh, Part

MAX_VERTICES = 1 << 28  # a small file can place one mesh any number of times

_UNDERSTOOD = {"KHR_materials_pbrSpecularGlossiness", "EXT_texture_webp"}
_PICTURES = ("baseColorTexture", "emissiveTexture", "normalTexture", "metallicRoughnessTexture")


def read_gltf(file: IO[bytes], files: ModelFiles) -> Mesh:
    binary = files.model.suffix.lower() == ".glb"
    _check_header(file, binary, files)
    resolver: Any = Resolver(files)
    found = (load_glb if binary else load_gltf)(file, resolver=resolver)
    graph: Any = SceneGraph(base_frame=found["base_frame"])
    for edge in found["graph"]:
        graph.update(**edge)
    placed = [(node, *graph[node]) for node in graph.nodes_geometry]
    _check_size(sum(len(found["geometry"][key]["vertices"]) for *_, key in placed), files)

    names: dict[int, str] = {}
    used: dict[str, Any] = {}
    pieces = []
    for node, matrix, key in placed:
        primitive = found["geometry"][key]
        material = primitive["visual"].material if "visual" in primitive else None
        if material is not None and id(material) not in names:
            name = material.name or "material"
            names[id(material)] = f"{name}.{len(used)}" if name in used else name
            used[names[id(material)]] = material
        pieces.append((Part(str(node), "", names.get(id(material))), transformed(_mesh(primitive), matrix)))
    mesh = join_pieces(pieces, files)
    pictures = decode_pictures((getattr(material, key) for material in used.values() for key in _PICTURES), files)
    mesh.materials = {name: _material(material, pictures) for name, material in used.items()}
    return mesh


def _check_header(file: IO[bytes], binary: bool, files: ModelFiles) -> None:
    """Refuse or report what trimesh would pass over in silence."""
    header = json.loads(file.read(int.from_bytes(file.read(20)[12:16], "little") if binary else -1))
    file.seek(0)
    if packed := [name for name in header.get("extensionsRequired", []) if "compression" in name or "quant" in name]:
        raise RendererError(f"{files.model}: its geometry is packed by {listing(packed)}; export it uncompressed")
    if ignored := [name for name in header.get("extensionsUsed", []) if name not in _UNDERSTOOD]:
        files.report(f"{files.model}: ignored the glTF extensions {listing(ignored)}")
    _check_size(sum(found["count"] for found in header.get("accessors", []) if "bufferView" not in found), files)


def _check_size(vertices: int, files: ModelFiles) -> None:
    if vertices > MAX_VERTICES:
        raise RendererError(f"{files.model}: {vertices:,} vertices is over the limit of {MAX_VERTICES:,}")


def _mesh(primitive: dict[str, Any]) -> Mesh:
    arrays: dict[str, Any] = {"positions": primitive["vertices"]}
    if "faces" in primitive:
        arrays["triangles"] = primitive["faces"]
    if "entities" in primitive:
        arrays["lines"] = np.concatenate([line.nodes for line in primitive["entities"]])
    if "vertex_normals" in primitive:
        arrays["normals"] = primitive["vertex_normals"]
    colors, opaque = primitive.get("vertex_colors"), True
    if visual := primitive.get("visual"):
        arrays["uvs"], colors = visual.uv, visual.vertex_attributes.data.get("color")
        opaque = visual.material.alphaMode in (None, "OPAQUE")
    if colors is not None:
        linear = colors / np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else colors
        arrays["colors"] = np.hstack([srgb_from_linear(linear[:, :3]), linear[:, 3 : 3 if opaque else 4]])
    return Mesh(**arrays)


def _material(given: Any, pictures: dict[int, Pixels]) -> Material:
    color = np.ones(4) if given.baseColorFactor is None else given.baseColorFactor / 255
    roughness, metallic = (1 if factor is None else factor for factor in (given.roughnessFactor, given.metallicFactor))
    blends = given.alphaMode == "BLEND"
    material = Material(
        diffuse=tuple(color[:3]),
        opacity=color[3] if blends else 1,
        emissive=(0, 0, 0) if given.emissiveFactor is None else tuple(given.emissiveFactor),
        roughness=min(max(roughness, 0), 1),
        metallic=min(max(metallic, 0), 1),
    )
    # For the Phong models: the exponent as Blender converts it, and a highlight that fades as it widens.
    gloss = 1 - (material.roughness or 0)
    material.update(shininess=max(1000 * gloss**2, 1), specular=(gloss / 2,) * 3)

    base, emissive, normal, packed = (pictures.get(id(getattr(given, key))) for key in _PICTURES)
    if base is not None and base.shape[2] in (2, 4) and not blends:
        if given.alphaMode == "MASK":
            cutoff = 0.5 if given.alphaCutoff is None else given.alphaCutoff
            top = np.iinfo(base.dtype).max
            base = np.dstack(
                [base[..., :-1], np.where(base[..., -1] * color[3] >= cutoff * top, top, 0).astype(base.dtype)]
            )
        else:
            base = base[..., :-1]
    maps = {"diffuse_map": base, "emissive_map": emissive, "normal_map": normal}
    if packed is not None:
        maps |= {"roughness_map": channel_of(packed, 1), "metallic_map": channel_of(packed, 2)}
    for key, pixels in maps.items():
        if pixels is not None:
            texture = Texture(pixels=pixels)
            frozen(texture.pixels)
            setattr(material, key, texture)
    return material
