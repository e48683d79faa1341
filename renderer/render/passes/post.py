"""Post-processing: the user's shaders run in turn, each on the picture that the last one wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import moderngl

from renderer.glsl.conventions import POST_NAMES
from renderer.glsl.pass_inputs import PICTURE
from renderer.glsl.screens import ScreenPass
from renderer.gpu import raw
from renderer.gpu.targets import Rect, RenderTargets, aim, clamped, clear, color_of
from renderer.render.cache import cached
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.passes.data import draw_data
from renderer.render.passes.resolve import Picture
from renderer.render.passes.screen import draw_timed, screen_draws
from renderer.render.resolved import ResolvedFrame
from renderer.render.tiles import tiles
from renderer.scene.color import encoded


def join_tiles(
    frame: ResolvedFrame, targets: RenderTargets, parts: Iterable[Picture], linear: bool
) -> Picture:
    """Return the parts of a picture as one texture, for the first shader of a chain."""
    whole = _picture(frame, targets, 0, linear)
    background = frame.scene.background if linear else encoded(frame.scene.background)
    remaining = 0
    for part in parts:
        if part.rect != part.tile:
            whole.clear(color=background, viewport=part.tile)
        with raw.srgb_encoding(frame.gpu.ctx, False):  # as they are stored
            frame.gpu.copy(part.target, part.rect._replace(x=0, y=0), whole, part.rect)
        remaining = part.remaining
    everything = Rect(0, 0, *frame.size)
    return Picture(everything, everything, whole, remaining)


def draw_post(
    frame: ResolvedFrame,
    targets: RenderTargets,
    picture: moderngl.Framebuffer,
    chain: Sequence[ScreenPass],
    linear: bool,
) -> moderngl.Framebuffer:
    """Return what the frame's chain, or the start of it, makes of the joined tiles.

    That is sRGB bytes, or `linear` floats.
    """
    traits = [frame.traits(each.shaders) for each in chain]
    for turn, (screen, own_traits) in enumerate(zip(chain, traits, strict=True), 1):
        wants_linear = linear if turn == len(chain) else traits[turn].linear
        reader = as_post_sees_it(frame, targets, picture)
        picture = _picture(frame, targets, turn, wants_linear)
        if own_traits.discards:
            clear(picture)
        aim(picture, (0, 0, *frame.size))
        # Shaders written for a window leave anything in alpha, so it counts only where the picture
        # can be seen through.
        is_last = turn == len(frame.screens.post)
        is_opaque = is_last and frame.scene.background[3] == 1 and not own_traits.translucent
        macros = (
            ("RENDERER_TO_LINEAR" if wants_linear else "RENDERER_TO_SRGB", True),
            ("RENDERER_OPAQUE", is_opaque),
        )
        inputs = ShaderInputs({PICTURE: reader.textures[PICTURE]}, macros)
        draw_timed(frame, f"post {turn}", screen_draws(reader, screen, inputs))
    return picture


def as_post_sees_it(
    frame: ResolvedFrame, targets: RenderTargets, picture: moderngl.Framebuffer
) -> ResolvedFrame:
    """Return a frame whose textures include the picture so far, and the surfaces in it."""
    surfaces = _draw_surfaces(targets, frame)
    return replace(frame, textures={**frame.textures, **surfaces, PICTURE: color_of(picture)})


def _picture(
    frame: ResolvedFrame, targets: RenderTargets, turn: int, linear: bool
) -> moderngl.Framebuffer:
    """Return a framebuffer for the whole picture: as it is shown, or as unclamped linear light."""
    format_ = "float" if linear else "bytes"
    target = targets.get(f"post {format_} {turn % 2}", format_, size=frame.size)
    clamped(color_of(target))
    return target


@cached
def _draw_surfaces(targets: RenderTargets, frame: ResolvedFrame) -> dict[str, moderngl.Texture]:
    """Return the depths, normals and positions that the chain reads."""
    chain = frame.screens.post
    read = {name for each in chain for name in frame.traits(each.shaders).earlier_passes}
    wholes = {
        name: targets.get(name, "one float" if "Depth" in name else "float", size=frame.size)
        for name in sorted(read & (POST_NAMES.keys() - {PICTURE}))
    }
    if not wholes:
        return {}
    for tile in tiles(frame):
        data = draw_data(frame, targets, tile, frame.calls, ["normal"])
        frame.gpu.ctx.enable_only(0)
        for name, whole in wholes.items():
            aim(whole, tile)
            frame.gpu.programs.run_screen(
                "surfaces",
                ((f"RENDERER_{name[2:].upper()}", True),),
                u_NormalDepth=color_of(data),
                u_Tile=tile[:2],
                u_Resolution=frame.size,
                u_ViewFromWorld=frame.view.view_from_world[:3, :3],
                u_ClipFromView=frame.view.clip_from_view,
            )
    return {name: clamped(color_of(whole), smooth=False) for name, whole in wholes.items()}
