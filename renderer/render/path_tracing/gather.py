"""Gathering light at the points of patches.py, with more paths where it is hard to find."""

import math
from collections.abc import Generator
from typing import NamedTuple

import moderngl
import numpy as np

from renderer.geometry.bvh import curve_order
from renderer.geometry.topology import components
from renderer.geometry.vectors import Floats, Indices
from renderer.gpu.device import Gpu
from renderer.gpu.tables import upload_table
from renderer.gpu.targets import Rect, RenderTargets, aim, clear, read
from renderer.render.draw_list import DrawCall
from renderer.render.path_tracing.jobs import Steps, in_background, with_progress
from renderer.render.path_tracing.patches import Patches
from renderer.render.path_tracing.programs import traced_program
from renderer.render.path_tracing.smoothing import (
    NOISE,
    POINTS_A_STEP,
    Web,
    smoothed,
    spacing,
    visible_noise,
    web_of,
)
from renderer.render.path_tracing.soup import Soup
from renderer.render.path_tracing.tracer import Tracer, warn_if_cut_short
from renderer.render.path_tracing.world import World

_PATHS = 1 << 19  # at first, unless that leaves a point with fewer than the least
_LEAST, _MOST = 8, 512  # for each point
_CROWD = 1 << 16  # points; more are each so small on the screen that half the least will do
_TRIAL, _TRIAL_PATHS = 1 << 15, 256  # paths in all, and the fewest that show a sheet to be dark
_WIDE_BLUR = 14  # steps of smoothing
_FURTHER_TIMES, _MOST_TIMES = 6, 32  # the most further paths, in all and for a point, to the first
_AT_ONCE = 1 << 15  # rays or points; two texels each fill the smallest table that OpenGL allows
_STEEPEST = 4  # of the slopes that path.glsl gives
_IN_TURN = 64  # paths from one texel; a point with more has several texels


class _Round(NamedTuple):
    start: float  # the share of the whole work that is done before it
    end: float
    seed: int


_FIRST, _FURTHER = _Round(0, 0.8, seed=0), _Round(0.8, 1, seed=1 << 28)


class Gathered(NamedTuple):
    """Each is 3 x points."""

    light: Floats  # the irradiance over pi
    bounced: Floats  # the part of it that has bounced
    slopes: Floats  # the share by which the light grows as the normal leans along X, Y and Z


def cast_rays(gpu: Gpu, world: World, origins: Floats, ways: Floats) -> Steps[Floats]:
    """Return the share of its way that each ray gets."""
    rays = np.zeros((len(origins), 2, 4), np.float32)
    rays[:, 0, :3], rays[:, 1, :3] = origins, ways
    shares = np.ones(len(origins), np.float32)
    for first in range(0, len(rays), _AT_ONCE):
        shares[first : first + _AT_ONCE] = _cast(gpu, world, rays[first : first + _AT_ONCE])
        yield
    return shares


def _cast(gpu: Gpu, world: World, rays: Floats) -> Floats:
    ctx = gpu.ctx
    program = traced_program(gpu, "contacts", [], (*world.tree.macros, ("RENDERER_CUT", 0)))
    target = _target(ctx, len(rays), "one float")
    table = upload_table(ctx, rays)
    triangle = ctx.vertex_array(program.gl, [])
    program.bind(world.tree.uniforms | {"u_Points": table, "u_Width": target.width})
    aim(target, (0, 0, *target.size))
    ctx.enable_only(0)
    triangle.render(moderngl.TRIANGLES, 3)
    return read(target, Rect(0, 0, *target.size), channels=1).ravel()[: len(rays)]


