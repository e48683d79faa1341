"""Getting pictures onto a window.

They are copied as bytes, so the window shows exactly what was drawn.
"""

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, RenderTargets, aim, color_of
from renderer.render.passes.resolve import Picture
from renderer.render.resolved import ResolvedFrame
from renderer.scene.color import encoded
from renderer.scene.kinds import Vec4


class Screen:
    """The window's own framebuffer."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self._target = gpu, gpu.ctx.screen

    def clear(self, size: tuple[int, int], srgb: tuple[float, float, float]) -> None:
        """Start a frame of the window.

        Whatever is drawn next, such as the panel, goes there unconverted.
        """
        self.gpu.ctx.enable_only(0)
        self.gpu.ctx.disable_direct(raw.FRAMEBUFFER_SRGB)
        aim(self._target, (0, 0, *size))
        self._target.clear(color=(*srgb, 1))

    def fill(self, part: Rect, color: Vec4) -> None:
        self._target.clear(color=encoded((*color[:3], 1)), viewport=part)

    def show(self, stored: "StoredPicture", part: Rect, x: int, y: int) -> None:
        """Copy part of a stored picture whose bottom left is at (x, y)."""
        self.gpu.copy(stored.target, part, self._target, part._replace(x=part.x + x, y=part.y + y))

    def keep(self, part: Rect, stored: "StoredPicture") -> None:
        """Copy part of the window to a stored picture."""
        stored.size = part.width, part.height
        self.gpu.copy(self._target, part, stored.target, part._replace(x=0, y=0))
        self._target.use()

    def show_difference(
        self, first: "StoredPicture", second: "StoredPicture", gain: float, place: Rect
    ) -> None:
        window = self._target.viewport
        aim(self._target, place)
        self.gpu.programs.run_screen(
            "difference",
            u_First=color_of(first.target),
            u_Second=color_of(second.target),
            u_Gain=gain,
        )
        aim(self._target, window)


class StoredPicture:
    """One picture as sRGB bytes, from which the window is redrawn without the scene."""

    def __init__(self, screen: Screen) -> None:
        self._targets = RenderTargets(screen.gpu.ctx)
        self.size = 1, 1

    @property
    def target(self) -> moderngl.Framebuffer:
        return self._targets.get("stored", "bytes", size=self.size)

    def read(self) -> NDArray[np.uint8]:
        """Return its rows of RGBA, from the bottom."""
        return np.frombuffer(self.target.read(components=4), np.uint8).reshape(*self.size[::-1], 4)

    def blank(self, frame: ResolvedFrame) -> None:
        """Hold just a frame's background."""
        self.size = frame.size
        frame.gpu.ctx.disable_direct(raw.FRAMEBUFFER_SRGB)
        self.target.clear(color=encoded(frame.scene.background))
        frame.gpu.ctx.enable_direct(raw.FRAMEBUFFER_SRGB)

    def take(
        self, frame: ResolvedFrame, drawn: Picture, size: tuple[int, int], band: Rect | None = None
    ) -> None:
        """Hold a picture, stretched to `size`, or replace one band of what was drawn."""
        ctx, rect = frame.gpu.ctx, drawn.rect
        self.size = size
        ctx.disable_direct(raw.FRAMEBUFFER_SRGB)
        part = band or rect._replace(x=0, y=0)
        # The first and last bands bring the background above and below what was drawn.
        is_first, is_last = part.y == 0, part.y + part.height >= rect.height
        bottom = 0 if is_first else rect.y + part.y
        top = size[1] if is_last else rect.y + part.y + part.height
        rows = 0, bottom, size[0], top - bottom
        self.target.clear(color=encoded(frame.scene.background), viewport=rows)
        in_frame = part._replace(x=part.x + rect.x, y=part.y + rect.y)
        frame.gpu.copy(drawn.target, part, self.target, _stretched(in_frame, frame.size, size))
        ctx.enable_direct(raw.FRAMEBUFFER_SRGB)


def _stretched(rect: Rect, old_size: tuple[int, int], new_size: tuple[int, int]) -> Rect:
    """Round the corners and not the size, so that neighbouring bands still meet."""
    left, bottom, right, top = rect.corners
    left, right = (round(x * new_size[0] / old_size[0]) for x in (left, right))
    bottom, top = (round(y * new_size[1] / old_size[1]) for y in (bottom, top))
    return Rect(left, bottom, right - left, top - bottom)
