"""Every material as a row of one table, which shaders/path_tracing/maps.glsl reads.

A row has the members of `Surface` that depend on the material alone, and then a few texels for
each kind of map that the scene has. The GLSL that unpacks the members is written here too.
"""

from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from renderer.geometry.vectors import Floats
from renderer.gpu.device import Gpu
from renderer.gpu.material_values import map_macro, map_role, members_of, switches_of
from renderer.gpu.tables import upload_table
from renderer.gpu.targets import Rect
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.path_tracing.atlas import make_atlas
from renderer.scene.material import MAPS, Material, Texture
from renderer.scene.shaders import Macros, Shaders

_MAP_TEXELS = 4
_BY_SHININESS = "phong", "blinn-phong", "normalized-blinn-phong"


def lighting_of(call: DrawCall) -> Shaders:
    """Return the part of a call's shaders that a ray uses. It is shaded where it hits."""
    if call.shaders.files:
        return call.shaders._replace(shading="phong")
    return Shaders(lighting=call.shaders.lighting)


def material_inputs(
    gpu: Gpu, calls: Sequence[DrawCall], lightings: list[Shaders], emitter_pdfs: Floats
) -> ShaderInputs:
    kinds = [name for name in MAPS if any(getattr(call.material, name) for call in calls)]
    textures = [{name: _uploaded(gpu, call.material, name) for name in kinds} for call in calls]
    distinct = dict.fromkeys(texture for own in textures for texture in own.values() if texture)
    atlas, boxes = make_atlas(gpu, list(distinct))

    first_map = _texel_count(_members())
    table = np.zeros((len(calls) or 1, 4 * (first_map + _MAP_TEXELS * len(kinds))), np.float32)
    for row, call, pdf, own in zip(table, calls, emitter_pdfs, textures, strict=False):
        members = _members(call, lightings.index(lighting_of(call)), pdf)
        numbers = np.hstack(list(members.values()))
        row[: len(numbers)] = numbers
        map_texels = row[4 * first_map :].reshape(-1, _MAP_TEXELS, 4)
        for texels, (name, texture) in zip(map_texels, own.items(), strict=True):
            if texture:
                picture = call.material.sampled(getattr(call.material, name))
                texels[:] = _map_texels(picture, boxes[texture])

    macros = (
        *(map_macro(name, slot) for slot, name in enumerate(kinds, 1)),
        ("MAP_SLOTS", len(kinds)),
        ("RENDERER_FIRST_MAP", first_map),
        *_switches(calls),
    )
    return ShaderInputs({"u_Materials": upload_table(gpu.ctx, table), "u_Atlas": atlas}, macros)


def unpacking_function() -> str:
    """Return `read_members`, which sets each member by its name."""
    statements, start = [], 0
    for name, value in _members().items():
        places = range(start, start + np.size(value))
        numbers = ", ".join(f"material_texel(row, {place // 4})[{place % 4}]" for place in places)
        type_ = f"vec{len(value)}" if isinstance(value, tuple) else type(value).__name__
        statements.append(f"s.{name} = {type_}({numbers});")
        start = places.stop
    return f"void read_members(int row, inout Surface s) {{ {' '.join(statements)} }}"


def _members(call: DrawCall | None = None, model: int = 0, pdf: float = 0) -> dict[str, Any]:
    """Return members of `Surface`. Their names and types are the same for every call, or none."""
    material = call.material if call else Material()
    return {
        **{f"m.{name}": value for name, value in members_of(material).items()},
        "model": model,
        "is_culled": material.cull == "back",
        "is_unlit": material.unlit,
        "has_tangents": bool(call and ("RENDERER_GIVEN_TANGENTS", True) in call.features),
        "emitter_pdf": float(pdf),
    }


def _texel_count(members: dict[str, Any]) -> int:
    return -(-sum(map(np.size, members.values())) // 4)


def _map_texels(texture: Texture, box: Rect) -> list[tuple[float, ...]]:
    """Return what `map_of` reads."""
    return [
        box,
        tuple(texture.map_from_uv[:, :2].ravel("F")),
        (*texture.offset, texture.uv_set, texture.strength),
        (*texture.wrap_numbers, texture.filter == "nearest", 0),
    ]


def _uploaded(gpu: Gpu, material: Material, name: str) -> moderngl.Texture | None:
    if (texture := getattr(material, name)) is None:
        return None
    return gpu.textures.get(material.sampled(texture), map_role(material, name, linear=True))


def _switches(calls: Sequence[DrawCall]) -> Macros:
    """Return the switches that any of the calls needs."""
    wanted = {name for call in calls for name, is_on in switches_of(call.material) if is_on}
    has_colors = any(call.mesh.mesh.colors is not None for call in calls)
    has_holes = any(call.translucent or call.material.cull == "back" for call in calls)
    return (
        *((name, name in wanted) for name, _ in switches_of(Material())),
        ("HAS_VERTEX_COLORS", has_colors),
        ("RENDERER_GLASS", int("RENDERER_GLASS" in wanted)),  # a number, which `if` can test
        ("RENDERER_HOLES", int(has_holes)),
        ("RENDERER_GLOSS", int(any(map(_may_be_glossy, calls)))),
    )


def _may_be_glossy(call: DrawCall) -> bool:
    lighting = call.shaders.lighting
    return any(call.material.specular) if lighting in _BY_SHININESS else lighting != "lambert"
