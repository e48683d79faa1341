"""`indirect = radiosity`: light is gathered at vertices once, and interpolated for every view."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import moderngl
import numpy as np

from renderer.geometry.solids import is_solid
from renderer.geometry.vectors import Floats
from renderer.render.cache import cached, cached_steps
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.path_tracing.gather import cast_rays, gathered_light, has_bumps
from renderer.render.path_tracing.jobs import Job, finish, with_progress
from renderer.render.path_tracing.patches import Cast, Patches, make_patches
from renderer.render.path_tracing.programs import refuse_untraceable
from renderer.render.path_tracing.soup import COLUMNS, Soup
from renderer.render.path_tracing.tracer import Tracer
from renderer.render.path_tracing.world import World, build_world, finished_world
from renderer.render.resolved import ResolvedFrame
from renderer.scene.camera import Camera
from renderer.scene.color import srgb_from_linear
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Bounds, translation
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.view import view_of

_ROW = 4096  # texels, as lib/extra_attributes.glsl reads them
_KEPT = 4  # solutions, for comparing

Solution = dict[str, moderngl.Texture]  # "all" the light at each vertex, and what has "bounced"


@dataclass(frozen=True, eq=False)
class _Patched:
    soup: Soup
    patches: Patches
    calls: list[DrawCall]
    solids: list[int]  # the numbers of the calls whose back faces show only from inside


def with_radiosity(frame: ResolvedFrame) -> tuple[ResolvedFrame, ShaderInputs]:
    """Return a frame that draws the patches in place of the scene's triangles, and their light.

    A draft does not wait. It takes the latest light that was gathered, or stays as it is.
    """
    if not frame.is_draft:
        finish(solve(frame))
    patched = _finished_patches(frame)
    if not (patched and (solution := _gather.latest(patched))):
        return frame, ShaderInputs()
    thin = [call for call in frame.draw_list.calls if call.submesh.kind != "triangles"]
    scene = frame.scene.replace(shadows=True, occlusion=False)  # as the bounced light has them
    gathered = solution["bounced" if scene.view == "indirect" else "all"]
    lit = replace(frame, scene=scene, calls=[*patched.calls, *thin])
    return lit, ShaderInputs({"renderer_Gathered": gathered})


def is_solved(frame: ResolvedFrame) -> bool:
    world, patched = finished_world(frame), _finished_patches(frame)
    if not (world and patched and _gather.latest(patched)):
        return False
    return _gather.has(patched, _tracer(frame, world), _closed(frame, patched))


def solve(frame: ResolvedFrame) -> Generator[float, None, None]:
    """Gather the light, unless that has been done. After each short draw, yield the share done."""
    refuse_untraceable(frame)
    world = yield from with_progress(0, build_world(frame))
    patching = _patching(world).wait(partial(cast_rays, frame.gpu, world))
    patched = yield from with_progress(0, patching)
    yield from _gather(patched, _tracer(frame, world), _closed(frame, patched))


@cached
def _patching(world: World) -> Job[_Patched]:
    return Job(partial(_patch, world.soup))


def _finished_patches(frame: ResolvedFrame) -> _Patched | None:
    world = finished_world(frame)
    job: Job[_Patched] | None = _patching.latest(world) if world else None
    return job.result if job else None


def _patch(soup: Soup, cast: Cast) -> _Patched:
    patches = make_patches(soup, cast)
    meshes = {call.mesh for call in soup.calls}
    closed = {
        each
        for each in meshes
        if each.is_a_cap or is_solid(each.mesh.positions, each.mesh.triangles)
    }
    calls = enumerate(soup.calls)
    solids = [number for number, call in calls if call.mesh in closed and not call.has_windows]
    return _Patched(soup, patches, _calls(soup, patches), solids)


@cached_steps(kept=_KEPT)
def _gather(
    patched: _Patched, tracer: Tracer, closed: list[int]
) -> Generator[float, None, Solution]:
    light, bounced, slopes = yield from gathered_light(
        tracer, patched.soup, patched.patches, closed
    )
    upload = partial(_texture, tracer.gpu.ctx, patched.patches)
    return {"all": upload(light, slopes), "bounced": upload(bounced, 0 * slopes)}


def _tracer(frame: ResolvedFrame, world: World) -> Tracer:
    """The light does not depend on the view, unless a light follows it. So every frame gives the
    same one, and a move of the camera alone leaves the tracer's key as it is.
    """
    fixed = replace(frame, view=view_of(Camera(), frame.bounds, 1))
    return Tracer(fixed, world, "vertices", ShaderInputs(), sun_in_sky=False)


def _closed(frame: ResolvedFrame, patched: _Patched) -> list[int]:
    """Return the calls whose back faces this view cannot show. Paths in a solid are the longest."""
    if frame.scene.section and not frame.scene.section_caps:
        return []
    calls = patched.soup.calls
    return [number for number in patched.solids if _is_outside(frame, calls[number].bounds)]


def _is_outside(frame: ResolvedFrame, bounds: Bounds) -> bool:
    """Say whether no part of the near plane is in a box, whichever way the camera turns."""
    view = frame.view
    if view.depth_span(bounds)[0] > view.near:
        return True
    if not view.perspective:
        return False
    _, to_corners = view.rays(np.array([-1.0, -1, 1, 1]), np.array([-1.0, 1, -1, 1]))
    reach = view.near * np.linalg.norm(to_corners, axis=1).max() + frame.scene.camera.aperture
    return bool(math.dist(view.eye, np.clip(view.eye, bounds.low, bounds.high)) > reach)


def _calls(soup: Soup, patches: Patches) -> list[DrawCall]:
    """Return the scene's calls, each for its part of one mesh in world space.

    Every one is shaded per fragment. Their bounds and windows are those of that whole mesh, which
    may be a solid though no object is.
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
    bounds = Bounds.around([call.bounds for call in soup.calls])
    is_mixed = len({call.material.transmission > 0 for call in soup.calls}) > 1
    has_windows = is_mixed or any(call.has_windows for call in soup.calls)
    return [
        replace(
            call,
            mesh=mesh,
            submesh=submesh,
            shaders=call.shaders._replace(shading="phong"),
            world_from_object=translation(mesh.origin),
            normal_matrix=np.eye(3),
            mirrored=False,
            bounds=bounds,
            has_windows=has_windows,
            features=(
                *call.features,
                ("RENDERER_RADIOSITY", True),
                ("RENDERER_GATHERED_SLOPES", has_bumps(call)),
            ),
        )
        for call, submesh in zip(soup.calls, mesh.submeshes, strict=False)
    ]


def _texture(
    ctx: moderngl.Context, patches: Patches, light: Floats, slopes: Floats
) -> moderngl.Texture:
    """Return two texels for each vertex, its front and its back. The slopes follow the light."""
    points = patches.point_of.ravel()
    texels = np.zeros((2, -(-len(points) // _ROW) * _ROW, 4), np.float32)
    texels[0, : len(points), :3] = light.take(points, axis=1).T
    texels[1, : len(points), :3] = slopes.take(points, axis=1).T
    return ctx.texture((_ROW, texels.size // 4 // _ROW), 4, texels, dtype="f4")
