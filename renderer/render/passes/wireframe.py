"""The wireframe pass: the edges of the faces, over the surface or alone."""

from dataclasses import replace

from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.prepared import Submesh
from renderer.scene.scene import Scene
from renderer.scene.view import View


def draw_wireframe(frame: ResolvedFrame, view: View, inputs: ShaderInputs) -> None:
    if frame.scene.wireframe == "off":
        return
    faces = (call for call in frame.calls if call.submesh.kind == "triangles")
    calls = [_edges(call) for call in faces if call.submesh.first == 0]  # once for each object
    inputs |= ShaderInputs({"renderer_WireColor": _color(frame.scene)})
    frame.gpu.ctx.wireframe = True
    try:
        draw_meshes(frame, calls, Pass("wire", view, inputs))
    finally:
        frame.gpu.ctx.wireframe = False


def _edges(call: DrawCall) -> DrawCall:
    """A geometry shader takes nothing but triangles, so OpenGL outlines what it makes of them."""
    kind = "triangles" if call.shaders.between else "edges"
    return replace(call, submesh=Submesh(kind, None, 0, len(call.mesh.mesh.triangles)))


def _color(scene: Scene) -> tuple[float, float, float]:
    red, green, blue, alpha = scene.background
    on_dark = scene.wireframe == "only" and alpha > 0.5 and (red + green + blue) / 3 < 0.2
    return (0.75, 0.8, 0.85) if on_dark else (0.01, 0.012, 0.016)
