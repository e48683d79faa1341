"""Every speed-up, at the places where the core asks for one."""

from collections.abc import Iterable
from typing import cast

from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect
from renderer.render.draw_list import DrawCall
from renderer.render.passes.translucency import DepthPeeling, peel_all
from renderer.render.speedups.crop import covered
from renderer.render.speedups.cull import Culler
from renderer.render.speedups.fragment_list import FragmentList
from renderer.render.speedups.layers import peel_or_sort
from renderer.render.speedups.merge import Merger
from renderer.render.state import FrameState, Pass, Shortcuts, Step


class Speedups(Shortcuts):
    def __init__(self, gpu: Gpu) -> None:
        self.merger, self.culler = Merger(), Culler(gpu)
        self.fragment_list = FragmentList(gpu)
        self._is_software = gpu.is_software

    def merge(self, frame: FrameState) -> list[DrawCall]:
        return self.merger.calls(frame)

    def crop(self, frame: FrameState, tile: Rect) -> Rect:
        return covered(frame, tile)

    def cull(self, frame: FrameState, calls: Iterable[DrawCall], pass_: Pass) -> Iterable[DrawCall]:
        return self.culler.visible(frame, calls, pass_)

    def instead_of(self, step: Step) -> Step:
        return cast(Step, self._peel) if step is peel_all else step

    def _peel(self, peeling: DepthPeeling) -> None:
        if not self.fragment_list.draw(peeling):
            # A count of fragments would include the sieve's.
            peel_or_sort(peeling, in_software=self._is_software or self.culler.sifts)
