"""The environment as rays see it, and as shaders/path_tracing/sources.glsl samples it."""

import moderngl
import numpy as np

from renderer.formats.images.prefiltered import Prefiltered, level_for_roughness
from renderer.geometry.panorama import Panorama, solid_angles
from renderer.gpu.tables import upload_table
from renderer.render.cache import cached
from renderer.render.pass_inputs import ShaderInputs, Uniforms
from renderer.render.passes.environment import placement_uniforms
from renderer.render.path_tracing.sources import cdf_table
from renderer.render.resolved import Renderer, ResolvedFrame

_ROWS = 128  # of cells, at most


def sky_inputs(frame: ResolvedFrame, with_sun: bool) -> ShaderInputs:
    """Without the sun, that has to be one of the frame's lights."""
    scene, environment = frame.scene, frame.environment
    if not environment:
        return ShaderInputs({"u_SkyOnGround": 0}, (("RENDERER_SKY", 0),))
    blur = scene.skybox_blur if scene.skybox else 0
    uniforms = _upload(frame.renderer, environment, with_sun, blur) | placement_uniforms(frame)
    uniforms["u_SkyOnGround"] *= scene.environment_intensity
    return ShaderInputs(uniforms, (("RENDERER_SKY", 1),))


@cached(kept=2)  # for a window that compares radiosity with path tracing
def _upload(renderer: Renderer, environment: Prefiltered, with_sun: bool, blur: float) -> Uniforms:
    ctx = renderer.gpu.ctx
    panorama = _texture(ctx, environment.panorama if with_sun else environment.sunless)
    skybox = panorama
    if blur:
        skybox = _texture(ctx, environment.levels_with_sun[round(level_for_roughness(blur))])

    radiance = environment.sharpest if with_sun else environment.sunless
    brightness = radiance @ np.full(3, 1 / 3, np.float32)
    height = len(brightness)
    from_zenith = (np.arange(height) + 0.5) * np.pi / height
    upwards = np.maximum(np.cos(from_zenith), 0)
    weights = _cell_weights(brightness)
    rows, cells = cdf_table(weights.sum(axis=1)), cdf_table(weights)
    cells[:, :, 2] = rows[:, 1:2] * cells[:, :, 1]
    return {
        "u_Panorama": panorama,
        "u_Skybox": skybox,
        "u_SkyCells": upload_table(ctx, np.vstack([rows, cells.reshape(-1, 4)])),
        "u_SkyGrid": weights.shape[::-1],
        "u_SkyOnGround": float(brightness.sum(axis=1) @ (upwards * solid_angles(height))) / np.pi,
    }


def _cell_weights(brightness: Panorama) -> Panorama:
    # Filtering spreads a texel's light over its neighbours, so the chance of choosing them has to
    # spread too.
    left, right = np.roll(brightness, 1, axis=1), np.roll(brightness, -1, axis=1)
    padded = np.pad(brightness + (left + right) / 6, ((1, 1), (0, 0)), "edge")
    cells = padded[1:-1] + (padded[:-2] + padded[2:]) / 6
    while len(cells) > _ROWS:
        cells = cells[::2] + cells[1::2]
        cells = cells[:, ::2] + cells[:, 1::2]
    areas = solid_angles(len(cells))[:, None]
    mean = float((cells * areas).sum()) / (4 * np.pi) or 1
    # Scattered rays find the dim parts well enough, so these go to what is above the mean (Karlik
    # et al. 2019).
    return np.asarray(np.maximum(cells - 0.75 * mean, 0.05 * mean) * areas, np.float32)


def _texture(ctx: moderngl.Context, panorama: Panorama) -> moderngl.Texture:
    texture = ctx.texture(panorama.shape[1::-1], 3, np.ascontiguousarray(panorama), dtype="f4")
    texture.repeat_y = False
    return texture
