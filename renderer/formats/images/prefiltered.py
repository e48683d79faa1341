"""An environment made ready for shading: its sun apart, and the rest blurred ever more widely."""

import functools
from collections.abc import Hashable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.environments import LEAST_HEIGHT, key_of, panorama_of, resized
from renderer.geometry.panorama import Panorama, convolved, halved, without_sun
from renderer.scene.environments import Environment

# GGX's alpha, which is roughness squared, for each level. At 1 the lobe is the cosine, so the last
# is the irradiance.
ALPHAS = (0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.0)
HEIGHTS = (512, 256, 128, 64, 64, 64, 64, 64, 64)  # as lib/environment_map.glsl has them


class Prefiltered:
    def __init__(self, panorama: Panorama) -> None:
        self.panorama = self.sharpest = panorama
        while len(self.sharpest) > HEIGHTS[0]:
            self.sharpest = halved(self.sharpest)
        self.sunless, self.sun = without_sun(self.sharpest)

    @cached_property
    def levels(self) -> list[Panorama]:
        """Without the sun."""
        return _levels(self.sunless)

    @cached_property
    def levels_with_sun(self) -> list[Panorama]:
        return _levels(self.sharpest) if self.sun else self.levels


def prefiltered(environment: Environment) -> Prefiltered:
    return _prefiltered(environment, key_of(environment))


def level_for_roughness(roughness: float) -> float:
    return float(np.interp(np.log(max(roughness**2, 1e-9)), np.log(ALPHAS), range(len(ALPHAS))))


def level_for_width(widths: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the level whose lobe is as wide as some other.

    A width is the mean distance between L and R.
    """
    angles = np.pi / 2 * np.linspace(0, 1, 400)[1:] ** 3
    areas, chords = np.gradient(angles) * np.sin(angles), 2 * np.sin(angles / 2)
    own = [np.average(chords, weights=areas * ggx_lobe(alpha, np.cos(angles))) for alpha in ALPHAS]
    return np.asarray(np.interp(np.log(np.maximum(widths, 1e-9)), np.log(own), range(len(ALPHAS))))


def ggx_lobe(alpha: float, cosines: NDArray[Any]) -> NDArray[Any]:
    """GGX's distribution times N.L, for an eye along the normal (Karis 2013)."""
    squared_n_dot_h = (1 + cosines) / 2
    weights: NDArray[Any] = np.maximum(cosines, 0) / np.square(squared_n_dot_h * (alpha**2 - 1) + 1)
    return weights


@functools.lru_cache(2)
def _prefiltered(environment: Environment, _: Hashable) -> Prefiltered:
    return Prefiltered(panorama_of(environment))


def _levels(panorama: Panorama) -> list[Panorama]:
    """The narrowest lobes are about a texel wide, so halving the picture does for them."""
    levels = []
    for alpha, height in zip(ALPHAS, HEIGHTS, strict=True):
        panorama = halved(panorama) if len(panorama) > height else panorama
        if height == LEAST_HEIGHT:
            levels.append(convolved(panorama, partial(ggx_lobe, alpha)))
        else:
            levels.append(resized(panorama, height))
    return levels
