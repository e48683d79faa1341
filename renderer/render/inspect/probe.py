"""Why one pixel has its colour.

The scene's own shaders are run for that pixel, and what they saw is read back.
"""

import copy
from dataclasses import dataclass
from typing import NamedTuple

import moderngl
import numpy as np

from renderer.geometry.vectors import unit
from renderer.gpu.targets import Rect, RenderTargets, aim, read
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import draw_lighting
from renderer.render.inspect.spaces import Spaces, spaces_of
from renderer.render.passes.lights import upload_lights
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.parts import find_triangle
from renderer.scene.placement import Array, transform_points, translation
from renderer.scene.view import View, projection

# Pixels a side, aligned as in the picture, so that derivatives and texture filtering are the same.
BLOCK = 4
_OUTPUTS = 8  # of passes/write_probe.glsl
_PER_FRAGMENT = ("HAS_DIFFUSE_MAP", False), ("HAS_SPECULAR_MAP", False)  # under Gouraud shading too


@dataclass(frozen=True)
class LightTerms:
    """One light's share of a pixel, after textures and shadows, or of a vertex."""

    L: Array  # to the light
    R: Array  # L mirrored about N
    H: Array  # halfway between L and V
    diffuse: Array
    specular: Array


class EnvironmentTerms(NamedTuple):
    """The share of the surroundings, less their sun, which is the last of the lights."""

    diffuse: Array
    specular: Array


@dataclass(frozen=True)
class Corner:
    """A vertex of the probed triangle."""

    position: Array
    weight: float  # its share of whatever is interpolated for the pixel; the three add up to 1
    N: Array  # the face's under flat shading
    # What Gouraud shading works out there, before textures and shadows; else empty.
    lights: list[LightTerms]

    @property
    def color(self) -> Array:
        return sum((light.diffuse + light.specular for light in self.lights), np.zeros(3))


@dataclass(frozen=True)
class Probe:
    """The nearest surface at a pixel's centre.

    Vectors are in world space, and colours are linear RGB.

    `color` is `emissive + ambient + other` plus the two terms of every light and of the
    environment, before exposure and tone mapping.
    """

    object: int  # its index in `scene.objects`
    material: str | None  # the name that the mesh gives it
    part: str | None  # the name by which `hide` knows it
    # In `mesh.triangles`; None for a line or a point, after a geometry shader, or on some drivers.
    triangle: int | None
    position: Array
    lit_at: Array  # where the vectors hold: the face's centre under flat shading, else `position`
    uv: Array
    N: Array
    V: Array
    emissive: Array
    ambient: Array
    lights: list[LightTerms]
    environment: EnvironmentTerms | None
    other: Array  # what comes through glass, or what a fragment shader of your own adds
    color: Array
    opacity: float
    output: Array  # the four numbers that the fragment shader wrote, as it wrote them
    shading: str
    corners: list[Corner]  # none where `triangle` is None, or a stage of your own draws it
    spaces: Spaces


class Hit(NamedTuple):
    object: int  # its index in `scene.objects`
    call: DrawCall
    position: Array
    record: Array  # 8 x 4

    @property
    def element(self) -> int | None:
        """The triangle's number within its call, if the driver tells."""
        number = int(self.record[2, 3]) * 4096 + int(self.record[3, 3])
        return number if self.call.submesh.kind == "triangles" and number >= 0 else None

    @property
    def triangle(self) -> int | None:
        """Its number among all that the object draws."""
        kind, _, first, _ = self.call.submesh
        return (
            None
            if self.element is None
            else self.call.mesh.element_number(kind, first + self.element)
        )


def pick(frame: FrameState, targets: RenderTargets, x: int, y: int) -> Hit | None:
    """Return what is at a pixel, counted from the top left, or None for the background."""
    found = [
        (number - 1, call)
        for number, instance in frame.draw_list.instances.items()
        for call in instance.calls
    ]
    record = _record(frame, targets, x, y, [call for _, call in found])
    return (
        Hit(*found[int(record[1, 3]) - 1], record[1, :3] + frame.origin, record)
        if record[1, 3]
        else None
    )


def read_probe(frame: FrameState, targets: RenderTargets, x: int, y: int) -> Probe | None:
    if (hit := pick(frame, targets, x, y)) is None:
        return None
    submesh, record = hit.call.submesh, hit.record
    color, _, lit_at, normal, emissive, ambient, diffuse, specular = record[:, :3]
    vectors = _vectors(frame, targets, lit_at, normal)
    lights = []
    for index in range(len(frame.lights)):
        alone = _record(_lit_by_one(frame, index), targets, x, y, [hit.call])
        lights.append(LightTerms(*vectors[index, 1:], *alone[6:, :3]))
    around = EnvironmentTerms(
        diffuse - sum(own.diffuse for own in lights), specular - sum(own.specular for own in lights)
    )
    drawn = hit.triangle
    triangle, part = (
        (None, None) if drawn is None else find_triangle(frame.scene.objects[hit.object], drawn)
    )
    output = (
        _record(frame, targets, x, y, [hit.call], as_written=True)[0]
        if hit.call.shaders.frag
        else record[0]
    )
    return Probe(
        object=hit.object,
        material=submesh.material,
        part=part,
        triangle=triangle,
        position=hit.position,
        lit_at=lit_at + frame.origin,
        uv=record[4:6, 3],
        N=normal,
        V=vectors[0, 0],
        emissive=emissive,
        ambient=ambient,
        lights=lights,
        environment=around if frame.environment else None,
        other=color - emissive - ambient - diffuse - specular
        if hit.call.shaders.frag or hit.call.material.transmission
        else np.zeros(3),
        color=color,
        opacity=float(record[0, 3]),
        output=output,
        shading=hit.call.shaders.shading,
        corners=[]
        if drawn is None or hit.call.shaders.stages
        else _corners(frame, targets, hit, drawn, normal),
        spaces=spaces_of(frame, frame.draw_list.instances[hit.object + 1], hit.position),
    )


