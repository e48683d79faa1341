"""Post-processing: the user's shaders run in turn over the finished picture, each on what the last
one wrote.
"""

import copy
from collections.abc import Sequence

import moderngl

from renderer.glsl.conventions import POST_NAMES
from renderer.glsl.pass_inputs import PICTURE
from renderer.glsl.screens import ScreenPass
from renderer.gpu.targets import Rect, RenderTargets, aim, clamped, color_of
from renderer.render.passes.data import draw_data
from renderer.render.passes.screen import draw_screen, traits_in
from renderer.render.state import FrameState, ShaderInputs


def picture_for(
    frame: FrameState, targets: RenderTargets, turn: int, linear: bool
) -> moderngl.Framebuffer:
    """Return a framebuffer for the whole picture: as it is shown, or as unclamped linear light."""
    format_ = "float" if linear else "bytes"
    target = targets.get(f"post {format_} {turn % 2}", format_, size=frame.size)
    clamped(color_of(target))
    return target


def draw_post(
    frame: FrameState,
    targets: RenderTargets,
    picture: moderngl.Framebuffer,
    chain: list[ScreenPass],
    linear: bool,
    ends: bool = True,
) -> moderngl.Framebuffer:
    """Return what a chain makes of `picture_for` its first shader, as sRGB bytes or as `linear`
    floats.

    Unless it `ends`, some other shader is still to read that.
    """
    traits = [traits_in(frame)(each.shaders) for each in chain]
    for turn, (each, own) in enumerate(zip(chain, traits, strict=True), 1):
        is_last = turn == len(chain)
        wants_linear = linear if is_last else traits[turn].linear
        reader = reading(frame, picture)
        picture = picture_for(frame, targets, turn, wants_linear)
        if own.discards:
            picture.clear()
        aim(picture, (0, 0, *frame.size))
        # Shaders written for a window leave anything in alpha, so it counts only where the picture
        # can be seen through.
        opaque = is_last and ends and frame.scene.background[3] == 1 and not own.translucent
        macros = (
            ("RENDERER_TO_LINEAR" if wants_linear else "RENDERER_TO_SRGB", True),
            ("RENDERER_OPAQUE", opaque),
        )
        draw_screen(reader, each, ShaderInputs({PICTURE: reader.textures[PICTURE]}, macros))
    return picture


def reading(frame: FrameState, picture: moderngl.Framebuffer) -> FrameState:
    twin = copy.copy(frame)
    twin.textures = {**frame.textures, PICTURE: color_of(picture)}
    return twin


def with_surfaces(
    frame: FrameState, targets: RenderTargets, tiles: Sequence[Rect], chain: list[ScreenPass]
) -> FrameState:
    """Return a frame with the depths, normals and positions that a chain reads.

    Each is drawn once a frame.
    """
    wanted = {name for each in chain for name in traits_in(frame)(each.shaders).earlier_passes}
    names, view = sorted(wanted & POST_NAMES.keys() - {PICTURE}), frame.view
    whole = {
        name: targets.get(name, "one float" if "Depth" in name else "float", size=frame.size)
        for name in names
    }
    stale = [name for name in names if targets.contents.get(name) is not frame.identity]
    for tile in tiles if stale else ():
        data = draw_data(frame, targets, tile, frame.calls, ["normal"])
        frame.gpu.ctx.enable_only(0)
        for name in stale:
            aim(whole[name], tile)
            frame.gpu.programs.run_screen(
                "surfaces",
                ((f"RENDERER_{name[2:].upper()}", True),),
                u_NormalDepth=color_of(data),
                u_Tile=tile[:2],
                u_Resolution=frame.size,
                u_ViewFromWorld=view.view_from_world[:3, :3],
                u_ClipFromView=view.clip_from_view,
            )
    targets.contents |= dict.fromkeys(stale, frame.identity)
    twin = copy.copy(frame)
    twin.textures = {
        **frame.textures,
        **{name: clamped(color_of(own), smooth=False) for name, own in whole.items()},
    }
    return twin
