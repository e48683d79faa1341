"""Every material in one table, and every map in one atlas, as shaders/path_tracing/maps.glsl reads
them.
"""

import math
from collections.abc import Sequence

import moderngl
import numpy as np

from renderer.bundled import SHADERS
from renderer.geometry.vectors import Floats
from renderer.gpu.device import Gpu
from renderer.gpu.materials import map_role, material_constants
from renderer.gpu.targets import Rect, aim
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.path_tracing.tables import Table
from renderer.scene.material import Material, Texture
from renderer.scene.shaders import Macros, Shaders

MAPS = (
    *("diffuse", "specular", "emissive", "shininess", "opacity"),
    *("roughness", "metallic", "normal", "height", "transmission"),
)
_CONSTANTS, _MAP_TEXELS = 6, 4
_WRAPS = "repeat", "clamp", "mirror"
# Room for eight maps of 2048 a side; more are made smaller.
_ATLAS_WIDTH, _ATLAS_TEXELS = 8200, 36 << 20
_BY_SHININESS = "phong", "blinn-phong", "normalized-blinn-phong"


def lighting_of(call: DrawCall) -> Shaders:
    """Return the part of a call's shaders that a ray uses.

    It is shaded where it hits, whatever the shading.
    """
    shaders = call.shaders
    return (
        shaders._replace(shading="phong") if shaders.files else Shaders(lighting=shaders.lighting)
    )


def material_inputs(
    gpu: Gpu, calls: Sequence[DrawCall], lightings: list[Shaders], pdfs: Floats
) -> ShaderInputs:
    table, atlas = material_table(gpu, calls, lightings, pdfs)
    uniforms = {"u_Materials": Table(gpu.ctx, table), "u_Atlas": atlas}
    return ShaderInputs(uniforms, material_features(calls))


def material_features(calls: Sequence[DrawCall]) -> Macros:
    """Return the switches that any of the calls needs."""
    wanted = {name for call in calls for name, is_on in call.features if is_on}
    switches = (*(f"HAS_{kind.upper()}_MAP" for kind in MAPS), "HAS_VERTEX_COLORS", "IS_UNLIT")
    return (
        *((name, True) for name in switches if name in wanted),
        (
            "RENDERER_HOLES",
            int(any(call.translucent or call.material.cull == "back" for call in calls)),
        ),
        ("RENDERER_GLASS", int(any(call.material.transmission for call in calls))),
        ("RENDERER_GLOSS", int(any(map(_may_be_glossy, calls)))),
    )


def material_table(
    gpu: Gpu, calls: Sequence[DrawCall], lightings: list[Shaders], densities: Floats
) -> tuple[Floats, moderngl.Texture]:
    """Return a row of texels for each call, and the atlas that they point into."""
    table = np.zeros((len(calls) or 1, _CONSTANTS + _MAP_TEXELS * len(MAPS), 4), np.float32)
    maps: list[tuple[Floats, moderngl.Texture]] = []
    for row, call, density in zip(table, calls, densities, strict=False):
        material, model = call.material, lightings.index(lighting_of(call))
        cutoff = {"blend": -1, "opaque": 0, "mask": material.alpha_cutoff}[material.alpha_mode]
        row[:_CONSTANTS] = (
            (*material.diffuse, material.opacity),
            (*material.specular, material.shininess),
            (*material.emissive, material_constants(material)["u_Material.roughness"]),
            # In glTF, 0 stands for infinity.
            (material.metallic, material.transmission, material.ior or 1e4, model),
            (cutoff, material.cull == "back", material.unlit, density),
            (
                0,
                ("RENDERER_GIVEN_TANGENTS", True) in call.features,
                material.thin,
                0,
            ),
        )
        for kind, texels in zip(MAPS, row[_CONSTANTS:].reshape(-1, _MAP_TEXELS, 4), strict=True):
            if texture := getattr(material, f"{kind}_map"):
                texels[1:] = _placement(material.sampled(texture))
                maps.append((texels, _uploaded(gpu, material, texture, kind)))
    atlas, boxes = _atlas(gpu, list(dict.fromkeys(texture for _, texture in maps)))
    for texels, texture in maps:
        texels[0] = boxes[texture]
    return table, atlas


def _may_be_glossy(call: DrawCall) -> bool:
    lighting = call.shaders.lighting
    return any(call.material.specular) if lighting in _BY_SHININESS else lighting != "lambert"


def _placement(texture: Texture) -> list[tuple[float, ...]]:
    wraps = ("clamp", "clamp") if texture.clamp else texture.wrap
    return [
        tuple(texture.map_from_uv[:, :2].ravel("F")),
        (*texture.offset, texture.uv_set, texture.strength),
        (*map(_WRAPS.index, wraps), texture.filter == "nearest", 0),
    ]


def _uploaded(gpu: Gpu, material: Material, texture: Texture, kind: str) -> moderngl.Texture:
    role = map_role(kind, linear=True)
    role = "opaque color" if role == "color" and not material.reads_alpha else role
    return gpu.textures.get(material.sampled(texture), role)


def _atlas(
    gpu: Gpu, textures: list[moderngl.Texture]
) -> tuple[moderngl.Texture, dict[moderngl.Texture, Rect]]:
    if not textures:
        return gpu.textures.white, {}
    limit = min(_ATLAS_WIDTH, gpu.ctx.info["GL_MAX_TEXTURE_SIZE"])
    side = max(max(texture.size) for texture in textures)
    while True:
        boxes = _shelved(textures, side, limit)
        width, height = (max(box.corners[axis] + 1 for box in boxes.values()) for axis in (2, 3))
        if side == 1 or (max(width, height) <= limit and width * height <= _ATLAS_TEXELS):
            break
        side //= 2
    atlas = gpu.ctx.texture((width, height), 4, dtype="f2")
    target = gpu.ctx.framebuffer([atlas])
    gpu.ctx.enable_only(0)
    for texture, box in boxes.items():
        aim(target, (box.x - 1, box.y - 1, box.width + 2, box.height + 2))
        level = math.log2(max(texture.size) / max(box.width, box.height))
        gpu.programs.run_screen(
            str(SHADERS / "path_tracing" / "atlas"),
            u_Source=texture,
            u_Box=tuple(box),
            u_Level=level,
        )
    return atlas, boxes


def _shelved(
    textures: list[moderngl.Texture], side: int, width: int
) -> dict[moderngl.Texture, Rect]:
    """Lay pictures in rows, tallest first, each with a border of one texel.

    None is larger than `side`.
    """
    sizes = {
        each: [max(length * side // max(*each.size, side), 1) for length in each.size]
        for each in textures
    }
    boxes, x, y, next_row = {}, 0, 0, 0
    for texture, (across, up) in sorted(sizes.items(), key=lambda item: -item[1][1]):
        if x + across + 2 > width:
            x, y = 0, next_row
        boxes[texture] = Rect(x + 1, y + 1, across, up)
        x, next_row = x + across + 2, max(next_row, y + up + 2)
    return boxes
