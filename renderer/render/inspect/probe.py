"""Why one pixel has its colour: its terms, light by light, as its own shaders work them out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from renderer.geometry.vectors import unit
from renderer.gpu.targets import Rect, RenderTargets, aim, read
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import draw_meshes
from renderer.render.frame import LitFrame, light_frame
from renderer.render.inspect.picking import (
    BLOCK,
    Fragment,
    FragmentRecord,
    Hit,
    cleared_block,
    nearest_fragment,
    pick,
    shaded_calls_of,
)
from renderer.render.inspect.spaces import Spaces, spaces_of
from renderer.render.inspect.split import read_traced_color
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.passes.environment import prepare_environment
from renderer.render.resolved import ResolvedFrame
from renderer.scene.material import Material
from renderer.scene.material_variants import swapped
from renderer.scene.parts import find_triangle
from renderer.scene.placement import Array, transform_points, translation
from renderer.scene.sampling import is_path_traced
from renderer.scene.view import View, projection

# These maps are read for each fragment, under Gouraud shading too.
_PER_FRAGMENT = ("DIFFUSE_MAP_AT", 0), ("SPECULAR_MAP_AT", 0)
_EFFECTS = {
    "clearcoat": ["clearcoat"],
    "sheen": ["sheen"],
    "specular": ["specular_strength", "specular_tint"],
    "anisotropy": ["anisotropy"],
    "iridescence": ["iridescence"],
    "volume": ["attenuation_distance"],
}
_NO_ENVIRONMENT = ShaderInputs({"renderer_EnvironmentIntensity": 0})


@dataclass(frozen=True)
class LightTerms:
    """One light's share of a pixel, after textures and shadows, or of a vertex.

    Attributes:
        L: The unit vector to the light.
        R: L mirrored about N.
        H: The unit vector halfway between L and V.
        diffuse: The diffuse term.
        specular: The specular term.
    """

    L: Array
    R: Array
    H: Array
    diffuse: Array
    specular: Array


class EnvironmentTerms(NamedTuple):
    """The share of the surroundings, less their sun, which is the last of the lights."""

    diffuse: Array
    specular: Array


@dataclass(frozen=True)
class Corner:
    """A vertex of the probed triangle.

    Attributes:
        position: Where it is, in world space.
        weight: Its share of whatever is interpolated for the pixel. The three add up to 1.
        N: Its normal, or the face's under flat shading.
        lights: What Gouraud shading works out there, before textures and shadows. It is empty under
            the other shadings.
    """

    position: Array
    weight: float
    N: Array
    lights: list[LightTerms]

    @property
    def color(self) -> Array:
        """Its colour under Gouraud shading: the sum of its `lights`."""
        return sum((light.diffuse + light.specular for light in self.lights), np.zeros(3))


@dataclass(frozen=True)
class Probe:
    """The nearest surface at a pixel's centre, and the terms that add up to its colour.

    Vectors are in world space, and colours are linear RGB.

    Attributes:
        object: Its index in `scene.objects`.
        material: The name that the mesh gives its material.
        part: The name by which `hide` knows its part.
        triangle: Its index in `mesh.triangles`. It is None for a line or a point, after a geometry
            shader, and on some drivers.
        position: The point that is seen.
        lit_at: Where the vectors hold: the face's centre under flat shading, else `position`.
        uv: The texture coordinates.
        N: The unit normal.
        V: The unit vector to the eye.
        emissive: The light that the surface gives off.
        ambient: The ambient term.
        lights: Each light's vectors and terms.
        environment: The `diffuse` and `specular` terms of the environment, less its sun.
        other: What comes through glass or along paths, or what a fragment shader adds.
        color: The sum of all those terms, before exposure and tone mapping.
        effects: For each of a coat, a sheen and their like, the rasterised colour less what it is
            without that one.
        opacity: 1 is opaque.
        output: The four numbers that the fragment shader wrote, as it wrote them.
        shading: "flat", "gouraud" or "phong".
        corners: The triangle's vertices. There are none where `triangle` is None, or a stage of
            your own draws it.
        spaces: The point in each space from the object's to the screen's.
    """

    object: int
    material: str | None
    part: str | None
    triangle: int | None
    position: Array
    lit_at: Array
    uv: Array
    N: Array
    V: Array
    emissive: Array
    ambient: Array
    lights: list[LightTerms]
    environment: EnvironmentTerms | None
    other: Array
    color: Array
    effects: dict[str, Array]
    opacity: float
    output: Array
    shading: str
    corners: list[Corner]
    spaces: Spaces


def read_probe(frame: ResolvedFrame, targets: RenderTargets, x: int, y: int) -> Probe | None:
    if (hit := pick(frame, targets, x, y)) is None:
        return None
    is_traced = is_path_traced(frame.scene) and not frame.is_draft
    # Rays always find shadows, so the lights' terms must have them too.
    shaded = replace(frame, scene=frame.scene.replace(shadows=True)) if is_traced else frame
    lit = light_frame(targets, shaded)
    fragment = hit.fragment
    if frame.scene.indirect != "ambient":
        calls = shaded_calls_of(shaded, targets)
        fragment = nearest_fragment(lit, targets, x, y, calls) or fragment
    call, record = fragment

    def again(lit: LitFrame, as_written: bool = False) -> FragmentRecord:
        return (nearest_fragment(lit, targets, x, y, [call], as_written) or fragment).record

    vectors = _vectors(frame, targets, record.lit_at, record.normal)
    count = len(frame.lights_and_sun)
    lights = [_terms(vectors[k], again(_lit_by_one(lit, k))) for k in range(count)]
    around = EnvironmentTerms(
        diffuse=record.diffuse - sum(each.diffuse for each in lights),
        specular=record.specular - sum(each.specular for each in lights),
    )
    has_environment = frame.environment and not is_traced
    color = read_traced_color(frame, x, y) if is_traced else record.color[:3]
    ambient = np.zeros(3) if is_traced else record.ambient
    other = np.zeros(3)
    if is_traced or call.shaders.frag or call.material.transmission:
        terms: list[LightTerms | EnvironmentTerms] = list(lights)
        if has_environment:
            terms.append(around)
        other = color - record.emissive - ambient - sum(own.diffuse + own.specular for own in terms)

    triangle, part = None, None
    if hit.triangle is not None:
        triangle, part = find_triangle(frame.scene.objects[hit.object], hit.triangle)
    return Probe(
        object=hit.object,
        material=swapped(frame.scene.objects[hit.object], hit.call.submesh.material),
        part=part,
        triangle=triangle,
        position=hit.position,
        lit_at=record.lit_at + frame.origin,
        uv=record.uv,
        N=record.normal,
        V=vectors[0, 0],
        emissive=record.emissive,
        ambient=ambient,
        lights=lights,
        environment=around if has_environment else None,
        other=other,
        color=color,
        effects=_effects(lit, targets, x, y, fragment),
        opacity=float(record.color[3]),
        output=again(lit, as_written=True).color if call.shaders.frag else record.color,
        shading=call.shaders.shading,
        corners=_corners(frame, targets, hit, fragment),
        spaces=spaces_of(frame, frame.draw_list.instances[hit.object + 1], hit.position),
    )


def _terms(vectors: Array, alone: FragmentRecord) -> LightTerms:
    _, L, R, H = vectors
    return LightTerms(L=L, R=R, H=H, diffuse=alone.diffuse, specular=alone.specular)


def _effects(
    lit: LitFrame, targets: RenderTargets, x: int, y: int, fragment: Fragment
) -> dict[str, Array]:
    call, record = fragment
    effects = {}
    for name, settings in _EFFECTS.items():
        plain = {setting: Material.declared[setting].default for setting in settings}
        if any(getattr(call.material, setting) != value for setting, value in plain.items()):
            without = replace(call, material=call.material.replace(**plain))
            found = nearest_fragment(lit, targets, x, y, [without]) or fragment
            effects[name] = record.color[:3] - found.record.color[:3]
    return effects


def _corners(
    frame: ResolvedFrame, targets: RenderTargets, hit: Hit, shaded: Fragment
) -> list[Corner]:
    call, mesh = hit.call, hit.call.mesh.mesh
    if hit.triangle is None or call.shaders.stages:
        return []
    shading = shaded.call.shaders.shading
    vertices = mesh.triangles[hit.triangle]
    P = hit.position - frame.origin
    points = transform_points(call.world_from_object, mesh.positions[vertices] - call.mesh.origin)
    A, B, C = points
    (b, c), *_ = np.linalg.lstsq(np.transpose([B - A, C - A]), P - A)  # P = A + b AB + c AC

    to_eye = frame.view.eye - P if frame.view.perspective else frame.view.view_from_world[2, :3]
    if (np.cross(B - A, C - A) @ to_eye < 0) != call.mirrored:  # a back face turns its normals over
        call = replace(call, normal_matrix=-call.normal_matrix)
    normals = unit(call.normal_matrix @ np.asarray(mesh.normals)[vertices].T).T
    if call.shaders.shading == "flat":
        normals[:] = shaded.record.normal

    corners = []
    for vertex, point, N, weight in zip(vertices, points, normals, (1 - b - c, b, c), strict=True):
        is_lit_there = shading == "gouraud"
        lights = _vertex_lights(frame, targets, call, vertex, point, N) if is_lit_there else []
        corners.append(Corner(point + frame.origin, float(weight), N, lights))
    return corners


def _vertex_lights(
    frame: ResolvedFrame,
    targets: RenderTargets,
    call: DrawCall,
    vertex: int,
    position: Array,
    normal: Array,
) -> list[LightTerms]:
    """Draw one vertex as a point, whose fragments get just what the vertex shader wrote."""
    point = replace(
        call,
        submesh=call.submesh._replace(kind="points", first=0, size=1),
        indices=frame.gpu.ctx.buffer(np.array([vertex], np.uint32)),
        features=(*call.features, *_PER_FRAGMENT),
        translucent=False,
    )
    # So wide a view that rounding cannot move the vertex from its middle.
    side = call.bounds.radius
    clip_from_view = projection(side, side, -side, side, perspective=False)
    view = View(position, position, translation(-position), clip_from_view, -side, side, False)
    uncut = replace(frame, scene=frame.scene.replace(section=None))
    vectors = _vectors(frame, targets, position, normal)
    around = prepare_environment(frame)  # a sun takes its energy from the same tables
    terms = []
    for index in range(len(frame.lights_and_sun)):
        alone, inputs = _lit_by_one(LitFrame(uncut, frame.light_inputs | around), index)
        target = cleared_block(targets)
        aim(target, (0, 0, BLOCK, BLOCK))
        draw_meshes(alone, [point], Pass("probe", view, inputs))
        terms.append(_terms(vectors[index], FragmentRecord.at(target, BLOCK // 2, BLOCK // 2)))
    return terms


def _lit_by_one(lit: LitFrame, index: int) -> LitFrame:
    """Put out the other lights. They stay in the frame, so that the same programs draw it."""
    lights = [
        placed if number == index else placed._replace(light=placed.light.replace(intensity=0))
        for number, placed in enumerate(lit.frame.lights_and_sun)
    ]
    dark = lit.frame.scene.replace(ambient=0, sky_light=0, ground_light=0)  # which glass mirrors
    alone = replace(lit.frame, scene=dark, lights=lights, sun=None)
    return LitFrame(alone, lit.inputs | _NO_ENVIRONMENT)


def _vectors(frame: ResolvedFrame, targets: RenderTargets, position: Array, normal: Array) -> Array:
    """Return V, L, R and H for each light. With no lights there is still a row, for V."""
    rows = Rect(0, 0, 4, max(len(frame.lights_and_sun), 1))
    target = targets.get("probe vectors", "float", size=rows[2:])
    aim(target, rows)
    frame.gpu.ctx.enable_only(0)
    frame.gpu.write_blocks(frame.light_inputs.blocks)
    frame.gpu.programs.run_screen(
        "probe_vectors", frame.light_inputs.macros, u_Position=position, u_Normal=normal
    )
    return read(target, rows)[:, :, :3].astype(np.float64)
