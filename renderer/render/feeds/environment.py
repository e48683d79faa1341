"""The scene's environment, in the forms that other programs' shaders take it.

With none, they get the studio.
"""

import functools
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.cube_maps import sample_panorama
from renderer.formats.images.prefiltered import Prefiltered, prefiltered
from renderer.geometry.panorama import directions, harmonics
from renderer.glsl.inputs import Feed
from renderer.gpu.environments import environment_cube, upload_panorama
from renderer.gpu.programs import Program
from renderer.gpu.targets import clamped
from renderer.render.resolved import ResolvedFrame
from renderer.scene.environments import world_from_environment
from renderer.scene.placement import Array

TEXTURES = ("environment", "irradiance", "prefiltered", "panorama", "brdf_table")
_LIGHT = {"irradiance", "harmonics"}
_TABLE_SIDE, _TABLE_SAMPLES = 32, 256


def seen_by(program: Program, frame: ResolvedFrame) -> ResolvedFrame:
    """A shader that reads the irradiance finds the sun in it, so must not get it as a light too."""
    if frame.sun and any(feed.input in _LIGHT for _, feed in program.fed):
        return replace(frame, sun=None)
    return frame


def environment_texture(frame: ResolvedFrame, feed: Feed) -> Any:
    gpu, environment, gain = frame.gpu, _environment(frame), frame.scene.environment_intensity
    kind = "as shown" if "as shown" in feed.notes else feed.input.replace("environment", "radiance")

    def make() -> Any:
        if kind == "brdf_table":
            return clamped(gpu.ctx.texture((_TABLE_SIDE,) * 2, 2, _brdf_table(), dtype="f4"))
        if kind == "panorama":  # with its top row last, as textures have it
            return upload_panorama(gpu.ctx, _turned(frame, environment.sharpest)[::-1])
        return environment_cube(gpu.ctx, environment, kind, _map_from_world(frame), gain)

    return gpu.textures.for_this_frame(
        (environment, kind, frame.scene.environment_rotate, gain), make
    )


def environment_harmonics(frame: ResolvedFrame) -> NDArray[Any]:
    return harmonics(_turned(frame, _environment(frame).levels_with_sun[3]))


def _environment(frame: ResolvedFrame) -> Prefiltered:
    return frame.environment or prefiltered("studio")


def _map_from_world(frame: ResolvedFrame) -> Array:
    return world_from_environment(frame.scene.environment_rotate).T


def _turned(frame: ResolvedFrame, panorama: NDArray[np.float32]) -> NDArray[np.float32]:
    turned = sample_panorama(panorama, directions(len(panorama)) @ _map_from_world(frame).T)
    return np.asarray(turned * frame.scene.environment_intensity, np.float32)


@functools.cache
def _brdf_table() -> NDArray[np.float32]:
    """Return the scale and the bias of F0 under an even sky, by N.V across and roughness up (Karis
    2013).
    """
    steps, number = (np.arange(_TABLE_SIDE) + 0.5) / _TABLE_SIDE, np.arange(_TABLE_SAMPLES) + 0.5
    n_dot_v, alpha, share = steps[:, None], steps[:, None, None] ** 2, number / _TABLE_SAMPLES
    n_dot_h = np.sqrt((1 - share) / (1 + (alpha**2 - 1) * share))
    v_dot_h = (
        np.sqrt((1 - n_dot_v**2) * (1 - n_dot_h**2)) * np.cos(2.39996 * number) + n_dot_v * n_dot_h
    )
    n_dot_l, k = np.maximum(2 * v_dot_h * n_dot_h - n_dot_v, 0), alpha / 2
    weights = (
        n_dot_l
        / (n_dot_l * (1 - k) + k)
        / (n_dot_v * (1 - k) + k)
        * np.maximum(v_dot_h, 0)
        / n_dot_h
    )
    fresnel = (1 - np.clip(v_dot_h, 0, 1)) ** 5
    return np.dstack(
        [(weights * (1 - fresnel)).mean(axis=2), (weights * fresnel).mean(axis=2)]
    ).astype(np.float32)
