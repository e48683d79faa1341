"""Running the experiments of `renderer check` after each save, when nothing else is due."""

import contextlib
import time
from collections.abc import Iterator

from renderer.errors import RendererError
from renderer.glsl.diagnostics import Diagnostic
from renderer.gpu.device import Gpu
from renderer.gpu.program_cache import ShaderVersion
from renderer.scene.scene import SHADINGS, Scene
from renderer.scene.shaders import Shaders

_REST_SECONDS = 0.5  # after a save, since another often follows


class Examiner:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._versions: list[ShaderVersion] = []
        self._work: Iterator[None] | None = None
        self._due_at = 0.0
        self.findings: list[Diagnostic] = []

    @property
    def is_due(self) -> bool:
        return self._work is not None and time.monotonic() >= self._due_at

    def follow(self, scene: Scene, versions: list[ShaderVersion]) -> None:
        """Start again if the shaders on show are not those that were examined."""
        own = [it for it in versions if it.shaders.files and it.shaders.shading in SHADINGS]
        if own != self._versions:
            self._versions, self.findings = own, []
            self._work = self._examine(scene.replace()) if own else None
            self._due_at = time.monotonic() + _REST_SECONDS

    def step(self) -> None:
        """Run one experiment."""
        work, self._work = self._work, None
        with contextlib.suppress(RendererError, StopIteration):  # drawing has reported any error
            self._gpu.start_frame()
            next(work or iter(()))
            self._work = work

    def _examine(self, scene: Scene) -> Iterator[None]:
        from renderer.render.diagnosis.examine import Examination, shaders_alone

        by_shaders = {Shaders.of(scene, obj): obj for obj in scene.objects}
        for obj in (obj for shaders, obj in by_shaders.items() if shaders.files):
            examination = Examination(self._gpu, shaders_alone(scene, obj))
            yield from examination.steps()
            self.findings += examination.diagnostics
