"""Every speed-up, at the places where the core asks for one."""

from collections.abc import Iterable, Sequence

from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect
from renderer.render.draw_list import DrawCall, DrawList
from renderer.render.pass_inputs import Pass
from renderer.render.passes.translucency import DepthPeeling
from renderer.render.resolved import ResolvedFrame, Shortcuts, SmoothOpaque
from renderer.render.speedups.crop import covered
from renderer.render.speedups.cull import Culler
from renderer.render.speedups.fragment_list import FragmentList
from renderer.render.speedups.layers import peel_or_sort
from renderer.render.speedups.merge import Merger
from renderer.render.speedups.visibility import VisibilityBuffer


class Speedups(Shortcuts):
    def __init__(self, gpu: Gpu) -> None:
        self.merger, self.culler = Merger(gpu), Culler(gpu)
        self.fragment_list = FragmentList(gpu)
        self.visibility = VisibilityBuffer(gpu, self.culler)
        self._is_software = gpu.is_software

    def merge(self, draw_list: DrawList) -> Sequence[DrawCall]:
        return self.merger.calls(draw_list)

    def crop(self, frame: ResolvedFrame, tile: Rect) -> Rect:
        return covered(frame, tile)

    def cull(
        self, frame: ResolvedFrame, calls: Iterable[DrawCall], pass_: Pass
    ) -> Iterable[DrawCall]:
        return self.culler.visible(frame, calls, pass_)

    def smooth_opaque(self, frame: ResolvedFrame) -> SmoothOpaque | None:
        return self.visibility.draw if self.visibility.suits(frame) else None

    def peel(self, peeling: DepthPeeling) -> None:
        if not self.fragment_list.draw(peeling):
            # A count of fragments would include the sieve's.
            peel_or_sort(peeling, in_software=self._is_software or self.culler.sifts)
