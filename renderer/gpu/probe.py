"""Why one pixel has its colour. The scene's own shaders are run for that pixel, and what they saw is read back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import moderngl
import numpy as np

from renderer.gpu.canvas import Canvas, aim
from renderer.gpu.draw import prepare_lighting
from renderer.gpu.inputs import PassInputs
from renderer.gpu.shot import Rect, Shot
from renderer.gpu.stage import Draw
from renderer.gpu.surfaces import draw_meshes
from renderer.scene.placement import Array

_BLOCK = 4  # pixels a side, aligned as in the picture, so that derivatives and texture filtering are the same
_OUTPUTS = 8  # of passes/write_probe.glsl


@dataclass(frozen=True)
class LightTerms:
    """One light's share of a pixel, after textures and shadows."""

    L: Array  # to the light
    R: Array  # L mirrored about N
    H: Array  # halfway between L and V
    diffuse: Array
    specular: Array


@dataclass(frozen=True)
class Probe:
    """The nearest surface at a pixel's centre. Vectors are in world space, and colours are linear RGB.

    `color` is `emissive + ambient + other` plus every light's two terms, before exposure and tone mapping.
    """

    object: int  # its index in `scene.objects`
    material: str | None  # the name that the mesh gives it
    triangle: int | None  # in `mesh.triangles`; None for a line or a point, after a geometry shader, or on softpipe
    position: Array
    lit_at: Array  # where the vectors hold: the face's centre under flat shading, else `position`
    uv: Array
    N: Array
    V: Array
    emissive: Array
    ambient: Array
    lights: list[LightTerms]
    other: Array  # what a fragment shader of your own adds; 0 under the stock ones
    color: Array
    opacity: float


class Hit(NamedTuple):
    object: int  # its index in `scene.objects`
    draw: Draw
    position: Array
    record: Array  # 8 x 4


def pick(shot: Shot, canvas: Canvas, x: int, y: int) -> Hit | None:
    """Return what is at a pixel, counted from the top left, or None for the background."""
    found = [(number - 1, draw) for number, placed in shot.stage.objects.items() for draw in placed.draws]
    record = _record(shot, canvas, x, y, {id_: draw for id_, (_, draw) in enumerate(found, 1)})
    return Hit(*found[int(record[1, 3]) - 1], record[1, :3] + shot.origin, record) if record[1, 3] else None


def read_probe(shot: Shot, canvas: Canvas, x: int, y: int) -> Probe | None:
    if (hit := pick(shot, canvas, x, y)) is None:
        return None
    run, record = hit.draw.run, hit.record
    color, _, lit_at, normal, emissive, ambient, diffuse, specular = record[:, :3]
    vectors = _vectors(shot, canvas, lit_at, normal)
    lamps, lights = shot.lamps, []
    dark = [lamp._replace(light=lamp.light.replace(intensity=0)) for lamp in lamps]
    try:
        for index, lamp in enumerate(lamps):
            shot.lamps = [*dark[:index], lamp, *dark[index + 1 :]]
            alone = _record(shot, canvas, x, y, {1: hit.draw})
            lights.append(LightTerms(*vectors[index, 1:], *alone[6:, :3]))
    finally:
        shot.lamps = lamps
    element = int(record[2, 3]) * 4096 + int(record[3, 3])
    numbered = run.kind == "triangles" and element >= 0
    return Probe(
        object=hit.object,
        material=run.material,
        triangle=hit.draw.shape.element_number(run.kind, run.first + element) if numbered else None,
        position=hit.position,
        lit_at=lit_at + shot.origin,
        uv=record[4:6, 3],
        N=normal,
        V=vectors[0, 0],
        emissive=emissive,
        ambient=ambient,
        lights=lights,
        other=color - emissive - ambient - diffuse - specular if hit.draw.shaders.frag else np.zeros(3),
        color=color,
        opacity=float(record[0, 3]),
    )


def _record(shot: Shot, canvas: Canvas, x: int, y: int, draws: Mapping[int, Draw]) -> Array:
    y = shot.size[1] - 1 - y
    block = Rect(x - x % _BLOCK, y - y % _BLOCK, _BLOCK, _BLOCK)
    prepare_lighting(shot, canvas)
    target = canvas.target("probe", *["float"] * _OUTPUTS, depth=True, size=(_BLOCK, _BLOCK))
    target.clear()
    aim(target, shot.viewport(block))
    inputs = PassInputs(shot, shot.view, renderer_Tile=block[:2])
    numbered = "softpipe" not in shot.gpu.name  # which draws nothing with a shader that reads gl_PrimitiveID
    for id_, draw in draws.items():
        inputs["renderer_Id"] = id_
        draw_meshes(inputs, [draw], "probe", (*shot.features, ("RENDERER_NUMBERED", numbered)))
    return np.array([_floats(target, index)[y % _BLOCK, x % _BLOCK] for index in range(_OUTPUTS)])


def _vectors(shot: Shot, canvas: Canvas, position: Array, normal: Array) -> Array:
    """Return V, L, R and H for each light. With no lights there is still a row, for V."""
    target = canvas.target("probe vectors", "float", size=(4, max(len(shot.lamps), 1)))
    aim(target, (0, 0, *target.size))
    shot.gpu.ctx.enable_only(0)
    shot.gpu.library.run_screen("probe_vectors", shot.features, u_Position=position, u_Normal=normal)
    return _floats(target)[:, :, :3]


def _floats(target: moderngl.Framebuffer, index: int = 0) -> Array:
    data = target.read((0, 0, *target.size), components=4, attachment=index, dtype="f4")
    return np.frombuffer(data, np.float32).reshape(target.height, target.width, 4).astype(np.float64)
