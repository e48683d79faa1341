"""Variants of one scene, with one camera, on a labelled sheet."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.formats.inputs import Source
from renderer.headless.declared import check_declared, with_declared_parameters
from renderer.headless.dependencies import dependencies
from renderer.headless.frame import Frame
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.headless.opening import as_scene
from renderer.headless.variants import OWN, Names, Variant, variants_named, variants_of
from renderer.scene.scene import SHADINGS, Scene


def compare(
    scene: Source,
    variants: Names = "shadings",
    *,
    offscreen: Offscreen | None = None,
    on_failure: Callable[[str], object] | None = None,
) -> Frame:
    """Draw variants of a scene with one camera, and return them on one labelled sheet.

    Args:
        scene: What to draw. Its size is that of each picture on the sheet.
        variants: Each is a shading, a lighting model, a kind of indirect light or a shader file, or
            several joined by `+`. "shadings", "lightings" and "all" stand for the built-in ones,
            and "variants" for the scene's own.
        offscreen: A context to use in place of a new one.
        on_failure: If given, a shader's error is passed to it and shown in its tile, and is not
            raised.
    """
    base = as_scene(scene)
    chosen = variants_of(base) if variants == OWN else variants_named(variants)
    if "size" not in vars(base):
        base = base.replace(size=(640, 360) if base.camera.eye else (480, 480))
    scenes = [variant.of(base) for variant in chosen]
    check_declared(base, [each for each in scenes if not on_failure or _can_be_read(each)])
    frames: list[Frame] = []
    tiles: list[NDArray[np.uint8] | str] = []
    with given_or_new(offscreen) as context:
        for each in scenes:
            try:
                frames.append(context.render(with_declared_parameters(each)))
                tiles.append(frames[-1].image)
            except ShaderError as error:
                if not on_failure:
                    raise
                tiles.append(str(error))
                on_failure(str(error))
        driver = context.driver
    sheet = Frame(
        [source for each in scenes for source in dependencies(each)],
        image=sheet_of(tiles, chosen, base),
    )
    sheet.driver = driver
    sheet.problems = frames[0].problems if frames else []
    return sheet


def _can_be_read(scene: Scene) -> bool:
    try:
        with_declared_parameters(scene)
    except ShaderError:
        return False
    return True


def sheet_of(
    images: Sequence[NDArray[np.uint8] | str], variants: Sequence[Variant], scene: Scene
) -> NDArray[np.uint8]:
    from renderer.formats.images.sheet import labelled_sheet

    labels = [variant.label_in(scene) for variant in variants]
    return labelled_sheet(images, labels, _columns(variants))


def _columns(variants: Sequence[Variant]) -> int:
    count = len(variants)
    shadings = [variant.settings.get("shading") for variant in variants]
    if shadings == [*SHADINGS] * (count // len(SHADINGS)):
        return len(SHADINGS)
    return count if count < 4 else math.ceil(math.sqrt(count))
