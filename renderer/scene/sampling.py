"""A pixel gathers light over its area, a lens and a time.

These are the points at which it is sampled.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from renderer.scene.camera import Camera
from renderer.scene.scene import Scene
from renderer.scene.view import View, shifted

Moments = Callable[[float], Scene]  # the scene when the shutter has been open for some share


class CameraSample(NamedTuple):
    x: float = 0  # pixels from the centre
    y: float = 0
    lens_x: float = 0  # within the unit disc
    lens_y: float = 0
    moment: float = 0.5  # 0 when the shutter opens, 1 when it closes


def sample_count(scene: Scene, moving: bool = False) -> int:
    """Return the samples per pixel that a scene asks for, at least 1."""
    if scene.samples is None:
        return 64 if scene.camera.aperture or moving else 4
    return max(scene.samples, 1)


def is_path_traced(scene: Scene) -> bool:
    """The other views show what the rasteriser works with, and a bare wireframe is not lit."""
    is_lit = scene.view in ("shaded", "indirect") and scene.wireframe != "only" and not scene.watch
    return scene.indirect == "path" and is_lit


@functools.lru_cache(8)
def pattern(count: int) -> tuple[CameraSample, ...]:
    """Return `count` samples that cover each dimension evenly, even if only the first are used.

    They follow the Halton sequence, with each coordinate moved to the middle of its own 1 / count.
    """
    if count == 1:
        return (CameraSample(),)
    x, y, moment, area, turn = (
        (np.argsort(np.argsort(_halton(count, base))) + 0.5) / count for base in (2, 3, 5, 7, 11)
    )
    # The rotated grid that 4x multisampling uses, so that drivers with and without it agree.
    if count == 4:
        x, y = np.array([[3, 7, 1, 5], [1, 3, 5, 7]]) / 8
    lens = np.sqrt(area) * np.exp(2j * np.pi * turn)
    rows = np.transpose([x - 0.5, y - 0.5, lens.real, lens.imag, moment])
    return tuple(CameraSample(*row) for row in rows.tolist())


def sampled_view(view: View, camera: Camera, sample: CameraSample, size: tuple[int, int]) -> View:
    """Return the view from one point of the lens, through one point of each pixel."""
    if not (sample.x or sample.y or camera.aperture):
        return view
    clip_from_view = shifted(view.clip_from_view, -2 * sample.x / size[0], -2 * sample.y / size[1])
    if camera.aperture:
        # Shear space so that the plane in focus stays where it is while the lens point moves to the
        # axis.
        offset = np.array([sample.lens_x, sample.lens_y]) * camera.aperture / 2
        shear = np.eye(4)
        focus = camera.focus or math.dist(view.eye, view.target)
        shear[:2, 2] = -offset / focus
        shear[:2, 3] = -offset
        clip_from_view = clip_from_view @ shear
    return view._replace(clip_from_view=clip_from_view)


def _halton(count: int, base: int) -> list[float]:
    # Each index's digits, mirrored about the point. 13 digits hold the most samples allowed.
    return [
        sum(index // base**place % base / base ** (place + 1) for place in range(13))
        for index in range(1, count + 1)
    ]
