"""What glass needs of the picture: what is behind it, and where rays leave it (Wyman 2005).

Glass that is behind other glass is peeled off in layers. Each is drawn over the picture of all
that is behind it, which the layer in front then looks through.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import moderngl

from renderer.gpu.targets import RenderTargets, aim, clamped, clear, color_of
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.data import draw_normals_and_depths, size_within
from renderer.render.resolved import ResolvedFrame

MAX_LAYERS = 6  # a glass of wine, held before a window, has five
_DRAFT_LAYERS = 2
_MAX_SIDE = 2048
_SKETCH_SIDE = 400  # which is enough to see whether there is a second layer

DrawWhole = Callable[[ResolvedFrame, RenderTargets, ShaderInputs, moderngl.Framebuffer], None]


def draw_behind_glass(
    frame: ResolvedFrame, targets: RenderTargets, lighting: ShaderInputs, draw: DrawWhole
) -> ShaderInputs:
    if not (glass := [call for call in frame.calls if _is_glass(call)]):
        return ShaderInputs()
    scene = frame.scene
    targets = targets.nested("behind glass")
    targets.size = size_within(frame.size, _MAX_SIDE)
    behind = replace(
        frame,
        size=targets.size,
        scene=scene.replace(
            view="shaded", wireframe="off", camera=scene.camera.replace(aperture=0)
        ),
        calls=[call for call in frame.calls if not _is_glass(call)],
    )
    picture = targets.get("picture 0", "half", depth=True)
    clear(picture)
    draw(behind, targets, lighting, picture)

    entries = list(map(_entries, glass))
    sketch = replace(behind, size=size_within(behind.size, _SKETCH_SIDE))
    overlaps = any(_hidden_layers(sketch, targets.nested("sketch"), entries))
    layers = list(_hidden_layers(behind, targets, entries)) if overlaps else []
    for number, beyond in enumerate(reversed(layers), 1):
        inputs = lighting | beyond | _looking_through(behind, targets, picture, glass, beyond)
        nearer = targets.get(f"picture {number % 2}", "half", depth=True)
        frame.gpu.ctx.copy_framebuffer(nearer, picture)
        aim(nearer, (0, 0, *behind.size))
        draw_meshes(behind, entries, Pass("opaque", frame.view, inputs))
        picture = nearer
    return _looking_through(behind, targets, picture, glass, ShaderInputs())


def _is_glass(call: DrawCall) -> bool:
    return call.material.transmission > 0 and not call.material.unlit


def _hidden_layers(
    frame: ResolvedFrame, targets: RenderTargets, entries: Sequence[DrawCall]
) -> Iterator[ShaderInputs]:
    """For each layer after the first, yield what makes a pass leave out the layers before it."""
    beyond = ShaderInputs()
    for number in range(_DRAFT_LAYERS if frame.is_draft else MAX_LAYERS):
        with frame.gpu.query:
            name = f"layer {number}"
            layer = draw_normals_and_depths(frame, targets, name, frame.size, entries, beyond)
        if number and not frame.gpu.query.samples:
            break
        if number:
            yield beyond
        nearer = clamped(color_of(layer), smooth=False)
        beyond = ShaderInputs({"renderer_Nearer": nearer}, (("RENDERER_BEYOND", True),))


def _looking_through(
    frame: ResolvedFrame,
    targets: RenderTargets,
    picture: moderngl.Framebuffer,
    glass: Sequence[DrawCall],
    beyond: ShaderInputs,
) -> ShaderInputs:
    """Return what lib/glass.glsl reads."""
    scene, view = frame.scene, frame.view
    clamped(color_of(picture)).build_mipmaps()
    solids = [_exits(call) for call in glass if not call.material.is_thin]
    exits = draw_normals_and_depths(frame, targets, "exits", frame.size, solids, beyond)
    uniforms = {
        "renderer_Behind": color_of(picture),
        "renderer_BehindDepth": picture.depth_attachment,
        "renderer_Exits": clamped(color_of(exits), smooth=False),
        "renderer_BehindFromWorld": view.clip_from_world,
        "renderer_BehindPlanes": (view.near, view.far, view.perspective, view.logarithmic),
        "renderer_ViewAxis": -view.view_from_world[2],
        "renderer_Background": tuple(each / 2**scene.exposure for each in scene.background[:3]),
    }
    return ShaderInputs(uniforms, (("RENDERER_BEHIND", True), ("RENDERER_SKYBOX", scene.skybox)))


def _entries(call: DrawCall) -> DrawCall:
    """Return the faces by which light enters. A solid's back faces are where it leaves."""
    return replace(
        call, sides=call.sides if call.material.is_thin else ("front",), has_windows=True
    )


def _exits(call: DrawCall) -> DrawCall:
    uncut = call.material.replace(cull="none")
    return replace(call, sides=("back",), has_windows=True, material=uncut)
