"""Following a NaN that a shader has read from a buffer back to the line that made it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.glsl.stages import FIRST_PASS, read_stage
from renderer.glsl.tokens import find, joined, split, tokenize
from renderer.gpu.targets import RenderTargets
from renderer.render.inspect.trace import NanOrigin, PixelDebugger, debugger_at
from renderer.render.passes.buffers import Buffers
from renderer.render.resolved import ResolvedFrame
from renderer.scene.watch import Site

_MOST_HOPS = 32
_MOST_REPLAYED = 10_000  # frames
_LOOKUPS = ("texture", "textureLod", "textureGrad", "texelFetch")


class _Texel(NamedTuple):
    buffer: str
    x: int
    y: int  # from the bottom


def nan_origin(
    frame: ResolvedFrame, targets: RenderTargets, x: int, y: int, pass_name: str | None
) -> NanOrigin | None:
    """Return where a pixel's first NaN was made, or else the furthest that it can be followed."""
    origin, debugger = None, debugger_at(frame, targets, x, y, pass_name)
    for _ in range(_MOST_HOPS):
        if not (debugger and (site := debugger.first_nan())):
            break
        origin = NanOrigin(site, debugger.name, debugger.pixel_in_picture, frame.clock.frame)
        if not (texel := _texel_read(debugger, site)):
            break
        if debugger.frame.textures[texel.buffer] is not frame.textures[texel.buffer]:
            if not (earlier := _first_frame_with_nan(frame, texel)):
                break
            frame, texel = earlier
        debugger = debugger_at(frame, targets, 0, 0, f"buffer {texel.buffer}", (texel.x, texel.y))
    return origin


def _texel_read(debugger: PixelDebugger, site: Site) -> _Texel | None:
    """Return the texel of a buffer from which a statement got its NaN, if it did."""
    frame, shaders = debugger.frame, debugger.shaders
    programs = frame.gpu.programs.version_of(shaders).programs.values()
    feeds = {slot.name: feed for program in programs for slot, feed in program.fed}
    buffers = {name: feed.of for name, feed in feeds.items() if feed.of in frame.last_textures}
    for function, sampler, lookup, place in _lookups(debugger, site) if buffers else ():
        try:
            results, places = debugger.turns_of(site, lookup), debugger.turns_of(site, place)
        except ShaderError:  # its variables are gone by the end of the line
            continue
        nan_places = [
            at for at, result in zip(places, results, strict=False) if np.isnan(result).any()
        ]
        if not nan_places or np.isnan(nan_places[0]).any():
            continue
        # A sampler that is a function's parameter may be any of them.
        for name in [buffers[sampler]] if sampler in buffers else buffers.values():
            texture = frame.textures[name]
            xy = nan_places[0][:2]
            at = xy + 0.5 if function == "texelFetch" else xy * texture.size
            if texel := _nearest_nan(name, texture, at):
                return texel
    return None


def _lookups(debugger: PixelDebugger, site: Site) -> Iterator[tuple[str, str, str, str]]:
    """Yield each one's function, its sampler, its whole text and that of its coordinates."""
    shaders = debugger.shaders
    if not shaders.frag:
        return
    reader = debugger.frame.gpu.programs.version_of(shaders).reader
    lines = read_stage("frag", shaders.frag, shaders, reader, FIRST_PASS).lines
    own = [line for line in lines if line.path == site.path and line.number in site.lines]
    tokens = tokenize(" ".join(line.code for line in own if not line.is_supplied))
    for at, token in enumerate(tokens):
        end = find(tokens, ")", at + 2) if token.text in _LOOKUPS else at
        if len(arguments := split(tokens[at + 2 : end], ",")) > 1:
            whole = joined(tokens[at : end + 1], " ")
            yield token.text, joined(arguments[0]), whole, joined(arguments[1], " ")


def _first_frame_with_nan(
    frame: ResolvedFrame, texel: _Texel
) -> tuple[ResolvedFrame, _Texel] | None:
    """Run the buffers again, up to the first frame in which one holds a NaN.

    Feedback keeps a NaN and spreads it, so the frames in between only pass it on.
    """
    buffers, near = Buffers(frame.gpu.ctx), np.array([texel.x, texel.y]) + 0.5
    for number in range(min(frame.clock.frame, _MOST_REPLAYED)):
        earlier = buffers.run(replace(frame, clock=frame.clock.at_frame(number)))
        if found := _nearest_nan(texel.buffer, earlier.textures[texel.buffer], near):
            return earlier, found
    return None


def _nearest_nan(name: str, texture: moderngl.Texture, at: NDArray[np.floating]) -> _Texel | None:
    if texture.dtype != "f4":
        return None
    texels = np.frombuffer(texture.read(), np.float32).reshape(texture.height, texture.width, 4)
    rows, columns, _ = np.nonzero(np.isnan(texels))
    if not len(rows):
        return None
    nearest = np.argmin(np.hypot(columns + 0.5 - at[0], rows + 0.5 - at[1]))
    return _Texel(name, int(columns[nearest]), int(rows[nearest]))
