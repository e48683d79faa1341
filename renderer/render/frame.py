"""One frame, from its first pass to its last. This is the only place that orders them.

    buffers > environment > shadows > (rasterise | radiosity | path) > resolve > post

The window and headless rendering both start here. A pass that the scene does not ask for is
neither run nor compiled. To follow a triangle, read down to `draw_opaque`, which hands it to
draw_meshes.py.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import moderngl

from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.cache import cached
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.passes.buffers import Buffers
from renderer.render.passes.contact_shadow import draw_contact_shadow
from renderer.render.passes.environment import prepare_environment
from renderer.render.passes.glass import draw_behind_glass
from renderer.render.passes.ground import draw_ground
from renderer.render.passes.instances import instance_bounds
from renderer.render.passes.occlusion import draw_occlusion
from renderer.render.passes.opaque import draw_opaque, draw_overlays, term_view
from renderer.render.passes.post import draw_post, join_tiles
from renderer.render.passes.resolve import Picture, resolve_samples
from renderer.render.passes.room import measure_room
from renderer.render.passes.samples import Samples, plan_samples
from renderer.render.passes.screen import draw_canvas
from renderer.render.passes.shadows import draw_shadow_maps
from renderer.render.passes.skybox import draw_skybox
from renderer.render.passes.translucency import draw_translucent
from renderer.render.passes.wireframe import draw_wireframe
from renderer.render.resolved import Renderer, ResolvedFrame, SmoothOpaque, resolve
from renderer.scene.sampling import CameraSample, Moments, is_path_traced, sampled_view
from renderer.scene.scene import Scene


class Request(NamedTuple):
    """How a picture is wanted."""

    linear: bool = False  # as floats, and not as sRGB bytes
    moments: Moments | None = None  # for motion blur
    # Of samples that are drawn one by one, these alone. A later request goes on from there.
    steps: slice = slice(None)


class LitFrame(NamedTuple):
    """A frame, with what the passes before its samples have left for their shaders."""

    frame: ResolvedFrame
    inputs: ShaderInputs


def start_frame(
    renderer: Renderer, scene: Scene, size: tuple[int, int], buffers: Buffers
) -> ResolvedFrame:
    """Resolve a scene, and run the user's buffers, which any later shader may read."""
    frame = resolve(renderer, scene, size)
    if measured := instance_bounds(frame):
        frame = resolve(renderer, scene, size, measured=measured)
    if room := measure_room(frame):
        frame = resolve(renderer, scene, size, measured=measured, room=room)
    return buffers.run(frame)


def draw_frame(
    frame: ResolvedFrame, targets: RenderTargets, tiles: Sequence[Rect], request: Request
) -> Iterator[Picture]:
    """Yield the finished picture, a part at a time. Use each before taking the next."""
    if not (chain := frame.screens.post):
        yield from (draw_tile(frame, targets, tile, request) for tile in tiles)
        return
    # Post-processing needs the whole picture at once.
    for_post = request._replace(linear=frame.traits(chain[0].shaders).linear)
    parts = (draw_tile(frame, targets, tile, for_post) for tile in tiles)
    whole = join_tiles(frame, targets, parts, for_post.linear)
    yield whole._replace(target=draw_post(frame, targets, whole.target, chain, request.linear))


def draw_tile(
    frame: ResolvedFrame, targets: RenderTargets, tile: Rect, request: Request
) -> Picture:
    """Draw one tile as the mean of its samples."""
    rect = tile if request.moments else frame.renderer.shortcuts.crop(frame, tile)
    targets.fit(rect.width, rect.height)
    draw = _trace_paths if is_path_traced(frame.scene) else _rasterise
    target, remaining = draw(frame, targets, rect, request)
    return Picture(tile, rect, target, remaining)


def _rasterise(
    frame: ResolvedFrame, targets: RenderTargets, rect: Rect, request: Request
) -> tuple[moderngl.Framebuffer, int]:
    """Return the picture, and the number of samples that are still to be drawn."""
    moments = request.moments
    smooth = None if moments else frame.renderer.shortcuts.smooth_opaque(frame)
    plan = plan_samples(frame, request.linear, is_moving=bool(moments), is_smooth=bool(smooth))
    samples = Samples(frame, targets, rect, request.linear, plan)
    for sample, target in samples.each(request.steps):
        now = frame.with_scene(moments(sample.moment), frame.size) if moments else frame
        draw_sample(light_frame(targets, now), targets, target, rect, sample, smooth)
    return samples.resolved(), samples.remaining


@cached
def light_frame(targets: RenderTargets, frame: ResolvedFrame) -> LitFrame:
    """Run the passes that need the whole picture at once. Every tile and sample shares them."""
    inputs = frame.light_inputs
    if frame.scene.indirect == "radiosity":
        from renderer.render.path_tracing.radiosity import with_radiosity

        frame, gathered = with_radiosity(frame)
        inputs |= gathered
    inputs |= prepare_environment(frame)
    inputs |= draw_shadow_maps(frame, targets)
    inputs |= draw_contact_shadow(frame, targets)
    inputs |= draw_occlusion(frame, targets)
    inputs |= draw_behind_glass(frame, targets, inputs, _draw_plainly)
    return LitFrame(frame, inputs)


def draw_sample(
    lit: LitFrame,
    targets: RenderTargets,
    target: moderngl.Framebuffer,
    rect: Rect,
    sample: CameraSample,
    smooth_opaque: SmoothOpaque | None = None,
) -> None:
    """Run the passes that draw one sample of part of the picture into `target`."""
    frame, lighting = lit
    view = sampled_view(frame.view, frame.scene.camera, sample, frame.size)
    place = ShaderInputs(
        {"renderer_Tile": (rect.x, rect.y), "renderer_Jitter": (sample.x, sample.y)}
    )
    shading = place | lighting | term_view(frame)

    frame.aim(target, rect)
    draw_skybox(frame, view)
    draw_canvas(frame, target, place)
    draw_ground(frame, view, lighting)
    if smooth_opaque:  # a shortcut, for scenes that need none of the passes below
        smooth_opaque(frame, shading, targets, target, rect)
        return
    draw_opaque(frame, view, shading)
    draw_overlays(frame, view, place)
    draw_wireframe(frame, view, place)
    draw_translucent(frame, view, shading, targets, target, rect)


def _draw_plainly(
    frame: ResolvedFrame, targets: RenderTargets, inputs: ShaderInputs, target: moderngl.Framebuffer
) -> None:
    """Draw the whole of a frame with one sample, for glass to look through."""
    draw_sample(LitFrame(frame, inputs), targets, target, Rect(0, 0, *frame.size), CameraSample())


def _trace_paths(
    frame: ResolvedFrame, targets: RenderTargets, rect: Rect, request: Request
) -> tuple[moderngl.Framebuffer, int]:
    from renderer.render.path_tracing import path

    total = path.path_samples(frame.scene, is_moving=request.moments is not None)
    count = range(total)[request.steps].stop
    for _ in path.trace_paths(frame, targets, rect, count, request.moments):
        pass  # only the window has a use for the progress
    mean = path.traced_mean(targets, rect)
    return resolve_samples(frame, targets, [mean], 1, request.linear, rect), total - count
