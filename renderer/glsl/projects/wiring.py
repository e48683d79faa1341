"""Settling each of a stage's channels, from all that says anything about it."""

from collections.abc import Sequence
from pathlib import Path

from renderer.formats.shadertoy import CUBE
from renderer.glsl import meanings
from renderer.glsl.channels import Channel, Channels
from renderer.glsl.declarations import declarations, is_used
from renderer.glsl.projects.reads import channels_by_use
from renderer.glsl.projects.shadertoy import exported_channels, guessed_channels, tab_beside
from renderer.glsl.source import Line, Reader, text_of
from renderer.glsl.tokens import mentions
from renderer.scene.shaders import Shaders

_NAMES = [f"iChannel{number}" for number in range(10)]


def shadertoy_channels(
    lines: Sequence[Line], path: Path, stated: Channels, shaders: Shaders, reader: Reader
) -> Channels:
    """What the files state comes first, then the tabs beside this one, and last its use."""
    channels = exported_channels(path, reader) | stated
    used = mentions(text_of(lines))
    read = [name for name in _NAMES if name in used]
    open_ = [name for name in read if not channels.get(name, Channel()).source]
    if not open_:
        return channels
    by_use = channels_by_use(lines, open_)
    flat = [name for name in read if by_use.get(name, Channel()).type == "sampler2D"]
    # A scene that lists its own buffers has said which are read.
    guessed = {} if shaders.buffers else guessed_channels(path, flat, reader)
    if cube := tab_beside(path, CUBE, reader):
        cubes = [name for name in read if by_use.get(name, Channel()).type == "samplerCube"]
        guessed |= dict.fromkeys(cubes, Channel("shader", (cube,), how="guess"))
    for name in open_:
        own, use = channels.get(name, Channel()), by_use.get(name, Channel())
        if shaders.shading == "post":  # whose channel is the picture, however it is read
            use = use._replace(source="")
        channels[name] = guessed.get(name, use)._replace(
            type=use.type if own.type == "sampler2D" else own.type,
            sampling=own.sampling or use.sampling,
        )
    return channels


def last_frame_channels(lines: Sequence[Line], path: Path, shaders: Shaders) -> Channels:
    """Return the samplers, such as `backbuffer`, through which a shader reads what it drew last."""
    if shaders.shading not in ("canvas", "buffer"):
        return {}
    channels, bind = {}, dict(shaders.bind)
    for found in declarations(lines):
        if found.type == "sampler2D" and found.line.is_users and is_used(found, lines):
            name = bind.get(found.name) or found.line.input_of(found.name) or found.name
            meaning = meanings.named(name, found.type, prefer_vertex=False)
            if meaning and meaning.input == "last_frame" and name not in shaders.buffers:
                channels[found.name] = Channel("shader", (path,), in_bytes=True)
    return channels
