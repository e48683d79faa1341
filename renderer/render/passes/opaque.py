"""The opaque pass: solid surfaces, the solid parts of cut-outs, and the guides."""

from collections.abc import Sequence

from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.view import View


def draw_opaque(frame: ResolvedFrame, view: View, inputs: ShaderInputs) -> None:
    # A user's fragment shader decides its own alpha.
    calls = [
        call for call in shaded_calls(frame) if call.material.opacity > 0.99 or call.shaders.frag
    ]
    if calls:
        draw_meshes(frame, calls, Pass("opaque", view, inputs, surface_offset(frame)))


def draw_overlays(frame: ResolvedFrame, view: View, inputs: ShaderInputs) -> None:
    if frame.overlay_calls:
        draw_meshes(frame, frame.overlay_calls, Pass("opaque", view, inputs))


def shaded_calls(frame: ResolvedFrame) -> Sequence[DrawCall]:
    """Return the calls that a wireframe does not replace."""
    if frame.scene.wireframe != "only":
        return frame.calls
    return [call for call in frame.calls if call.submesh.kind != "triangles"]


def surface_offset(frame: ResolvedFrame) -> tuple[float, float]:
    """Return the polygon offset that lets a wireframe's edges win the depth test."""
    return (1, 1) if frame.scene.wireframe == "over" else (0, 0)


def term_view(frame: ResolvedFrame) -> ShaderInputs:
    """Return what makes passes/term_views.glsl show one term in place of the shaded colour."""
    if frame.scene.view == "shaded":
        return ShaderInputs()
    switch = f"RENDERER_VIEW_{frame.scene.view.upper()}", True
    return ShaderInputs({"renderer_DepthSpan": frame.view.depth_span(frame.bounds)}, (switch,))