def gathered_light(
    tracer: Tracer, soup: Soup, patches: Patches, closed: list[int]
) -> Generator[float, None, Gathered]:
    """Yield the share that is done. The back faces of the `closed` calls are left dark."""
    points = patches.points
    triangles = yield from with_progress(
        0, in_background(_sides_seen, soup, patches, closed, tracer.section)
    )
    triangles = yield from _reached_by_light(tracer, points, triangles)
    web = yield from with_progress(0, in_background(web_of, points[:, 0, :3], triangles))
    # Neighbours' rays meet the same boxes.
    order = yield from with_progress(0, in_background(curve_order, points[:, 0, :3].T))

    counts = _first_counts(web)
    sums = yield from _follow_all(tracer, points, order, counts, _FIRST)
    noise = yield from with_progress(_FIRST.end, in_background(_noise, web, sums, counts))
    if (more := _further_counts(counts, noise * spacing(web))).any():
        sums += yield from _follow_all(tracer, points, order, more, _FURTHER)
        counts = counts + more
        noise = yield from with_progress(1, in_background(_noise, web, sums, counts))

    def smooth_all() -> Gathered:
        everything, bounced = (_mean_and_variance(own, counts) for own in sums[:2])
        slopes = np.zeros((3, len(points)))
        if any(map(has_bumps, soup.calls)):
            slopes = _slopes(web, sums[2, 1:] / np.maximum(counts, 1), *everything, noise)
        return Gathered(smoothed(web, *everything, noise), smoothed(web, *bounced, noise), slopes)

    return (yield from with_progress(1, in_background(smooth_all)))


def has_bumps(call: DrawCall) -> bool:
    return bool(call.material.normal_map or call.material.height_map)


def _slopes(web: Web, growth: Floats, light: Floats, variance: Floats, noise: Floats) -> Floats:
    """Return the growth of the light as a share of it, with both smoothed alike."""
    # Smoothing is for what is never under 0, so add as much as the steepest slope can take away.
    level = _STEEPEST * light.mean(axis=0)
    both = smoothed(web, np.vstack([level + growth, level]), _STEEPEST**2 * variance, noise)
    return np.asarray(_STEEPEST * (both[:3] - both[3]) / np.maximum(both[3], 1e-30))


def _sides_seen(soup: Soup, patches: Patches, closed: list[int], section: Floats) -> Indices:
    """Return the points at the corners of each side of a triangle that some view may show."""
    corners = patches.point_of.take(patches.mesh.triangles, axis=0)  # triangles x 3 x 2 sides
    culled = [number for number, call in enumerate(soup.calls) if call.material.cull == "back"]
    is_open = np.isin(soup.owners[patches.mesh.parents], closed + culled, invert=True)
    is_cut_away = patches.mesh.vertices[:, :3] @ section[:3] + section[3] > 0
    is_kept = ~is_cut_away.take(patches.mesh.triangles).all(axis=1)
    return np.concatenate([corners[is_kept, :, 0], corners[is_kept & is_open, :, 1]])


def _reached_by_light(
    tracer: Tracer, points: Floats, triangles: Indices
) -> Generator[float, None, Indices]:
    """Much of most scenes is dark, such as the inside of a box. A trial finds the other triangles.

    It judges whole sheets, which end at creases and contacts, so that no dark patch is left in one.
    """
    links = triangles[:, :2].ravel(), triangles[:, 1:].ravel()
    sheets = yield from with_progress(0, in_background(components, len(points), *links))
    corners = triangles.ravel()
    tried = corners[np.linspace(0, len(corners), _TRIAL, endpoint=False).astype(np.intp)]
    trial = yield from _follow(tracer, points[tried], 1, _Round(0, 0, seed=0))
    light = trial[0, :3].mean(axis=0, dtype=float)
    asked = np.bincount(sheets[tried], minlength=len(points))
    found = np.bincount(sheets[tried], light, len(points))
    squares = np.bincount(sheets[tried], light**2, len(points))
    # Where few paths find the light, as under a skylight, it takes many to be sure of the dark.
    finders = found**2 / np.maximum(squares, 1e-300)
    rarest = (asked / np.maximum(finders, 1))[finders > 2].max(initial=1)
    is_lit = (found > 0) | (asked < max(_TRIAL_PATHS, 16 * rarest))
    return np.asarray(triangles[is_lit[sheets[triangles[:, 0]]]])


