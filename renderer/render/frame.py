"""One frame, as the list of its passes, for the window and for headless use alike.

output/samples.py runs them for each sample, and resolves the samples into a picture.
"""

import moderngl

from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.passes.contact_shadow import draw_contact_shadow
from renderer.render.passes.environment import prepare_environment
from renderer.render.passes.glass import draw_behind_glass
from renderer.render.passes.ground import draw_ground
from renderer.render.passes.lights import upload_lights
from renderer.render.passes.occlusion import draw_occlusion
from renderer.render.passes.opaque import draw_opaque, draw_overlays, term_view
from renderer.render.passes.screen import draw_canvas
from renderer.render.passes.shadows import draw_shadow_maps
from renderer.render.passes.skybox import draw_skybox
from renderer.render.passes.translucency import draw_translucent
from renderer.render.passes.wireframe import draw_wireframe
from renderer.render.state import FrameState, ShaderInputs
from renderer.scene.sampling import Sample, sampled_view


def draw_lighting(frame: FrameState, targets: RenderTargets) -> ShaderInputs:
    """Run the passes that need the whole picture at once.

    Every tile and sample shares what they return.
    """
    environment = prepare_environment(frame)
    lights = upload_lights(frame)
    shadows = draw_shadow_maps(frame, targets) | draw_contact_shadow(frame, targets)
    occlusion = draw_occlusion(frame, targets)
    lighting = environment | lights | shadows | occlusion | frame.gathered
    return lighting | draw_behind_glass(frame, targets, lighting, draw_frame)


def draw_frame(
    frame: FrameState,
    targets: RenderTargets,
    lighting: ShaderInputs,
    target: moderngl.Framebuffer,
    tile: Rect,
    sample: Sample,
) -> None:
    """Run the passes that draw one sample of one tile into `target`."""
    view = sampled_view(frame.view, frame.scene.camera, sample, frame.size)
    place = ShaderInputs(
        {"renderer_Tile": (tile.x, tile.y), "renderer_Jitter": (sample.x, sample.y)}
    )
    shading = place | lighting | term_view(frame)

    frame.aim(target, tile)
    draw_skybox(frame, view)
    draw_canvas(frame, target, place)
    draw_ground(frame, view, lighting)
    draw_opaque(frame, view, shading)
    draw_overlays(frame, view, place)
    draw_wireframe(frame, view, place)
    draw_translucent(frame, view, shading, targets, target, tile)
