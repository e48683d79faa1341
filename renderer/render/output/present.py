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
    """One picture as sRGB bytes, kept so that the window can be redrawn without drawing the
    scene.
    """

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
        bottom = rect.y + part.y if part.y else 0
        top = rect.y + part.y + part.height if part.y + part.height < rect.height else size[1]
        self.target.clear(
            color=encoded(frame.scene.background), viewport=(0, bottom, size[0], top - bottom)
        )
        corners = part._replace(x=part.x + rect.x, y=part.y + rect.y).corners
        left, low, right, high = (
            round(at * size[k % 2] / frame.size[k % 2]) for k, at in enumerate(corners)
        )
        frame.gpu.copy(drawn.target, part, self.target, Rect(left, low, right - left, high - low))
        ctx.enable_direct(raw.FRAMEBUFFER_SRGB)
