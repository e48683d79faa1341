"""The texture for a sampler of any type, from whatever a user or a channel has given it."""

import os
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, ShaderError
from renderer.formats.images import volumes
from renderer.formats.images.texture_files import with_pixels
from renderer.formats.images.volumes import Texels
from renderer.formats.media.movies import Movie, is_movie, open_movie
from renderer.formats.media.sound import Sound, read_sound, silence
from renderer.formats.sources import ARRAY_SUFFIXES, SOUND_SUFFIXES
from renderer.glsl.channels import Channel, Sampling
from renderer.glsl.parameters import as_texture
from renderer.gpu.cube_maps import cube_parameter
from renderer.gpu.live_textures import Sampled, Still, Stream, upload
from renderer.gpu.raw import Bindable
from renderer.gpu.textures import Textures
from renderer.scene.changes import contents_key, file_key
from renderer.scene.color import linear_from_srgb
from renderer.scene.keyboard import key_states
from renderer.scene.material import Texture, full_scale
from renderer.scene.pillow_images import is_pillow_image

_AXES = {"sampler1D": 1, "sampler2D": 2, "sampler3D": 3, "sampler2DArray": 3}
SETTABLE = (*_AXES, "samplerCube")


def set_texture(
    textures: Textures, name: str, type_: str, value: object, role: str, time: float
) -> Bindable:
    """Return a sampler parameter's texture. `role` is as for `Textures.get`."""
    if type_ == "samplerCube":
        return cube_parameter(textures, value, decode=role == "color")
    if isinstance(value, list | tuple) and type_ == "sampler1D":  # as a scene file has its numbers
        value = np.array(value)
    is_picture = isinstance(value, Texture | Mapping | np.ndarray | str | os.PathLike)
    if type_ not in _AXES or not (is_picture or is_pillow_image(value)):
        raise ShaderError(
            f"parameter {name} cannot be {value!r}: a {type_} "
            + ("takes a file or an array" if type_ in _AXES else "cannot be set")
        )
    if isinstance(value, np.ndarray) and type_ != "sampler2D":
        sampling = Sampling(wrap="repeat", mipmaps=True, srgb=role == "color")
        key = value.shape, value.dtype, contents_key(np.ascontiguousarray(value))
        return _of_texels(textures, key, type_, sampling, lambda: _texels(value, type_, name))
    texture = as_texture(value)
    sampling = Sampling(
        nearest=texture.filter == "nearest",
        wrap="clamp" if texture.clamp else texture.wrap[0],
        mipmaps=texture.mipmaps,
        srgb=role == "color",
    )
    if texture.pixels is None and texture.path and not _is_still(texture.path, type_):
        return _of_file(textures, texture.path, type_, sampling, time)
    if type_ == "sampler2D":
        return textures.parameter(texture, role)
    pixels = with_pixels(texture).pixels
    key = pixels.shape, pixels.dtype, contents_key(pixels)
    return _of_texels(textures, key, type_, sampling, lambda: _from_pictures(pixels[None], type_))


def channel_texture(textures: Textures, channel: Channel, type_: str, time: float) -> Bindable:
    """Return the texture of a channel that names files."""
    sampling, path = channel.sampling or Sampling(), channel.files[0]
    if type_ == "samplerCube":
        faces = list(channel.files) if len(channel.files) == 6 else path
        cube = cube_parameter(textures, faces, sampling.srgb, sampling.upside_down)
        return Sampled(cube, type_, sampling)
    return _of_file(textures, path, type_, sampling, time)


def sound_texture(
    textures: Textures, path: Path | None, input_: str, type_: str, time: float
) -> Still:
    """`input_` is "sound", for Shadertoy's two rows, or a method of Sound."""
    version = path, path and file_key(path)
    sound: Sound = textures.for_this_frame(version, lambda: read_sound(path) if path else silence())

    def texels_at(time: float) -> Texels:
        if input_ == "sound":  # in bytes, as Web Audio gives them
            rows = np.stack([255 * sound.levels(time), np.minimum(256 * sound.waveform(time), 255)])
            return _in_red(rows.astype(np.uint8))
        row = getattr(sound, input_)(time).astype(np.float32)
        return _in_red(row) if type_ == "sampler1D" else row[None, :, None]

    sampling = Sampling(wrap="repeat" if type_ == "sampler1D" else "clamp")
    stream = textures.for_this_frame(
        (version, input_, type_), lambda: Stream(textures.ctx, type_, sampling, texels_at)
    )
    return Still(stream, time if path else 0.0)


