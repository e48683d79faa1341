"""One frame, for the window and for headless use alike."""

from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np

from renderer.gpu.canvas import Canvas, aim, color_of
from renderer.gpu.inputs import PassInputs
from renderer.gpu.lights import upload_lights
from renderer.gpu.occlusion import draw_occlusion
from renderer.gpu.shadows import draw_shadow_maps
from renderer.gpu.shot import Rect, Shot
from renderer.gpu.surfaces import draw_meshes, is_translucent
from renderer.gpu.translucency import ADD, blend, draw_translucent
from renderer.scene.color import linear_from_bytes, srgb_bytes
from renderer.scene.kinds import Vec4
from renderer.scene.sampling import Sample, pattern, sample_count, sampled_view
from renderer.scene.scene import Scene

Moments = Callable[[float], Scene]  # the scene when the shutter has been open for a share of its time
_HELD = 4  # samples


class Patch(NamedTuple):
    """The part of a picture that was drawn. The rest is the scene's background."""

    rect: Rect
    target: moderngl.Framebuffer  # holds it at its bottom left, with straight alpha
    remaining: int  # samples still to be drawn


def draw_frame(
    shot: Shot,
    canvas: Canvas,
    *,
    tile: Rect | None = None,
    linear: bool = False,
    moments: Moments | None = None,
    steps: slice = slice(None),
) -> Patch:
    """Draw a picture, or one tile of it, as sRGB bytes or as `linear` floats.

    When the samples are drawn one by one, `steps` picks some of them; a later call goes on from there.
    """
    gpu, scene = shot.gpu, shot.scene
    tile = tile or Rect(0, 0, *shot.size)
    rect = tile if moments else shot.covered(tile)
    canvas.fit(rect.width, rect.height)
    plan = _plan(shot, linear, moments is not None)
    numbers = range(len(plan.samples))[steps]
    summed = len(plan.samples) > _HELD  # fewer are each kept, and `develop` adds them up
    targets = [
        canvas.target(f"color {number}", plan.format, depth=True, samples=plan.multisamples)
        for number in range(1 if summed else numbers.stop)
    ]

    for number in numbers:
        sample, target = plan.samples[number], targets[number % len(targets)]
        if moments:
            shot = Shot(gpu, moments(sample.moment), shot.size)
        if moments or number == numbers.start:
            prepare_lighting(shot, canvas)
        target.clear(color=_background(scene, linear) if plan.direct else None)
        _draw_surfaces(shot, canvas, target, rect, sample)
        if summed:
            if number == 0:
                canvas.target("sum", "float").clear()
            blend(gpu, target, canvas.target("sum", "float"), ADD, rect)

    if not plan.direct:
        sources = [canvas.target("sum", "float")] if summed else targets
        target = canvas.target("picture", "float" if linear else "srgb")
        aim(target, (0, 0, rect.width, rect.height))
        _develop(shot, sources, max(plan.multisamples, numbers.stop), linear)
    return Patch(rect, target, len(plan.samples) - numbers.stop)


def prepare_lighting(shot: Shot, canvas: Canvas) -> None:
    """Run the passes that every sample of a shot shares."""
    shot.features, shot.inputs = (), {}
    upload_lights(shot, draw_shadow_maps(shot, canvas))
    if shot.scene.occlusion:
        draw_occlusion(shot, canvas)


def _draw_surfaces(shot: Shot, canvas: Canvas, target: moderngl.Framebuffer, rect: Rect, sample: Sample) -> None:
    scene, ctx = shot.scene, shot.gpu.ctx
    view = sampled_view(shot.view, scene.camera, sample, shot.size)
    inputs = PassInputs(shot, view, renderer_Tile=rect[:2], renderer_Jitter=sample[:2])
    macros = shot.features + ((f"RENDERER_VIEW_{scene.view.upper()}", True),) * (scene.view != "shaded")
    draws = [draw for draw in shot.stage.draws if scene.wireframe != "only" or draw.run.kind != "triangles"]

    aim(target, shot.viewport(rect))
    if scene.ground:
        _draw_ground(inputs)
    ctx.polygon_offset = (1, 1) if scene.wireframe == "over" else (0, 0)  # lets the edges win the depth test
    draw_meshes(inputs, [draw for draw in draws if draw.material.opacity > 0.99 or draw.shaders.frag], "opaque", macros)
    if shot.overlays:
        draw_meshes(inputs, shot.overlays, "opaque")
    if scene.wireframe != "off":
        _draw_wireframe(inputs)
    if translucent := [draw for draw in draws if is_translucent(shot, draw)]:
        draw_translucent(inputs, translucent, macros, canvas, target, rect)
    ctx.polygon_offset = 0, 0


def _draw_ground(inputs: PassInputs) -> None:
    shot = inputs.shot
    shot.gpu.ctx.enable_only(0)
    height = shot.stage.bounds.low[1] - shot.origin[1]
    shot.gpu.library.run_screen(
        "ground", shot.features, u_WorldFromClip=inputs["renderer_WorldFromClip"], u_Height=height, **shot.inputs
    )


def _draw_wireframe(inputs: PassInputs) -> None:
    shot = inputs.shot
    *background, alpha = shot.scene.background
    on_dark = shot.scene.wireframe == "only" and alpha > 0.5 and np.mean(background) < 0.2
    inputs["renderer_WireColor"] = (0.75, 0.8, 0.85) if on_dark else (0.01, 0.012, 0.016)
    first_of_each = [draw for draw in shot.stage.draws if draw.run.kind == "triangles" and draw.run.first == 0]
    draw_meshes(inputs, first_of_each, "wire")


def _develop(shot: Shot, sources: list[moderngl.Framebuffer], count: int, linear: bool) -> None:
    scene = shot.scene
    shot.gpu.ctx.enable_only(0)
    shot.gpu.library.run_screen(
        "develop",
        (
            ("RENDERER_SAMPLES", max(sources[0].samples, 1)),
            ("RENDERER_SOURCES", len(sources)),
            ("RENDERER_TONE_MAP", scene.tone_map),
        ),
        **{f"u_Source{number}": color_of(source) for number, source in enumerate(sources)},
        u_Weight=1 / count,
        u_Gain=2**scene.exposure,
        u_Background=_background(scene, linear),
    )


def _background(scene: Scene, linear: bool) -> Vec4:
    # Rounded as the picture will be, so that the patch matches the fill around it on every driver.
    return scene.background if linear else linear_from_bytes(srgb_bytes(scene.background))


class _Plan(NamedTuple):
    samples: tuple[Sample, ...]  # drawn one after another, and summed
    multisamples: int  # or drawn at once, by the driver
    format: str
    direct: bool  # what is drawn is already the picture


def _plan(shot: Shot, linear: bool, moving: bool) -> _Plan:
    scene = shot.scene
    count = sample_count(scene, moving)
    layered = any(is_translucent(shot, draw) for draw in shot.stage.draws)
    # Drivers round a count up to one that they have, and shade once for all the samples of a pixel.
    at_once = count in (4, 8) and count <= shot.gpu.max_samples and not (layered or moving or scene.camera.aperture)
    bright = scene.exposure or scene.tone_map or layered or moving or scene.camera.aperture  # light above 1 counts
    return _Plan(
        pattern(1 if at_once else count),
        count * at_once,
        "float" if linear else "half" if bright else "srgb",
        count == 1 and not (bright or scene.ground),
    )