def _first_counts(web: Web) -> Indices:
    """Noise shows most where points are far apart, so those get the most paths."""
    is_used = np.bincount(web.starts, minlength=len(web.areas)) > 0
    used = max(int(is_used.sum()), 1)
    weights = web.areas**0.75
    shares = np.maximum(weights / (weights.sum() or 1), 0.5 / used)  # and none goes short
    least = _LEAST // 2 if used > _CROWD else _LEAST
    return _powers_of_two(np.clip(_PATHS * shares, least, _MOST)) * is_used


def _further_counts(counts: Indices, noise: Floats) -> Indices:
    """Return more paths for the points whose noise only a wide blur would take out."""
    times = np.minimum(noise / (NOISE**2 * POINTS_A_STEP * _WIDE_BLUR), _MOST_TIMES)
    wanted = np.where(times > 2, counts * (times - 1), 0)
    wanted *= min(_FURTHER_TIMES * _PATHS / (wanted.sum() or 1), 1)
    return _powers_of_two(np.maximum(wanted, 1)) * (wanted > 1)


def _powers_of_two(numbers: Floats) -> Indices:
    """Those are the lengths of Sobol's sequence that cover the directions evenly."""
    return np.asarray(2 ** np.round(np.log2(numbers)), np.intp)


def _mean_and_variance(sums: Floats, counts: Indices) -> tuple[Floats, Floats]:
    means = sums / np.maximum(counts, 1)
    light, mean_square = means[:3], means[3]
    spread = np.maximum(mean_square - light.mean(axis=0) ** 2, 0)
    return light, spread / np.maximum(counts - 1, 1)


def _noise(web: Web, sums: Floats, counts: Indices) -> Floats:
    light, variance = _mean_and_variance(sums[0], counts)
    return visible_noise(web, light.mean(axis=0), variance)


def _follow_all(
    tracer: Tracer, points: Floats, order: Indices, counts: Indices, round_: _Round
) -> Generator[float, None, Floats]:
    """Return the sums over each point's own number of paths, as 3 x 4 x points."""
    sums = np.zeros((3, 4, len(points)))
    start = round_.start
    per_path = (round_.end - round_.start) / max(int(counts.sum()), 1)
    in_turn = np.minimum(counts, _IN_TURN)
    for count in np.unique(in_turn[in_turn > 0]).tolist():
        alike = order[in_turn[order] == count]
        alike = alike.repeat(counts[alike] // count)
        for first in range(0, len(alike), _AT_ONCE):
            chosen = alike[first : first + _AT_ONCE]
            part = _Round(start, start + per_path * count * len(chosen), round_.seed + first)
            found = yield from _follow(tracer, points[chosen], count, part)
            np.add.at(sums.T, chosen, found.T)
            start = part.end
    return sums


def _follow(
    tracer: Tracer, points: Floats, count: int, round_: _Round
) -> Generator[float, None, Floats]:
    """Return the sums of what vertices.frag writes, as 3 x 4 x points."""
    ctx = tracer.gpu.ctx
    target = _target(ctx, len(points), "float", "float", "float")
    uniforms = {
        "u_Points": upload_table(ctx, points),
        "u_Width": target.width,
        "u_Seed": round_.seed,
    }
    shares = np.linspace(round_.start, round_.end, count, endpoint=False)
    for number, share in enumerate(shares.tolist()):
        yield from with_progress(share, tracer.add_sample(number, count, target, **uniforms))
    warn_if_cut_short(target)
    sums = [
        read(target, Rect(0, 0, *target.size), index).reshape(-1, 4)[: len(points)].T
        for index in range(3)
    ]
    return np.array(sums)


def _target(ctx: moderngl.Context, count: int, *formats: str) -> moderngl.Framebuffer:
    # Narrow, so that the texels that run together are near in the list.
    width = 4 * (math.isqrt(count) // 32 + 1)
    target = RenderTargets(ctx).get("points", *formats, size=(width, -(-count // width)))
    clear(target)
    return target