def _corners(
    frame: FrameState, targets: RenderTargets, hit: Hit, triangle: int, normal: Array
) -> list[Corner]:
    call, mesh, shading = hit.call, hit.call.mesh.mesh, hit.call.shaders.shading
    vertices, P = mesh.triangles[triangle], hit.position - frame.origin
    A, B, C = points = transform_points(
        call.world_from_object, mesh.positions[vertices] - call.mesh.origin
    )
    # P = A + b (B - A) + c (C - A).
    (b, c), *_ = np.linalg.lstsq(np.transpose([B - A, C - A]), P - A)

    to_eye = frame.view.eye - P if frame.view.perspective else frame.view.view_from_world[2, :3]
    # A back face is lit with its normals turned over.
    if (np.cross(B - A, C - A) @ to_eye < 0) != call.mirrored:
        call = call._replace(normal_matrix=-call.normal_matrix)
    normals = (
        [normal] * 3
        if shading == "flat"
        else unit(call.normal_matrix @ np.asarray(mesh.normals)[vertices].T).T
    )
    return [
        Corner(
            point + frame.origin,
            float(weight),
            N,
            _vertex_lights(frame, targets, call, vertex, point, N) if shading == "gouraud" else [],
        )
        for vertex, point, N, weight in zip(
            vertices, points, normals, (1 - b - c, b, c), strict=True
        )
    ]


def _vertex_lights(
    frame: FrameState,
    targets: RenderTargets,
    call: DrawCall,
    vertex: int,
    position: Array,
    normal: Array,
) -> list[LightTerms]:
    """Draw one vertex as a point, whose fragments get what the vertex shader wrote with nothing
    mixed in.
    """
    indices = frame.gpu.ctx.buffer(np.array([vertex], np.uint32))
    point = call._replace(
        submesh=call.submesh._replace(kind="points", first=0, size=1),
        indices=indices,
        features=(*call.features, *_PER_FRAGMENT),
        translucent=False,
    )
    # So wide a view that rounding cannot move the vertex from its middle.
    side = call.bounds.radius
    clip_from_view = projection(side, side, -side, side, perspective=False)
    view = View(
        position, position, translation(-position), clip_from_view, -side, side, perspective=False
    )
    vectors, terms = _vectors(frame, targets, position, normal), []
    for index in range(len(frame.lights)):
        lit = _lit_by_one(frame, index)
        lit.scene = lit.scene.replace(shadows=False, ground=False, occlusion=False, section=None)
        inputs, target = draw_lighting(lit, targets), _cleared_target(targets)
        aim(target, (0, 0, BLOCK, BLOCK))
        draw_meshes(lit, [point], Pass("probe", view, inputs))
        diffuse, specular = (
            _floats(target, output)[BLOCK // 2, BLOCK // 2, :3] for output in (6, 7)
        )
        _, L, R, H = vectors[index]
        terms.append(LightTerms(L, R, H, diffuse, specular))
    return terms


def _cleared_target(targets: RenderTargets) -> moderngl.Framebuffer:
    target = targets.get("probe", *["float"] * _OUTPUTS, depth=True, size=(BLOCK, BLOCK))
    target.clear()
    return target


def _lit_by_one(frame: FrameState, index: int) -> FrameState:
    """Return a frame whose other lights are dark.

    They stay in it, so that the same programs draw it.
    """
    twin = copy.copy(frame)
    twin.lights = [
        placed._replace(light=placed.light.replace(intensity=0)) for placed in frame.lights
    ]
    twin.lights[index], twin.scene = (
        frame.lights[index],
        frame.scene.replace(environment_intensity=0),
    )
    return twin


def _record(
    frame: FrameState,
    targets: RenderTargets,
    x: int,
    y: int,
    calls: list[DrawCall],
    as_written: bool = False,
) -> Array:
    y = frame.size[1] - 1 - y
    block = Rect(x - x % BLOCK, y - y % BLOCK, BLOCK, BLOCK)
    lighting = draw_lighting(frame, targets)
    target = _cleared_target(targets)
    frame.aim(target, block)
    numbered = frame.gpu.numbers_primitives
    inputs = lighting | ShaderInputs(
        {"renderer_Tile": (block.x, block.y), "renderer_AsWritten": as_written},
        (("RENDERER_NUMBERED", numbered),),
    )
    calls = [call._replace(number=number) for number, call in enumerate(calls, 1)]
    draw_meshes(frame, calls, Pass("probe", frame.view, inputs))
    return np.array([_floats(target, index)[y % BLOCK, x % BLOCK] for index in range(_OUTPUTS)])


def _vectors(frame: FrameState, targets: RenderTargets, position: Array, normal: Array) -> Array:
    """Return V, L, R and H for each light. With no lights there is still a row, for V."""
    target = targets.get("probe vectors", "float", size=(4, max(len(frame.lights), 1)))
    aim(target, (0, 0, *target.size))
    frame.gpu.ctx.enable_only(0)
    frame.gpu.programs.run_screen(
        "probe_vectors", upload_lights(frame).macros, u_Position=position, u_Normal=normal
    )
    return _floats(target)[:, :, :3]


def _floats(target: moderngl.Framebuffer, index: int = 0) -> Array:
    return read(target, Rect(0, 0, *target.size), index).astype(np.float64)
