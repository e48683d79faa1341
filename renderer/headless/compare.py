"""Variants of one scene, with one camera, on a labelled sheet."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from renderer.formats.inputs import Source, as_scene
from renderer.headless.declared import check_declared, with_declared_parameters
from renderer.headless.frame import Frame
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.headless.variants import Names, Variant, variants_named
from renderer.scene.scene import SHADINGS


def compare(scene: Source, variants: Names = "shadings", *, offscreen: Offscreen | None = None) -> Frame:
    """Draw a scene once for each variant: a shading, a lighting model or a shader file, or several joined by `+`.

    "shadings", "lightings" and "all" stand for the built-in ones. The scene's size is that of each picture.
    """
    base, chosen = as_scene(scene), variants_named(variants)
    if "size" not in vars(base):
        base = base.replace(size=(640, 360) if base.camera.eye else (480, 480))
    scenes = [variant.of(base) for variant in chosen]
    check_declared(base, scenes)
    with given_or_new(offscreen) as renderer:
        frames = [renderer.render(with_declared_parameters(each)) for each in scenes]
    sources = [source for frame in frames for source in frame.sources]
    sheet = Frame(sources, image=sheet_of([frame.image for frame in frames], chosen))
    sheet.driver, sheet.problems = frames[0].driver, frames[0].problems
    return sheet


def sheet_of(images: Sequence[NDArray[np.uint8]], variants: Sequence[Variant]) -> NDArray[np.uint8]:
    from renderer.formats.images.sheet import labelled_sheet

    count, shadings = len(variants), [variant.settings.get("shading") for variant in variants]
    by_shading = shadings == [*SHADINGS] * (count // len(SHADINGS))
    columns = len(SHADINGS) if by_shading else count if count < 4 else math.ceil(math.sqrt(count))
    return labelled_sheet(images, [variant.label for variant in variants], columns)
