"""The opaque pass: solid surfaces, the solid parts of cut-outs, and the guides."""

from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.view import View


def draw_opaque(frame: FrameState, view: View, inputs: ShaderInputs) -> None:
    # A user's fragment shader decides its own alpha.
    calls = [
        call for call in shaded_calls(frame) if call.material.opacity > 0.99 or call.shaders.frag
    ]
    if calls:
        draw_meshes(frame, calls, Pass("opaque", view, inputs, surface_offset(frame)))


def draw_overlays(frame: FrameState, view: View, inputs: ShaderInputs) -> None:
    if frame.overlay_calls:
        draw_meshes(frame, frame.overlay_calls, Pass("opaque", view, inputs))


def shaded_calls(frame: FrameState) -> list[DrawCall]:
    """Return the calls that a wireframe does not replace."""
    if frame.scene.wireframe != "only":
        return frame.calls
    return [call for call in frame.calls if call.submesh.kind != "triangles"]


def surface_offset(frame: FrameState) -> tuple[float, float]:
    """Return the polygon offset that lets a wireframe's edges win the depth test."""
    return (1, 1) if frame.scene.wireframe == "over" else (0, 0)


def term_view(frame: FrameState) -> ShaderInputs:
    """Return what makes passes/term_views.glsl show one term in place of the shaded colour."""
    if frame.scene.view == "shaded":
        return ShaderInputs()
    switch = f"RENDERER_VIEW_{frame.scene.view.upper()}", True
    return ShaderInputs({"renderer_DepthSpan": frame.view.depth_span(frame.bounds)}, (switch,))
