"""`indirect = radiosity`: light is gathered at vertices once, and the rasteriser interpolates it
for every view.
"""

import copy
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from renderer.errors import RendererWarning
from renderer.geometry.solids import is_solid
from renderer.geometry.vectors import Floats
from renderer.render.draw_list import DrawCall
from renderer.render.state import FrameState, ShaderInputs
from renderer.render.trace.background import Job, saying
from renderer.render.trace.gather import cast_rays, gathered_light
from renderer.render.trace.patches import Cast, Patches, make_patches
from renderer.render.trace.programs import refuse_untraceable
from renderer.render.trace.soup import COLUMNS, Soup
from renderer.render.trace.world import World, build_world, has_world, world_of
from renderer.scene.camera import Camera
from renderer.scene.color import srgb_from_linear
from renderer.scene.lights import Light, default_rig
from renderer.scene.mesh import Mesh
from renderer.scene.placed_light import place_light
from renderer.scene.placement import translation
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.view import view_of

_ROW = 4096  # texels, as lib/extra_attributes.glsl reads them
# Triangles; the inside of a smaller solid costs less than gathering again on the way in.
_LARGE = 10_000
_KEPT = 4  # solutions, for comparing
_SETTINGS = (
    "bounces",
    "ambient",
    "sky_light",
    "ground_light",
    "environment_intensity",
    "environment_rotate",
    "section",
)

Solution = tuple[object, dict[str, moderngl.Texture]]  # what it depends on, and its light


@dataclass
class _Solved:
    patches: Patches
    calls: list[DrawCall]
    solids: list[int]  # the numbers of the calls whose back faces show only from inside
    solutions: list[Solution]  # newest first


_patching: WeakKeyDictionary[World, Job[_Solved]] = WeakKeyDictionary()
_solved: WeakKeyDictionary[World, _Solved] = WeakKeyDictionary()


def with_radiosity(frame: FrameState) -> FrameState:
    """Return a frame that draws the patches in place of the scene's triangles.

    A draft does not wait. It takes the latest light that was gathered for its objects, or stays as
    it is.
    """
    if not frame.is_draft:
        list(solve(frame))
        _warn_indoors(frame)
    elif not _solutions(frame):
        return frame
    solved, lit = _solved[world_of(frame)], copy.copy(frame)
    # Or bounced light would not match direct light.
    lit.scene = frame.scene.replace(shadows=True, occlusion=False)
    lit.own_calls = [
        *solved.calls,
        *(call for call in frame.draw_list.calls if call.submesh.kind != "triangles"),
    ]
    textures = solved.solutions[0][1]
    lit.gathered = ShaderInputs(
        {"renderer_Gathered": textures["bounced" if frame.scene.view == "indirect" else "all"]}
    )
    return lit


def is_solved(frame: FrameState) -> bool:
    return any(key == _key(frame) for key, _ in _solutions(frame))


def _solutions(frame: FrameState) -> list[Solution]:
    return (
        _solved[world_of(frame)].solutions
        if has_world(frame) and world_of(frame) in _solved
        else []
    )


def solve(frame: FrameState) -> Iterator[float]:
    """Gather the light, unless that has been done.

    Yield the share that is done, after each short draw.
    """
    refuse_untraceable(frame)
    yield from saying(0, build_world(frame))
    world = world_of(frame)
    if world not in _patching:
        _patching[world] = Job(partial(_unsolved, world.soup))
    _solved[world] = yield from saying(0, _patching[world].wait(partial(cast_rays, frame)))
    solved, key = _solved[world], _key(frame)
    textures = next((textures for known, textures in solved.solutions if known == key), None)
    if textures is None:
        gathered = yield from gathered_light(
            _with_fixed_lights(frame), solved.patches, _shut(frame)
        )
        parts = dict(zip(("all", "bounced"), gathered, strict=True))
        textures = {
            name: _texture(frame.gpu.ctx, light, solved.patches) for name, light in parts.items()
        }
    solved.solutions = [
        (key, textures),
        *(each for each in solved.solutions if each[1] is not textures),
    ][:_KEPT]


