"""The textures of channels, of buffers, and of the inputs that move: the keyboard and the sound."""

from typing import Any

import numpy as np

from renderer.formats.sources import pictures_among
from renderer.glsl.channels import Sampling
from renderer.glsl.conventions import POST_NAMES
from renderer.glsl.inputs import Feed
from renderer.gpu.cube_maps import upload_cube
from renderer.gpu.live_textures import CubeOfColumn, Sampled
from renderer.gpu.samplers import channel_texture, keyboard_texture, moves, sound_texture
from renderer.render.resolved import ResolvedFrame
from renderer.scene.scene import Scene

KEYBOARDS = {"keyboard": 3, "key_events": 4}  # and their rows
_SOUNDS = ("sound", "waveform", "spectrum", "smoothed_spectrum", "integrated_spectrum")
SOURCES = {"file", "earlier_pass", "black", "last_frame", *KEYBOARDS, *_SOUNDS}


def source_texture(frame: ResolvedFrame, feed: Feed, type_: str) -> Any:
    textures, scene, clock = frame.gpu.textures, frame.scene, frame.clock
    if feed.input == "file" and feed.channel:
        return channel_texture(textures, feed.channel, type_, clock.time)
    if feed.input in KEYBOARDS:
        return keyboard_texture(textures, scene.keys, clock.frame, KEYBOARDS[feed.input])
    if feed.input in _SOUNDS:
        return sound_texture(textures, scene.sound, feed.input, type_, clock.time)
    if (drawn := frame.textures.get(feed.of)) is None:
        return textures.plain((0, 0, 0)) if type_ == "sampler2D" else textures.stand_in(type_)
    if feed.of in POST_NAMES:
        return drawn
    sampling = (feed.channel and feed.channel.sampling) or Sampling()
    if type_ == "samplerCube":
        faces = np.zeros((6, drawn.width, drawn.width, 4), np.float32)
        cube = textures.for_this_frame(("cube of", drawn), lambda: upload_cube(drawn.ctx, faces))
        return CubeOfColumn(drawn, cube, sampling)
    return Sampled(drawn, type_, sampling)


def plays_media(scene: Scene) -> bool:
    """Say whether any sampler is set to a video, an animated picture or a sound."""
    owners = scene, *scene.objects, *scene.buffers
    values = [value for owner in owners for value in owner.parameters.values()]
    return any(map(moves, pictures_among(values)))


def is_moving(feed: Feed) -> bool:
    if feed.input == "file" and feed.channel:
        return moves(feed.channel.files[0])
    return feed.input in KEYBOARDS or feed.input in _SOUNDS
