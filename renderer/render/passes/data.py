"""The data passes: what each pixel shows, taken at its centre and never blended."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import Rect, RenderTargets, aim, clear
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.prepared import Submesh
from renderer.scene.view import View

# What passes/write_data.glsl can write. "number" is the draw call's.
CHANNELS = {"depth": 1, "normal": 3, "uv": 2, "position": 3, "albedo": 3, "number": 1}


def draw_data(
    frame: ResolvedFrame,
    targets: RenderTargets,
    rect: Rect,
    calls: Sequence[DrawCall],
    outputs: Sequence[str],
) -> moderngl.Framebuffer:
    """Return a framebuffer that holds `rect` of each output, in a texture of its own."""
    targets.fit(rect.width, rect.height)
    formats = ("one float" if CHANNELS[name] == 1 else "float" for name in outputs)
    target = targets.get("data", *formats, depth=True)
    clear(target)
    frame.aim(target, rect)
    locations = ((f"RENDERER_{name.upper()}_AT", location) for location, name in enumerate(outputs))
    macros = (*locations, ("RENDERER_UNSNAP", frame.gpu.snaps_varyings))
    inputs = ShaderInputs({"renderer_Tile": (rect.x, rect.y)}, macros)
    draw_meshes(frame, calls, Pass("data", _tightened(frame), inputs))
    return target


def numbered_by_object(frame: ResolvedFrame) -> list[DrawCall]:
    numbered = frame.draw_list.instances.items()
    return [
        replace(call, number=number) for number, instance in numbered for call in instance.calls
    ]


def numbered_by_part(frame: ResolvedFrame) -> tuple[list[DrawCall], NDArray[np.int32]]:
    """Return a call for each part of each object, and each number's object and part."""
    calls, owners = [], [(0, 0)]
    for call in numbered_by_object(frame):
        for part, submesh in _parts_of(call):
            calls.append(replace(call, submesh=submesh, number=len(owners)))
            owners.append((call.number, part))
    return calls, np.array(owners, np.int32)


def _parts_of(call: DrawCall) -> Iterator[tuple[int, Submesh]]:
    """The parts that share a material follow one another in the index buffer, in their order."""
    mesh, whole = call.mesh.mesh, call.submesh
    sizes = [len(getattr(part, whole.kind)) for part in mesh.parts]
    if sum(sizes) != len(getattr(mesh, whole.kind)):  # no parts, or the elements have been replaced
        yield 1, whole
        return
    first = whole.first
    for number, (part, size) in enumerate(zip(mesh.parts, sizes, strict=True), 1):
        if size and part.material == whole.material:
            yield number, whole._replace(first=first, size=size)
            first += size


def draw_normals_and_depths(
    frame: ResolvedFrame,
    targets: RenderTargets,
    name: str,
    size: tuple[int, int],
    calls: Sequence[DrawCall],
    more: ShaderInputs | None = None,
) -> moderngl.Framebuffer:
    """Return the normal and depth of the whole picture in one texture, for a pass to work from."""
    target = targets.get(name, "float", depth=True, size=size)
    clear(target)
    aim(target, (0, 0, *size))
    inputs = ShaderInputs({"u_Resolution": size}, (("RENDERER_NORMAL_AT", 0),))
    shapes = map(DrawCall.unshaded, calls)
    draw_meshes(frame, shapes, Pass("data", frame.view, inputs | more if more else inputs))
    return target


def size_within(size: tuple[int, int], longest: int) -> tuple[int, int]:
    """Return a picture's size, reduced if a side is too long."""
    shrink = max(1, max(size) / longest)
    width, height = (max(1, round(side / shrink)) for side in size)
    return width, height


def _tightened(frame: ResolvedFrame) -> View:
    """Pull clipping planes in to the scene.

    Orthographic depth is a float32 share of the way between them.
    """
    view, bounds = frame.view, frame.bounds
    near, far = view.depth_span(bounds)
    near, far = max(view.near, near - bounds.radius / 100), min(view.far, far + bounds.radius / 100)
    if view.perspective or frame.draw_list.moves_vertices or near >= far:
        return view
    clip_from_view = view.clip_from_view.copy()
    clip_from_view[2, 2:] = 2 / (near - far), (near + far) / (near - far)
    return view._replace(clip_from_view=clip_from_view, near=near, far=far)
