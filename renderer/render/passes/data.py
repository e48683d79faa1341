"""The data passes: each pixel's normal, depth and object, taken at its centre and never blended."""

import moderngl

from renderer.gpu.targets import Rect, RenderTargets, aim
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.lights import upload_lights
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.view import View


def draw_data(frame: FrameState, targets: RenderTargets, rect: Rect, ids: bool) -> moderngl.Framebuffer:
    """Return a framebuffer with the normal and depth of `rect` in its first texture, and the id in its second."""
    upload_lights(frame)  # a user's shader may move or cut a surface by them
    targets.fit(rect.width, rect.height)
    target = targets.get("data", "float", "one float", depth=True)
    target.clear()
    frame.aim(target, rect)
    calls = frame.calls
    if ids:
        numbered = frame.draw_list.instances.items()
        calls = [call._replace(number=number) for number, instance in numbered for call in instance.calls]
    inputs = ShaderInputs({"renderer_Tile": (rect.x, rect.y)}, (("RENDERER_UNSNAP", frame.gpu.snaps_varyings),))
    draw_meshes(frame, calls, Pass("data", _tightened(frame), inputs))
    return target


def draw_normals_and_depths(
    frame: FrameState, targets: RenderTargets, name: str, size: tuple[int, int], calls: list[DrawCall]
) -> moderngl.Framebuffer:
    """Return the same for the whole picture at some other size, for a pass to work from. It is drawn once a frame."""
    target = targets.get(name, "float", depth=True, size=size)
    if targets.contents.get(name) is not frame.identity:
        target.clear()
        aim(target, (0, 0, *size))
        draw_meshes(frame, calls, Pass("data", frame.view, ShaderInputs({"u_Resolution": size})))
        targets.contents[name] = frame.identity
    return target


def _tightened(frame: FrameState) -> View:
    """Pull clipping planes in to the scene. Orthographic depth is a float32 share of the way between them."""
    view, bounds = frame.view, frame.bounds
    near, far = view.depth_span(bounds)
    near, far = max(view.near, near - bounds.radius / 100), min(view.far, far + bounds.radius / 100)
    if view.perspective or frame.draw_list.moves_vertices or near >= far:
        return view
    clip_from_view = view.clip_from_view.copy()
    clip_from_view[2, 2:] = 2 / (near - far), (near + far) / (near - far)
    return view._replace(clip_from_view=clip_from_view, near=near, far=far)
