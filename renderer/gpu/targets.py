"""The framebuffers that one picture is drawn through, kept from frame to frame."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import DTypeLike, NDArray

from renderer.gpu import health
from renderer.gpu.raw import SRGB8_ALPHA8
from renderer.scene.kinds import Vec4

# name: (channels, moderngl's type, OpenGL's format)
_FORMATS = {
    "srgb": (4, "f1", SRGB8_ALPHA8),
    "bytes": (4, "f1", None),
    "half": (4, "f2", None),
    "float": (4, "f4", None),
    "one byte": (1, "f1", None),
    "one float": (1, "f4", None),
    "two floats": (2, "f4", None),
    "two words": (2, "u4", None),
    "four words": (4, "u4", None),
}

# Blend functions, for premultiplied colour.
OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
ADD = moderngl.ONE, moderngl.ONE


class Rect(NamedTuple):
    """Pixels of a picture, counted from its bottom left."""

    x: int
    y: int
    width: int
    height: int

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.width, self.y + self.height


class RenderTargets:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._targets: dict[str, tuple[Hashable, moderngl.Framebuffer]] = {}
        self.size = 0, 0
        self._nested: dict[str, RenderTargets] = {}
        # Confines drawing, so that a slow picture can be paused.
        self.band: tuple[int, int, int, int] | None = None

    def fit(self, width: int, height: int) -> None:
        """Make room for a picture. The size changes seldom, since making framebuffers is slow."""
        if width > self.size[0] or height > self.size[1]:
            width, height = max(width, self.size[0]), max(height, self.size[1])
        elif 3 * (width + 32) * (height + 32) > self.size[0] * self.size[1]:
            return
        self.size = -(-width // 32) * 32, -(-height // 32) * 32

    def get(
        self,
        name: str,
        *formats: str,
        depth: bool = False,
        samples: int = 0,
        size: tuple[int, int] | None = None,
    ) -> moderngl.Framebuffer:
        """Return a framebuffer with a texture of each format.

        It keeps its contents while it is asked for alike.
        """
        scissor = None if size else self.band
        size = size or self.size
        key = formats, depth, samples, size
        if name not in self._targets or self._targets[name][0] != key:
            if self._targets.pop(name, None):
                self._ctx.gc()
            self._targets[name] = key, self._framebuffer(formats, depth, samples, size)
        self._targets[name][1].scissor = scissor  # type: ignore[assignment]
        return self._targets[name][1]

    def nested(self, name: str) -> "RenderTargets":
        """Return the targets of a picture that is drawn on the way to this one."""
        if name not in self._nested:
            self._nested[name] = RenderTargets(self._ctx)
        return self._nested[name]

    def _framebuffer(
        self, formats: tuple[str, ...], depth: bool, samples: int, size: tuple[int, int]
    ) -> moderngl.Framebuffer:
        is_old = self._ctx.version_code < 410
        if not formats and is_old and "GL_ARB_ES2_compatibility" not in self._ctx.extensions:
            # There, depth alone is incomplete, since moderngl leaves the read buffer set.
            formats = ("one byte",)
        colors = [
            self._ctx.texture(
                size, channels, samples=samples, dtype=dtype, internal_format=internal
            )
            for channels, dtype, internal in map(_FORMATS.__getitem__, formats)
        ]
        depths = self._ctx.depth_texture(size, samples=samples) if depth else None
        if depths and not samples:
            depths.compare_func = ""  # read as depths, not as a shadow map
        health.check(self._ctx)
        try:
            return self._ctx.framebuffer(colors, depths)
        except moderngl.Error as error:
            # A texture has no storage, of which Mesa says nothing.
            if "INCOMPLETE_ATTACHMENT" in str(error):
                health.fail(self._ctx, health.OUT_OF_MEMORY)
            raise


def color_of(target: moderngl.Framebuffer, index: int = 0) -> Any:
    return target.color_attachments[index]


def holds_floats(target: moderngl.Framebuffer | None) -> bool:
    """Say whether a framebuffer's first texture has 32 bits a channel."""
    return bool(target and target.color_attachments and color_of(target).dtype == "f4")


def clamped(texture: moderngl.Texture, smooth: bool = True) -> moderngl.Texture:
    """Make a framebuffer's texture fit for a user's shader to read."""
    texture.repeat_x = texture.repeat_y = False
    texture.filter = (moderngl.LINEAR if smooth else moderngl.NEAREST,) * 2
    return texture


def read(
    target: moderngl.Framebuffer,
    box: Rect,
    index: int = 0,
    channels: int = 4,
    dtype: DTypeLike = np.float32,
) -> NDArray[Any]:
    """Return part of one of a framebuffer's textures as height x width x channels, bottom row
    first.
    """
    values = np.empty((box.height, box.width, channels), dtype)
    read_into(values.reshape(-1), target, box, index, channels)
    return values


def read_into(
    values: NDArray[Any], target: moderngl.Framebuffer, box: Rect, index: int = 0, channels: int = 4
) -> None:
    """Fill a flat array, to its very end."""
    # A driver that has lost the context may write nothing and say nothing, so see that a mark is
    # overwritten.
    end = values.view(np.uint8)[-4:]
    for mark in (0x5A, 0xA5):  # a pixel can equal one of them, and never both
        end[:] = mark
        target.read_into(values, box, channels, index, dtype=f"f{values.itemsize}")
        health.check(target.ctx)
        if not values.size or (end != mark).any():
            return
    health.fail(target.ctx, health.LOST)


def aim(target: moderngl.Framebuffer, viewport: tuple[int, int, int, int]) -> None:
    """Draw into `target` from now on."""
    target.viewport = viewport
    target.use()


def clear(target: moderngl.Framebuffer, color: Vec4 | None = None) -> None:
    """Clear all of a target, or its band. Left to itself, moderngl obeys the last one's band."""
    target.use()
    target.clear(color=color)
