"""Every map of a scene in one texture, since a ray may meet any of them."""

import math

import moderngl

from renderer.bundled import SHADERS
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, aim

# Room for eight maps of 2048 a side; more are made smaller.
_ATLAS_WIDTH = 8200
_ATLAS_TEXELS = 36 << 20


def make_atlas(
    gpu: Gpu, textures: list[moderngl.Texture]
) -> tuple[moderngl.Texture, dict[moderngl.Texture, Rect]]:
    if not textures:
        return gpu.textures.white, {}
    limit = min(_ATLAS_WIDTH, gpu.ctx.info["GL_MAX_TEXTURE_SIZE"])
    side = max(max(texture.size) for texture in textures)
    while True:
        boxes = _shelved(textures, side, limit)
        width = max(box.x + box.width + 1 for box in boxes.values())
        height = max(box.y + box.height + 1 for box in boxes.values())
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
    boxes = {}
    x = y = next_row = 0
    for texture, (across, up) in sorted(sizes.items(), key=lambda item: -item[1][1]):
        if x + across + 2 > width:
            x, y = 0, next_row
        boxes[texture] = Rect(x + 1, y + 1, across, up)
        x += across + 2
        next_row = max(next_row, y + up + 2)
    return boxes
