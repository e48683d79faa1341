"""The skybox pass: the environment, behind everything."""

import math

import numpy as np

from renderer.formats.images.prefiltered import level_for_roughness
from renderer.render.passes.environment import placement_uniforms
from renderer.render.resolved import ResolvedFrame
from renderer.scene.view import View


def draw_skybox(frame: ResolvedFrame, view: View) -> None:
    scene, environment = frame.scene, frame.environment
    if not (scene.skybox and environment):
        return
    # Parallel rays would all see one point of it, so an orthographic camera gets the sky of its
    # field of view.
    half_height = math.tan(math.radians(scene.camera.fov) / 2)
    view_from_ndc = np.diag([half_height * frame.size[0] / frame.size[1], half_height, -1])
    if view.perspective:
        view_from_ndc = np.linalg.inv(view.clip_from_view[[0, 1, 3], :3])
    textures = frame.gpu.environments
    if scene.skybox_blur:
        source = {"renderer_EnvironmentAtlas": textures.atlas(environment, with_sun=True)}
        level = level_for_roughness(scene.skybox_blur)
    else:
        source = {"u_Panorama": textures.panorama(environment)}
        # Texels a pixel.
        level = math.log2(2 * half_height / frame.size[1] * len(environment.panorama) / math.pi)
    frame.gpu.ctx.enable_only(0)
    frame.gpu.programs.run_screen(
        "skybox",
        (("RENDERER_BLURRED", bool(scene.skybox_blur)),),
        u_WorldFromNdc=view.world_from_view[:3, :3] @ view_from_ndc,
        u_Level=max(level, 0),
        **source,
        **placement_uniforms(frame),
    )
