"""What is seen at one pixel. The scene's own shaders are run there, and what they saw is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import moderngl
import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, clear, read
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import LitFrame, light_frame
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Array

BLOCK = 4  # pixels a side, aligned as in the picture, so that derivatives are the same
_OUTPUTS = 8  # of passes/write_probe.glsl


class FragmentRecord(NamedTuple):
    """What one fragment saw, as passes/write_probe.glsl writes it."""

    color: Array  # RGBA
    position: Array
    lit_at: Array
    normal: Array
    uv: Array
    emissive: Array
    ambient: Array
    diffuse: Array
    specular: Array
    number: int  # of its call, from 1; 0 for the background
    element: int  # within that call; negative if the driver does not tell

    @classmethod
    def at(cls, target: moderngl.Framebuffer, x: int, y: int) -> "FragmentRecord":
        pixel = Rect(x, y, 1, 1)
        texels = np.array([read(target, pixel, index)[0, 0] for index in range(_OUTPUTS)], float)
        color, position, lit_at, normal, emissive, ambient, diffuse, specular = texels
        return cls(
            color=color,
            position=position[:3],
            lit_at=lit_at[:3],
            normal=normal[:3],
            uv=np.array([emissive[3], ambient[3]]),
            emissive=emissive[:3],
            ambient=ambient[:3],
            diffuse=diffuse[:3],
            specular=specular[:3],
            number=int(position[3]),
            element=int(lit_at[3]) * 4096 + int(normal[3]),
        )


class Fragment(NamedTuple):
    call: DrawCall
    record: FragmentRecord

    @property
    def element(self) -> int | None:
        """The triangle's number within its call, if the driver tells."""
        is_known = self.call.submesh.kind == "triangles" and self.record.element >= 0
        return self.record.element if is_known else None


class Hit(NamedTuple):
    object: int  # its index in `scene.objects`
    fragment: Fragment
    position: Array

    @property
    def call(self) -> DrawCall:
        return self.fragment.call

    @property
    def triangle(self) -> int | None:
        """Its number among all that the object draws. A section's cap is not among them."""
        return None if self.call.mesh.is_a_cap else self.drawn_triangle

    @property
    def drawn_triangle(self) -> int | None:
        """Its number in the mesh of its call, which may be a cap's."""
        if (element := self.fragment.element) is None:
            return None
        submesh = self.call.submesh
        return self.call.mesh.element_number(submesh.kind, submesh.first + element)


def pick(frame: ResolvedFrame, targets: RenderTargets, x: int, y: int) -> Hit | None:
    """Return what is at a pixel, counted from the top left, or None for the background."""
    if frame.scene.indirect == "radiosity":  # whose patches do not tell the objects' triangles
        frame = replace(frame, scene=frame.scene.replace(indirect="ambient"))
    fragment = nearest_fragment(light_frame(targets, frame), targets, x, y, frame.draw_list.calls)
    if fragment is None:
        return None
    owners = [number - 1 for number, own in frame.draw_list.instances.items() for _ in own.calls]
    record = fragment.record
    return Hit(owners[record.number - 1], fragment, record.position + frame.origin)


def shaded_calls_of(frame: ResolvedFrame, targets: RenderTargets) -> Sequence[DrawCall]:
    """Return calls that shade the picture as it is drawn: radiosity's, or else each object's."""
    if frame.scene.indirect == "radiosity":
        return light_frame(targets, frame).frame.calls
    return frame.draw_list.calls


def nearest_fragment(
    lit: LitFrame,
    targets: RenderTargets,
    x: int,
    y: int,
    calls: Sequence[DrawCall],
    as_written: bool = False,
) -> Fragment | None:
    """Draw the block that holds a pixel. `as_written` leaves the colour as the shader wrote it."""
    frame = lit.frame
    y = frame.size[1] - 1 - y
    block = Rect(x - x % BLOCK, y - y % BLOCK, BLOCK, BLOCK)
    target = cleared_block(targets)
    frame.aim(target, block)
    inputs = lit.inputs | ShaderInputs(
        {"renderer_Tile": (block.x, block.y), "renderer_AsWritten": as_written},
        (("RENDERER_NUMBERED", frame.gpu.numbers_primitives),),
    )
    numbered = (replace(call, number=number) for number, call in enumerate(calls, 1))
    draw_meshes(frame, numbered, Pass("probe", frame.view, inputs))
    record = FragmentRecord.at(target, x % BLOCK, y % BLOCK)
    return Fragment(calls[record.number - 1], record) if record.number else None


def cleared_block(targets: RenderTargets) -> moderngl.Framebuffer:
    target = targets.get("probe", *["float"] * _OUTPUTS, depth=True, size=(BLOCK, BLOCK))
    clear(target)
    return target
