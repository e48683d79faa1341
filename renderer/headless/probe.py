"""The viewer's probe, source view and falloff plot, with no window."""

from dataclasses import replace

from renderer.errors import SettingError
from renderer.formats.inputs import Source
from renderer.gpu.targets import RenderTargets
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.render.inspect.falloff import Falloff, read_falloff
from renderer.render.inspect.nan_origin import nan_origin
from renderer.render.inspect.probe import Probe, read_probe
from renderer.render.inspect.trace import Trace, read_trace
from renderer.scene.material import Material
from renderer.scene.scene import Scene


def probe(scene: Source, x: int, y: int, *, offscreen: Offscreen | None = None) -> Probe | None:
    """Return the terms that make the pixel `frame.image[y, x]`, or None if it is background."""
    with given_or_new(offscreen) as context, context.prepared(scene) as (frame, targets):
        return read_probe(frame, targets, *_pixel(frame.size, x, y))


def falloff(
    scene: Scene | None = None,
    material: Material | None = None,
    *,
    eye_angle: float = 0,
    offscreen: Offscreen | None = None,
) -> Falloff:
    """Return reflection against the light's angle, by the scene's lighting file and parameters.

    The material is the first in the scene unless one is given. The eye is `eye_angle` degrees from
    the normal.
    """
    if not -89 <= eye_angle <= 89:
        raise SettingError(f"eye_angle = {eye_angle}: expected a number from -89 to 89")
    scene = scene or Scene()
    obj = scene.objects[0] if scene.objects and material is None else None
    if obj:
        material = obj.material_named(next(iter(obj.mesh.materials), None))
    material = material or Material()
    with given_or_new(offscreen) as context, context.current() as gpu:
        targets = RenderTargets(gpu.ctx)
        return read_falloff(context.renderer, targets, scene, obj, material, eye_angle)


def trace(
    scene: Source,
    x: int,
    y: int,
    pass_name: str | None = None,
    *,
    offscreen: Offscreen | None = None,
) -> Trace | None:
    """Return what each line of the shaders computed for the pixel `frame.image[y, x]`, or None if
    none ran there.
    """
    with given_or_new(offscreen) as context, context.prepared(scene) as (frame, targets):
        found = read_trace(frame, targets, *_pixel(frame.size, x, y), pass_name)
        if found and found.first_nan and (origin := nan_origin(frame, targets, x, y, pass_name)):
            found = replace(found, first_nan=origin.site, nan_origin=origin)
    if found and pass_name not in (None, found.pass_name):
        raise SettingError(
            f"trace: there is no pass '{pass_name}' at this pixel, "
            f"only {', '.join(found.pass_names)}"
        )
    return found


def _pixel(size: tuple[int, int], x: int, y: int) -> tuple[int, int]:
    if not (0 <= x < size[0] and 0 <= y < size[1]):
        raise SettingError(f"probe: ({x}, {y}) is outside the {size[0]}x{size[1]} picture")
    return int(x), int(y)
