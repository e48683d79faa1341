"""An FBX file through ufbx: in metres, in the pose that it was saved in."""

import ctypes
import gc
import math
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import ufbx

from renderer.formats.libraries.description import (
    IndexedValues,
    MaterialDescription,
    MeshDescription,
    ModelDescription,
    Placement,
    TextureDescription,
)

_MANY_REFERENCES = 1 << 29
_UP: dict[int, Literal["x", "y", "z"]] = {0: "x", 2: "y", 4: "z"}  # by ufbx.CoordinateAxis
_NOT_READ = {
    "anim_curves": "animations",
    "nurbs_surfaces": "NURBS surfaces",
    "nurbs_curves": "NURBS curves",
    "line_curves": "curves",
    "cache_deformers": "geometry caches",
}
_CLASSIC = (
    ufbx.ShaderType.UNKNOWN,
    ufbx.ShaderType.FBX_LAMBERT,
    ufbx.ShaderType.FBX_PHONG,
    ufbx.ShaderType.BLENDER_PHONG,
)


def read(path: Path) -> ModelDescription:
    scene = _load(path)
    up = _UP.get(scene.settings.axes.up)
    if not (up and _is_right_handed(scene.settings.axes)):  # which `up` alone cannot put right
        scene, up = _load(path, target_axes=ufbx.CoordinateAxes(0, 2, 4)), "y"
    left_out = [what for name, what in _NOT_READ.items() if len(getattr(scene, name))]
    meshes = [_mesh(mesh) for mesh in scene.meshes]
    second_sets = _uv_set_names(scene, 1) - _uv_set_names(scene, 0)
    materials = [_material(material, second_sets, left_out) for material in scene.materials]
    is_blender = scene.metadata.exporter == ufbx.Exporter.BLENDER_BINARY
    return ModelDescription(
        meshes, list(_placements(scene, left_out)), materials, up, left_out, is_blender
    )


def _load(path: Path, **more: Any) -> Any:
    scene = ufbx.load_file(
        str(path),
        file_format=ufbx.FileFormat.FBX,
        ignore_animation=True,
        evaluate_skinning=True,
        use_blender_pbr_material=True,
        target_unit_meters=1.0,
        **more,
    )
    # The binding gives out an element without counting the reference, so the second use of one
    # would find it freed. This process is short, so they are all made to last to its end.
    gc.disable()
    for element in (scene, *scene.elements):
        ctypes.c_ssize_t.from_address(id(element)).value += _MANY_REFERENCES
    return scene


