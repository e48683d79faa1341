"""Drawing meshes: choose each one's program, upload its matrices, material and parameters, and draw."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import moderngl

from renderer.glsl.parameters import check_names
from renderer.glsl.program import Macros
from renderer.gpu.inputs import OF_PASS, OF_PLACEMENT, PassInputs, of_material
from renderer.gpu.library import Edition
from renderer.gpu.patches import Patches
from renderer.gpu.programs import Program, Slot
from renderer.gpu.shapes import PRIMITIVES
from renderer.gpu.shot import Shot
from renderer.gpu.sieve import CAPACITY, Sieve
from renderer.gpu.stage import Draw

SIEVE_FROM = 600_000  # triangles in a mesh
PATCHES_FROM = 200_000  # triangles with one material, in a mesh that is not solid
_CORNERS = {"triangles": 3, "lines": 2, "points": 1}


class _Binding(NamedTuple):
    """What a draw needs in one pass, worked out once."""

    edition: Edition
    program: Program
    vertices: moderngl.VertexArray
    material: dict[str, Any]


def is_translucent(shot: Shot, draw: Draw) -> bool:
    if draw.translucent or not draw.shaders.frag:
        return draw.translucent
    return shot.gpu.library.edition(draw.shaders).traits.translucent


def draw_meshes(inputs: PassInputs, draws: Iterable[Draw], output: str, macros: Macros = ()) -> None:
    """Draw into the current framebuffer, with depth testing, through passes/write_<output>.glsl."""
    shot, view = inputs.shot, inputs.view
    ctx, library = shot.gpu.ctx, shot.gpu.library
    ctx.point_size = shot.point_size
    world_view = view if shot.view is shot.world_view else view.measured_from(-shot.origin)
    all_in_front = world_view.depth_span(shot.stage.bounds)[0] > view.near
    for draw in draws:
        translucent, edition = is_translucent(shot, draw), library.edition(draw.shaders)
        # Hidden triangles can be left out only if we know where they go, and that what is in front is opaque.
        may_skip = shot.gpu.shortcuts and output != "wire" and draw.run.kind == "triangles" and draw.shaders.is_stock
        # From outside, a closed opaque mesh hides its own back faces.
        outside = all_in_front or world_view.depth_span(draw.bounds)[0] > view.near
        cull = may_skip and outside and not draw.has_windows and draw.shape.is_solid
        sieve = _sieve(shot, draw, output, cull or translucent) if may_skip else None
        if sieve:
            clip_from_mesh = OF_PLACEMENT["model_view_projection"](inputs, draw)
            sieve.sift(library, clip_from_mesh, cull * (-1 if draw.mirrored else 1), inputs.get("sieve_depth"))
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE * cull)
        ctx.front_face = "cw" if draw.mirrored else "ccw"

        key = output, macros, cull, sieve
        binding = draw.bindings.get(key)
        if binding is None or binding.edition is not edition:
            own = (*macros, *draw.features, ("HAS_BACK_FACES", not cull), ("RENDERER_TRANSLUCENT", translucent))
            binding = draw.bindings[key] = _bind(shot, draw, edition, output, own, sieve)
        _set_uniforms(binding, inputs, draw)
        if isinstance(sieve, Patches):
            sieve.draw_visible(binding.vertices, shot.gpu.feeder, library, clip_from_mesh)
        elif sieve:
            sieve.draw(binding.vertices, shot.gpu.feeder, sieve.passed_among(draw.run.first, draw.run.size))
        else:
            _render(shot, draw, binding, output)


def check_parameters(shot: Shot) -> None:
    """Raise ShaderError if a parameter is set that no shader of its scene or object declares."""
    declared: set[str] = set()
    for placed in shot.stage.merged:
        if shot.scene.parameters or placed.parameters:
            own = shot.gpu.library.edition(placed.shaders).traits.uniforms
            check_names(placed.parameters, own)
            declared |= own
    if shot.stage.merged:
        check_names(shot.scene.parameters, declared)


def _sieve(shot: Shot, draw: Draw, output: str, plain: bool) -> Sieve | None:
    """Return what picks out the triangles that may show, if that is worth the work. A `plain` one ignores depth."""
    mesh = draw.shape.mesh
    if output == "probe" or "llvmpipe" not in shot.gpu.name:  # the probe counts primitives
        return None
    if len(mesh.triangles) + len(mesh.positions) > CAPACITY:  # flat shading may add a vertex for each triangle
        return None
    layout = "flat" if draw.shaders.shading == "flat" else "smooth"
    in_patches = not plain and draw.run.size >= PATCHES_FROM and output in ("opaque", "data")
    if in_patches and (patches := draw.shape.patches(draw.run, layout)):
        return patches
    least = SIEVE_FROM // 8 if output == "layer" else SIEVE_FROM  # each layer has fewer triangles left
    return draw.shape.sieve(layout) if len(mesh.triangles) >= least else None


def _render(shot: Shot, draw: Draw, binding: _Binding, output: str) -> None:
    if output != "wire":
        kind, _, start, size = draw.run
        counted = output == "probe" or not draw.shaders.is_stock  # gl_PrimitiveID starts again with each call
        for first, count in shot.gpu.feeder.portions(start, size, whole=counted):
            binding.vertices.render(PRIMITIVES[kind], count * _CORNERS[kind], first * _CORNERS[kind])
    elif binding.edition.shaders.geom:  # which takes nothing but triangles
        shot.gpu.ctx.wireframe = True
        binding.vertices.render(moderngl.TRIANGLES)
        shot.gpu.ctx.wireframe = False
    else:
        binding.vertices.render(moderngl.LINES)


def _bind(shot: Shot, draw: Draw, edition: Edition, output: str, macros: Macros, sieve: Sieve | None) -> _Binding:
    program, shaders = edition.program(output, macros), edition.shaders
    kind, layout = draw.run.kind, "smooth"
    if output == "wire":
        kind = "triangles" if shaders.geom else "edges"
    elif kind == "triangles" and (shaders.shading == "flat" or "face_center" in program.attributes.values()):
        layout = "flat" if shaders.is_stock else "faceted"
    wanted = {slot.quantity for slot in program.slots.values()}
    material = of_material(draw.material, shot.gpu.textures, program.linear, wanted)
    return _Binding(edition, program, draw.shape.vertex_array(program, kind, layout, sieve), material)


def _set_uniforms(binding: _Binding, inputs: PassInputs, draw: Draw) -> None:
    for slot in binding.program.slots.values():
        quantity = slot.quantity
        if slot.parameter and (given := _given(slot, inputs.shot, draw)) is not None:
            slot.set(given)
        elif quantity in binding.material:
            slot.set(binding.material[quantity])
        elif quantity in OF_PLACEMENT:
            slot.set(OF_PLACEMENT[quantity](inputs, draw))
        elif quantity in inputs or quantity in OF_PASS:
            slot.set(inputs[quantity])
        elif slot.unit is not None:
            slot.set(inputs.shot.gpu.textures.white)
        elif slot.parameter:
            slot.set(slot.parameter.default)


def _given(slot: Slot, shot: Shot, draw: Draw) -> Any:
    """Return the value that the object, the scene or the material sets a parameter to, if any does."""
    value = draw.parameters.get(slot.name, shot.scene.parameters.get(slot.name))
    if value is None and slot.name.startswith("mtl_"):
        value = draw.material.extras.get(slot.name.removeprefix("mtl_"))
    if value is None or slot.parameter is None:
        return None
    if slot.unit is None:
        return slot.parameter.numbers(value)
    role = "color" if slot.parameter.is_color and slot.parameter.linear else "data"
    return shot.gpu.textures.parameter(slot.parameter.texture(value), role)