def _unsolved(soup: Soup, cast: Cast) -> _Solved:
    patches = make_patches(soup, cast)
    meshes = {call.mesh for call in soup.calls if len(call.mesh.mesh.triangles) >= _LARGE}
    closed = {each for each in meshes if is_solid(each.mesh.positions, each.mesh.triangles)}
    solids = [
        number
        for number, call in enumerate(soup.calls)
        if call.mesh in closed and not call.has_windows
    ]
    return _Solved(patches, _calls(soup, patches), solids, [])


def _shut(frame: FrameState) -> list[int]:
    """Return the calls whose back faces this view cannot show.

    Paths inside a solid are the longest of all.
    """
    is_outside = (
        frame.view.depth_span(frame.bounds)[0] > frame.view.near and not frame.scene.section
    )
    return _solved[world_of(frame)].solids if is_outside else []


def _with_fixed_lights(frame: FrameState) -> FrameState:
    """The light is the same from every view, so lights that follow the camera bounce as from the
    default one.
    """
    fixed, world_from_view = copy.copy(frame), view_of(Camera(), frame.bounds, 1).world_from_view
    fixed.lights = [place_light(light, world_from_view, frame.bounds) for light in _lights(frame)]
    return fixed


def _lights(frame: FrameState) -> list[Light]:
    """Indoors, the default rig has a lamp that changes as the eye nears a wall.

    That must not start the work again.
    """
    lights, rig = (
        [placed.light for placed in frame.lights],
        default_rig() if frame.scene.lights is None else [],
    )
    return [*rig, *lights[len(rig) :]]


def _warn_indoors(frame: FrameState) -> None:
    is_inside = (frame.bounds.low < frame.view.eye).all() and (
        frame.view.eye < frame.bounds.high
    ).all()
    if is_inside and any(placed.light.follow_camera for placed in frame.lights):
        warnings.warn(
            "indirect = radiosity: lights that follow the camera, as the default ones do, "
            "bounce as if it were outside "
            "the scene; give the scene fixed lights, or use indirect = path",
            RendererWarning,
            stacklevel=1,
        )


def _key(frame: FrameState) -> object:
    """Return all that the light depends on, apart from the objects."""
    scene = frame.scene
    key: list[Any] = [
        frame.environment,
        _shut(frame),
        *(getattr(scene, name) for name in _SETTINGS),
    ]
    key += [(light.type, dict(vars(light))) for light in _lights(frame)]
    if call := next((call for call in world_of(frame).calls if call.shaders.files), None):
        version = frame.gpu.programs.version_of(call.shaders)
        reads_time = any("time" in name.lower() for name in version.traits.uniforms)
        key += [
            dict(version.reader.files),
            repr((scene.parameters, call.parameters)),
            reads_time and scene.time,
        ]
    return key


def _calls(soup: Soup, patches: Patches) -> list[DrawCall]:
    """Return the scene's calls, each for its part of one mesh in world space.

    Every one is shaded per fragment.
    """
    vertices, triangles, parents = patches.mesh
    features = {name for call in soup.calls for name, is_on in call.features if is_on}
    arrays: dict[str, Any] = {name: vertices[:, columns] for name, columns in COLUMNS.items()}
    colors = arrays.pop("colors")
    if "HAS_VERTEX_COLORS" in features:
        arrays["colors"] = np.hstack([srgb_from_linear(colors[:, :3]), colors[:, 3:]])
    mesh = PreparedMesh(Mesh(triangles=triangles, keep_winding=True, **arrays))
    starts = np.searchsorted(parents, soup.starts).tolist()
    mesh.submeshes = [
        Submesh("triangles", None, first, end - first) for first, end in pairwise(starts)
    ]
    return [
        call._replace(
            mesh=mesh,
            submesh=submesh,
            shaders=call.shaders._replace(shading="phong"),
            world_from_object=translation(mesh.origin),
            normal_matrix=np.eye(3),
            mirrored=False,
            features=(*call.features, ("RENDERER_RADIOSITY", True)),
        )
        for call, submesh in zip(soup.calls, mesh.submeshes, strict=False)
    ]


def _texture(ctx: moderngl.Context, light: Floats, patches: Patches) -> moderngl.Texture:
    """Return two texels for each vertex: the light on its front, and on its back."""
    points = patches.point_of.ravel()
    texels = np.zeros((-(-len(points) // _ROW) * _ROW, 4), np.float32)
    texels[: len(points), :3] = light.take(points, axis=1).T
    return ctx.texture((_ROW, len(texels) // _ROW), 4, texels, dtype="f4")