def _is_right_handed(axes: Any) -> bool:
    is_cyclic = (axes.up // 2 - axes.right // 2) % 3 == 1
    return bool(is_cyclic == (sum(axis % 2 for axis in axes) % 2 == 0))


def _uv_set_names(scene: Any, number: int) -> set[str]:
    return {mesh.uv_sets[number].name for mesh in scene.meshes if len(mesh.uv_sets) > number}


def _placements(scene: Any, left_out: list[str]) -> Iterator[Placement]:
    # Of a group's levels of detail, only the finest is shown.
    coarse = {
        child.element_id
        for group in scene.lod_groups
        for node in group.instances
        for child in list(node.children)[1:]
    }
    nodes = []
    for node in scene.nodes:  # a parent comes first
        if node.parent and node.parent.element_id in coarse:
            coarse.add(node.element_id)
        if node.mesh and node.element_id not in coarse:
            nodes.append(node)
    visible = [node for node in nodes if node.visible] or nodes
    if len(visible) < len(nodes):
        left_out.append("hidden objects")
    for node in visible:
        is_local = node.mesh.skinned_is_local
        columns = node.geometry_to_world if is_local else ufbx.identity_matrix
        materials = [material.typed_id for material in node.materials]
        yield Placement(node.name, node.mesh.typed_id, materials, list(zip(*columns, strict=True)))


def _mesh(mesh: Any) -> MeshDescription:
    attributes = {
        "positions": mesh.skinned_position,
        "normals": mesh.skinned_normal,
        "uvs": mesh.vertex_uv,
        "colors": mesh.vertex_color,
    }
    if len(mesh.uv_sets) > 1:
        attributes["uvs1"] = mesh.uv_sets[1].vertex_uv
    columns = {
        name: IndexedValues(
            bytes(memoryview(own.values)), "d", own.value_reals, _packed(own.indices)
        )
        for name, own in attributes.items()
        if own.exists and len(own.values)
    }
    faces = bytes(memoryview(mesh.faces)) if len(mesh.faces) else b""
    return MeshDescription(mesh.name, columns, faces, _packed(mesh.face_material))


def _packed(indices: Any) -> bytes:
    return array("I", indices).tobytes()


def _material(material: Any, second_sets: set[str], left_out: list[str]) -> MaterialDescription:
    pbr, fbx = material.pbr, material.fbx
    maps = {
        "diffuse_map": [pbr.base_color, fbx.diffuse_color],
        "emissive_map": [pbr.emission_color],
        "normal_map": [pbr.normal_map, fbx.normal_map, fbx.bump],
        "opacity_map": [pbr.opacity, fbx.transparency_color, fbx.transparency_factor],
        "occlusion_map": [pbr.ambient_occlusion],
        "metallic_map": [pbr.metalness],
    }
    values = {"opacity": _opacity(material)}
    if material.features.pbr.enabled:
        values |= {"roughness": _number(pbr.roughness, 0.5), "metallic": _number(pbr.metalness, 0)}
        maps["roughness_map"] = [pbr.roughness]
    else:
        maps["specular_map"] = [fbx.specular_color]

    pictures, used = {}, set()
    for key, choices in maps.items():
        if texture := next((own.texture for own in choices if own.texture), None):
            used.add(texture.element_id)
            if files := list(texture.file_textures):
                pictures[key] = _picture(files[0], second_sets)
            if len(files) != 1:
                left_out.append("layered or procedural textures")
    if others := [own for own in material.textures if own.texture.element_id not in used]:
        left_out += [f"{own.material_prop.rpartition('|')[2]} textures" for own in others]

    # The diffuse factor is left out. Maya and old Blender both write 0.8 there unasked.
    colors: dict[str, Sequence[float] | None] = {}
    colors["diffuse"] = pbr.base_color.value_vec4[:3] if pbr.base_color.has_value else None
    glow = _number(pbr.emission_factor, 1)
    colors["emissive"] = [glow * share for share in pbr.emission_color.value_vec4[:3]]
    if not glow:
        pictures.pop("emissive_map", None)
    is_glossy = _number(fbx.specular_factor, 1) > 0 and any(fbx.specular_color.value_vec4[:3])
    shininess = _number(fbx.specular_exponent, 0) if is_glossy else None
    return MaterialDescription(material.name, colors, shininess, values, pictures)


def _opacity(material: Any) -> float:
    """Max varies the factor, and Maya the colour. Both work out an Opacity too."""
    pbr, fbx = material.pbr, material.fbx
    if material.shader_type not in _CLASSIC:
        return _number(pbr.opacity, 1) * (1 - 0.8 * _number(pbr.transmission_factor, 0))
    if fbx.transparency_color.texture or fbx.transparency_factor.texture:
        return 1
    if 0 < (factor := _number(fbx.transparency_factor, 1)) < 1:
        return 1 - factor
    worked_out = 1 - factor * sum(fbx.transparency_color.value_vec4[:3]) / 3
    return float(ufbx.find_real(material.props, "Opacity", worked_out))


def _number(given: Any, default: float) -> float:
    return float(given.value_vec4.x) if given.has_value else default


def _picture(texture: Any, second_sets: set[str]) -> TextureDescription:
    settings: dict[str, Any] = {"uv_set": 1} if texture.uv_set in second_sets else {}
    if texture.wrap_u or texture.wrap_v:
        settings["wrap"] = [
            "clamp" if own else "repeat" for own in (texture.wrap_u, texture.wrap_v)
        ]
    if texture.has_uv_transform:
        offset, rotation, scale = texture.uv_transform
        turn = math.degrees(2 * math.atan2(rotation.z, rotation.w))
        settings |= {"scale": scale[:2], "rotate": turn, "offset": offset[:2]}
    paths = texture.raw_relative_filename, texture.raw_absolute_filename
    return TextureDescription(
        [bytes(own) for own in paths if own], bytes(texture.content), settings
    )
