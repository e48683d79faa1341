"""A picture that a shader of the user's draws for other shaders to read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from renderer.errors import SettingError
from renderer.scene import kinds
from renderer.scene.fields import Field, FileLike, SizeLike
from renderer.scene.settings import setting
from renderer.scene.shader_values import ShaderValues

MAX_BUFFERS = 16


class SizeOrShare(NamedTuple):
    def parse(self, value: object) -> tuple[int, int] | float:
        found = kinds.numbers(value)
        if len(found) == 1 and not 0 < found[0] <= 4:
            raise ValueError(
                "expected [WIDTH, HEIGHT], or a share of the picture's size of at most 4"
            )
        return found[0] if len(found) == 1 else kinds.Size().parse(value)


class Buffer(ShaderValues):
    """A picture that a fragment shader of yours draws for other shaders to read.

    It holds four floats a pixel, which start at zero. It is drawn once in each frame, before the
    scene. It needs a `name` and a `frag`.
    """

    name: str = setting(
        kinds.Text(), "a sampler of this name, or bound to it, reads the buffer", default=None
    )
    frag: Field[Path, FileLike] = setting(
        kinds.File(), "the fragment shader that draws it", default=None
    )
    size: Field[tuple[int, int] | float, SizeLike | float] = setting(
        SizeOrShare(), "in pixels, or a share of the picture's", default=1.0
    )

    def __init__(self, **values: Any) -> None:
        empty: dict[str, Any] = {"parameters": {}, "defines": {}, "bind": {}}
        super().__init__(**empty | values)
        if not (self.name and self.frag):
            raise SettingError("a buffer needs a name and a frag")


class BufferList(NamedTuple):
    def parse(self, value: object) -> list[Buffer]:
        items = [value] if isinstance(value, Mapping | Buffer) else value
        if not isinstance(items, list | tuple) or len(items) > MAX_BUFFERS:
            raise ValueError(f"expected a list of at most {MAX_BUFFERS} buffers")
        buffers: list[Buffer] = [kinds.InstanceOf(Buffer).parse(item) for item in items]
        if len({buffer.name for buffer in buffers}) < len(buffers):
            raise ValueError("expected a different name for each")
        return buffers