def keyboard_texture(textures: Textures, keys: tuple[str, ...], frame: int, rows: int) -> Still:
    def texels_at(states: bytes) -> NDArray[np.uint8]:
        return _in_red(np.frombuffer(states, np.uint8).reshape(rows, -1))

    sampling = Sampling(nearest=True)
    stream = textures.for_this_frame(
        ("keyboard", rows), lambda: Stream(textures.ctx, "sampler2D", sampling, texels_at)
    )
    return Still(stream, key_states(keys, frame)[:rows].tobytes())


def moves(path: Path) -> bool:
    """Say whether a file gives a sampler something that changes with the time."""
    return path.suffix.lower() in SOUND_SUFFIXES or is_movie(path)


def _is_still(path: Path, type_: str) -> bool:
    """Say whether a path is one picture."""
    is_array = path.suffix.lower() in ARRAY_SUFFIXES
    return not (is_array or moves(path) or (path.is_dir() and type_ != "sampler2D"))


def _of_file(
    textures: Textures, path: Path, type_: str, sampling: Sampling, time: float
) -> Bindable:
    if moves(path) and _AXES[type_] == 3:
        raise ShaderError(f"{path}: a {type_} cannot read a video or a sound")
    if path.suffix.lower() in SOUND_SUFFIXES or (moves(path) and type_ == "sampler1D"):
        input_ = "spectrum" if type_ == "sampler1D" else "sound"
        return sound_texture(textures, path, input_, type_, time)
    if is_movie(path):
        return _of_movie(textures, path, sampling, time)
    files = volumes.layer_files(path) if path.is_dir() else [path]

    def read() -> Texels:
        if path.suffix.lower() in ARRAY_SUFFIXES:
            return _texels(volumes.read_array(path), type_, str(path))
        pictures = volumes.read_layers(files)
        return _from_pictures(pictures[:, ::-1] if sampling.upside_down else pictures, type_)

    key = tuple((file, file_key(file)) for file in files)
    return _of_texels(textures, key, type_, sampling, read)


def _of_movie(textures: Textures, path: Path, sampling: Sampling, time: float) -> Still:
    def start() -> tuple[Movie, Stream]:
        movie = open_movie(path)
        order = 1 if sampling.upside_down else -1
        stream = Stream(textures.ctx, "sampler2D", sampling, lambda at: movie.frame(at)[::order])
        return movie, stream

    movie, stream = textures.for_this_frame((path, file_key(path), sampling), start)
    return Still(stream, movie.index_at(time))


def _of_texels(
    textures: Textures, key: Hashable, type_: str, sampling: Sampling, read: Callable[[], Texels]
) -> Bindable:
    def make() -> Bindable:
        texels = _decoded(read()) if sampling.srgb else read()
        if type_ != "sampler2D":
            return Sampled(upload(textures.ctx, type_, texels), type_, sampling)
        # As any other picture, whose mipmaps are the same on every driver.
        picture = Texture(
            pixels=texels[::-1],
            wrap=sampling.wrap,
            filter="nearest" if sampling.nearest else "linear",
            mipmaps=sampling.mipmaps,
        )
        return textures.get(picture, "data")

    return textures.for_this_frame((key, type_, sampling), make)


def _texels(array: Texels, type_: str, source: str) -> Texels:
    """A picture has its top row first. A volume's [z, y, x] is its texel at (x, y, z)."""
    try:
        texels = volumes.as_texels(array, _AXES[type_])
    except RendererError as error:
        raise ShaderError(f"{source}, for a {type_}: {error}") from None
    return np.flip(texels, -3) if type_ in ("sampler2D", "sampler2DArray") else texels


def _from_pictures(pictures: Texels, type_: str) -> Texels:
    """A sampler1D reads the top row."""
    if type_ == "sampler1D":
        return np.asarray(pictures[0, 0])
    return np.flip(pictures[0] if type_ == "sampler2D" else pictures, -3)


def _decoded(texels: Texels) -> Texels:
    if texels.dtype.kind == "f":  # which are linear already
        return texels
    linear = texels / np.float32(full_scale(texels))
    colors = slice(3 if texels.shape[-1] > 2 else 1)
    linear[..., colors] = linear_from_srgb(linear[..., colors])
    return np.asarray(linear, np.float32)


def _in_red(values: Texels) -> Texels:
    """One channel alone would be read as grey."""
    return np.stack([values, 0 * values, 0 * values], axis=-1)
