"""Running a user's shader once for each pixel, by drawing a square that fills the viewport."""

import functools
from dataclasses import replace

import moderngl
import numpy as np

from renderer.glsl.screens import ScreenPass
from renderer.gpu import raw
from renderer.gpu.targets import color_of
from renderer.render.draw_list import DrawCall, Instance
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object
from renderer.scene.shaders import Shaders
from renderer.scene.view import View


def draw_canvas(frame: ResolvedFrame, target: moderngl.Framebuffer, place: ShaderInputs) -> None:
    if not (canvas := frame.screens.canvas):
        return
    traits = frame.traits(canvas.shaders)
    # Bytes are stored as the shader wrote them, which spares decoding them only to encode them.
    as_written = color_of(target).dtype == "f1" and not (traits.linear or traits.translucent)
    marks_invalid = frame.scene.view == "invalid"
    as_written &= not marks_invalid
    macros = (
        ("RENDERER_TO_LINEAR", not as_written),
        ("RENDERER_OPAQUE", not traits.translucent),
        ("RENDERER_PREMULTIPLY", True),
        ("RENDERER_VIEW_INVALID", marks_invalid),
    )
    left, bottom = place.uniforms["renderer_Tile"]
    right, up = place.uniforms["renderer_Jitter"]
    inputs = place | ShaderInputs({"renderer_Tile": (left + right, bottom + up)}, macros)
    with raw.srgb_encoding(frame.gpu.ctx, not as_written), raw.depth_kept(target):
        draw_timed(frame, "canvas", screen_draws(as_canvas_sees_it(frame), canvas, inputs))


def draw_timed(frame: ResolvedFrame, name: str, draws: Draws) -> None:
    with frame.gpu.timer.timing(name, picture=(frame.size, frame.clock)):
        draws.draw()


def as_canvas_sees_it(frame: ResolvedFrame) -> ResolvedFrame:
    """A canvas that is also drawn as a buffer reads that as it was a frame ago."""
    name = frame.screens.canvas.name if frame.screens.canvas else ""
    if name not in frame.last_textures:
        return frame
    return replace(frame, textures={**frame.textures, name: frame.last_textures[name]})


def canvas_covers(frame: ResolvedFrame) -> bool:
    """Say whether a canvas will write every pixel, with nothing in front of it."""
    scene, canvas = frame.scene, frame.screens.canvas
    if not canvas or scene.objects or scene.vert or frame.overlay_calls:
        return False
    traits = frame.traits(canvas.shaders)
    return not (traits.discards or traits.translucent)


def screen_draws(
    frame: ResolvedFrame, screen: ScreenPass, inputs: ShaderInputs, material: Material | None = None
) -> Draws:
    call = call_of(frame, screen)
    if material:
        call = replace(call, material=material)
    is_shifted = any(inputs.uniforms.get("renderer_Tile", ()))
    unshifted = ShaderInputs(macros=(("RENDERER_UNSHIFTED", not is_shifted),))
    pass_ = Pass("screen", view_for(frame, screen), frame.light_inputs | inputs | unshifted)
    return Draws(frame, [call], pass_)


def call_of(frame: ResolvedFrame, screen: ScreenPass) -> DrawCall:
    square = _square(frame.traits(screen.shaders).wants_unit_square)
    sides = ("front", "back") if screen.shaders.vert else ("front",)
    return replace(square, shaders=screen.shaders, parameters=screen.parameters, sides=sides)


def view_for(frame: ResolvedFrame, screen: ScreenPass) -> View:
    view = frame.view._replace(logarithmic=False)
    if screen.shaders.vert:  # whose matrices must leave the square where it is
        same = np.eye(4)
        view = view._replace(
            eye=np.zeros(3), view_from_world=same, clip_from_view=same, perspective=False
        )
    return view


def shaders_in_use(frame: ResolvedFrame) -> list[Shaders]:
    return [*frame.draw_list.shaders, *(screen.shaders for screen in frame.screens.in_order)]


def every_call(frame: ResolvedFrame) -> list[DrawCall]:
    """Return the calls of the meshes and of the screen passes."""
    return [*frame.draw_list.calls, *(call_of(frame, screen) for screen in frame.screens.in_order)]


@functools.cache
def _square(unit: bool) -> DrawCall:
    uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    positions = np.pad(uvs if unit else 2 * uvs - 1, ((0, 0), (0, 1)))
    mesh = Mesh(positions, np.array([[0, 1, 2], [0, 2, 3]]), uvs=uvs)
    white = Object(mesh, material=Material(diffuse=(1, 1, 1)))
    return Instance(PreparedMesh(mesh), white, Shaders()).calls[0]
