"""Running a user's shader once for each pixel: it is drawn as any other, on a square that fills the
viewport.
"""

import functools
from collections.abc import Callable
from operator import add

import moderngl
import numpy as np

from renderer.glsl.screens import ScreenPass, ScreenPasses, screen_passes
from renderer.glsl.traits import Traits
from renderer.gpu import raw
from renderer.gpu.targets import color_of
from renderer.render.draw_list import DrawCall, Instance
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.lights import upload_lights
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object
from renderer.scene.shaders import Shaders
from renderer.scene.view import View

_NONE = ScreenPasses([], None, [])


def screens_of(frame: FrameState) -> ScreenPasses:
    scene, on_meshes = frame.scene, frame.draw_list.shaders
    if not (
        scene.frag or scene.post or scene.buffers or any(shaders.stages for shaders in on_meshes)
    ):
        return _NONE
    known = frame.gpu.programs.derived
    if frame.identity not in known:
        known[frame.identity] = screen_passes(scene, on_meshes, traits_in(frame))
    screens: ScreenPasses = known[frame.identity]
    return screens


def traits_in(frame: FrameState) -> Callable[[Shaders], Traits]:
    return lambda shaders: frame.gpu.programs.version_of(shaders).traits


def shaders_in_use(frame: FrameState) -> list[Shaders]:
    return [*frame.draw_list.shaders, *(screen.shaders for screen in screens_of(frame).in_order)]


def every_call(frame: FrameState) -> list[DrawCall]:
    """Return the calls of the meshes and of the screen passes."""
    return [
        *frame.draw_list.calls,
        *(call_of(frame, screen) for screen in screens_of(frame).in_order),
    ]


def call_of(frame: FrameState, screen: ScreenPass) -> DrawCall:
    square = _square(traits_in(frame)(screen.shaders).wants_unit_square)
    sides = ("front", "back") if screen.shaders.vert else ("front",)
    return square._replace(shaders=screen.shaders, parameters=screen.parameters, sides=sides)


def view_for(frame: FrameState, screen: ScreenPass) -> View:
    view = frame.view._replace(logarithmic=False)
    if screen.shaders.vert:  # whose matrices must leave the square where it is
        view = view._replace(eye=np.zeros(3), view_from_world=np.eye(4), clip_from_view=np.eye(4))
    return view


def draw_screen(frame: FrameState, screen: ScreenPass, inputs: ShaderInputs) -> None:
    """Draw into the current framebuffer."""
    is_shifted = any(inputs.uniforms.get("renderer_Tile", ()))
    inputs = (
        upload_lights(frame)
        | inputs
        | ShaderInputs(macros=(("RENDERER_UNSHIFTED", not is_shifted),))
    )
    draw_meshes(frame, [call_of(frame, screen)], Pass("screen", view_for(frame, screen), inputs))


def canvas_covers(frame: FrameState) -> bool:
    """Say whether a canvas will write every pixel, with nothing in front of it, so that there is no
    need to clear.
    """
    scene = frame.scene
    if (
        scene.objects
        or scene.vert
        or frame.overlay_calls
        or not (canvas := screens_of(frame).canvas)
    ):
        return False
    traits = traits_in(frame)(canvas.shaders)
    return not (traits.discards or traits.translucent)


def draw_canvas(frame: FrameState, target: moderngl.Framebuffer, place: ShaderInputs) -> None:
    if not (canvas := screens_of(frame).canvas):
        return
    traits = traits_in(frame)(canvas.shaders)
    # Bytes are stored as the shader wrote them, which spares decoding each pixel only to encode it
    # again.
    as_written = color_of(target).dtype == "f1" and not (traits.linear or traits.translucent)
    macros = ("RENDERER_TO_LINEAR", not as_written), ("RENDERER_OPAQUE", not traits.translucent)
    corner = tuple(map(add, place.uniforms["renderer_Tile"], place.uniforms["renderer_Jitter"]))
    inputs = place | ShaderInputs(
        {"renderer_Tile": corner}, (*macros, ("RENDERER_PREMULTIPLY", True))
    )
    with raw.srgb_encoding(frame.gpu.ctx, not as_written), raw.depth_kept(target):
        draw_screen(frame, canvas, inputs)


@functools.cache
def _square(unit: bool) -> DrawCall:
    uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    positions = np.pad(uvs if unit else 2 * uvs - 1, ((0, 0), (0, 1)))
    mesh = Mesh(positions, np.array([[0, 1, 2], [0, 2, 3]]), uvs=uvs)
    return Instance(
        PreparedMesh(mesh), Object(mesh, material=Material(diffuse=(1, 1, 1))), Shaders()
    ).calls[0]
