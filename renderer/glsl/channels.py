"""A channel: a sampler whose source is named by the shader's own files, not by the scene."""

from pathlib import Path
from typing import NamedTuple


class Sampling(NamedTuple):
    """How a texture is read."""

    nearest: bool = False
    wrap: str = "clamp"  # or "repeat" or "mirror"
    mipmaps: bool = False
    upside_down: bool = False  # the file's first row is at v = 0
    srgb: bool = False  # it is decoded to linear light


class Channel(NamedTuple):
    # "file" for a picture, a volume, a video or a sound; "shader" for what another shader draws;
    # an input such as "keyboard"; or "" if only its type or its sampling is known.
    source: str = ""
    files: tuple[Path, ...] = ()  # one, or a cube's six faces
    type: str = "sampler2D"
    sampling: Sampling | None = None  # None leaves it to the source
    how: str = "name"  # as a Feed's
    in_bytes: bool = False  # the other shader draws into 8 bits a channel
    warning: str = ""  # for when it is read, and has not been set


Channels = dict[str, Channel]


def buffer_name(shader: Path) -> str:
    """Return the name of the buffer that holds what a channel's shader draws."""
    return shader.stem
