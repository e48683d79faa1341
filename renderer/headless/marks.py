"""What a batch with a reference learns of each shader, beyond its picture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.glsl.diagnostics import Diagnostic
from renderer.headless.check import check_scene
from renderer.headless.offscreen import Offscreen
from renderer.render.diagnosis.bench import Bench
from renderer.render.diagnosis.examine import shaders_alone
from renderer.render.diagnosis.marking import Sample, sample
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


class Mark(NamedTuple):
    diagnostics: list[Diagnostic]
    summary: str
    sample: Sample | None  # None for a shader that draws no mesh

    @property
    def views(self) -> NDArray[np.uint8] | None:
        if self.sample is None:
            return None
        colors = self.sample.views
        rgba = np.dstack([colors, np.ones(colors.shape[:2])])
        return np.array(np.round(255 * rgba), np.uint8)


def mark(offscreen: Offscreen, scene: Scene) -> Mark:
    with offscreen.current() as gpu:
        checked = list(check_scene(gpu, scene))
        found = [it._replace(evidence={}) for each in checked for it in each.diagnostics]
        summary = checked[0].summary if checked else ""
        if not scene.objects:
            return Mark(found, summary, None)
        shaded = shaders_alone(scene)
        is_linear = not shaded.frag or gpu.programs.traits_of(Shaders.of(shaded)).linear
        return Mark(found, summary, sample(Bench(gpu, shaded), is_linear))
