"""Gathering light at the points of patches.py, and smoothing it."""

import math
from collections.abc import Generator

import moderngl
import numpy as np

from renderer.geometry.bvh import curve_order
from renderer.geometry.vectors import Floats, Indices, cross, gather
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, RenderTargets, aim, clear, read
from renderer.render.path_tracing.jobs import Steps, in_background, with_progress
from renderer.render.path_tracing.patches import Patches
from renderer.render.path_tracing.programs import traced_program
from renderer.render.path_tracing.soup import Soup
from renderer.render.path_tracing.tables import Table
from renderer.render.path_tracing.tracer import Tracer, warn_if_cut_short
from renderer.render.path_tracing.world import World

_PATHS = 1 << 19  # in all, unless that leaves a point with fewer than the least
_LEAST, _MOST = 8, 512  # for each point
_CROWD = 1 << 17  # points; more are each so small on the screen that half the least will do
_TRIAL, _TRIAL_PATHS = 1 << 15, 64  # paths in all, and those that a region needs to count as dark
_AT_ONCE = 1 << 15  # rays or points; two texels each fill the smallest table that OpenGL allows
_SMOOTHINGS = 7
_NOISE_WEIGHT = 0.04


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
    table = Table(ctx, rays)
    triangle = ctx.vertex_array(program.gl, [])
    program.bind(world.tree.uniforms | {"u_Points": table, "u_Width": target.width})
    aim(target, (0, 0, *target.size))
    ctx.enable_only(0)
    triangle.render(moderngl.TRIANGLES, 3)
    return read(target, Rect(0, 0, *target.size), channels=1).ravel()[: len(rays)]


def gathered_light(
    tracer: Tracer, soup: Soup, patches: Patches, closed: list[int]
) -> Generator[float, None, Floats]:
    """Return the irradiance over pi, as (all of it, what has bounced) x RGB x points.

    Meanwhile, yield the share that is done. The back faces of the `closed` calls are left dark.
    """
    points = patches.points
    corners = patches.point_of.take(patches.mesh.triangles, axis=0)  # triangles x 3 x 2 sides
    triangles = corners.transpose(2, 0, 1).reshape(-1, 3)
    is_lit = yield from _reached_by_light(tracer, soup, patches, corners)
    is_lit &= _may_be_seen(soup, patches, corners, closed)

    counts = yield from with_progress(0, in_background(_path_counts, points, triangles, is_lit))
    # Neighbours' rays meet the same boxes.
    order = yield from with_progress(0, in_background(curve_order, points[:, 0, :3].T))
    light = np.zeros((2, 4, len(points)), np.float32)
    done, total = 0, counts.sum()
    for count in np.flatnonzero(np.bincount(counts[is_lit])).tolist():
        alike = order[counts[order] == count]
        for chosen in np.split(alike, range(_AT_ONCE, len(alike), _AT_ONCE)):
            paths = count * len(chosen)
            shares = done / total, (done + paths) / total
            light[:, :, chosen] = yield from _follow(tracer, points[chosen], count, shares)
            done += paths

    means, mean_squares = light[:, :3], light[:, 3]
    variances = np.maximum(mean_squares - means.mean(axis=1) ** 2, 0) / np.maximum(counts - 1, 1)
    lit_triangles = triangles[is_lit.take(triangles) @ np.ones(3, bool)]

    def smooth_both() -> Floats:
        both = zip(means, variances, strict=True)
        return np.array([_smoothed(mean, variance, lit_triangles) for mean, variance in both])

    return (yield from with_progress(1, in_background(smooth_both)))


def _reached_by_light(
    tracer: Tracer, soup: Soup, patches: Patches, corners: Indices
) -> Generator[float, None, Indices]:
    """Half of most scenes is the inside of solid objects. A trial finds the dark regions."""
    regions = yield from with_progress(0, in_background(_regions, soup, patches, corners))
    tried = np.linspace(0, len(patches.points), _TRIAL, endpoint=False).astype(np.intp)
    trial = yield from _follow(tracer, patches.points[tried], 1, (0, 0))
    found = np.bincount(regions[tried], trial[0, 3], regions.max() + 1)
    asked = np.bincount(regions[tried], minlength=regions.max() + 1)
    return np.asarray(((found > 0) | (asked < _TRIAL_PATHS))[regions])


def _may_be_seen(soup: Soup, patches: Patches, corners: Indices, closed: list[int]) -> Indices:
    is_open = np.isin(soup.owners[patches.mesh.parents], closed, invert=True)
    is_seen = np.zeros(len(patches.points), bool)
    is_seen[corners[:, :, 0]] = True
    is_seen[corners[is_open, :, 1]] = True
    return is_seen


def _regions(soup: Soup, patches: Patches, corners: Indices) -> Indices:
    """Number the points by their draw call, their side of it, and their cell of a coarse grid over
    it.
    """
    sides = np.zeros(len(patches.points), np.intp)
    sides[corners] = 2 * soup.owners[patches.mesh.parents, None, None] + np.arange(2)
    low, size = (
        soup.lows[sides // 2],
        np.maximum(soup.highs - soup.lows, 1e-30).max(axis=1)[sides // 2, None],
    )
    cells = (np.clip((patches.points[:, 0, :3] - low) / size, 0, 0.99) * 4).astype(np.intp)
    return np.asarray(64 * sides + cells @ (16, 4, 1))


def _path_counts(points: Floats, triangles: Indices, is_lit: Indices) -> Indices:
    """Noise shows most where vertices are far apart, so those get the most paths.

    Each count is a power of 2.
    """
    a, b, c = (
        gather(np.ascontiguousarray(points[:, 0, :3]), triangles.T).swapaxes(0, 1).astype(float)
    )
    areas = np.linalg.norm(cross(b - a, c - a), axis=0)
    weights = np.bincount(triangles.ravel(), areas.repeat(3), len(points)) ** 0.75 * is_lit
    # And none goes short.
    shares = np.maximum(weights / (weights.sum() or 1), 0.5 / max(is_lit.sum(), 1))
    wanted = np.clip(_PATHS * shares, _LEAST // 2 if is_lit.sum() > _CROWD else _LEAST, _MOST)
    return np.asarray(2 ** np.round(np.log2(wanted)) * is_lit, np.intp)


def _follow(
    tracer: Tracer, points: Floats, count: int, shares: tuple[float, float]
) -> Generator[float, None, Floats]:
    """Return the means of what vertices.frag writes, as 2 x 4 x points.

    What is yielded runs between the shares.
    """
    ctx = tracer.gpu.ctx
    target, table = _target(ctx, len(points), "float", "float", "one float"), Table(ctx, points)
    for number, share in enumerate(np.linspace(*shares, count, endpoint=False).tolist()):
        steps = tracer.add_sample(number, count, target, u_Points=table, u_Width=target.width)
        yield from with_progress(share, steps)
    warn_if_cut_short(target)
    sums = [
        read(target, Rect(0, 0, *target.size), index).reshape(-1, 4)[: len(points)].T
        for index in range(2)
    ]
    return np.asarray(np.array(sums) / count)


def _target(ctx: moderngl.Context, count: int, *formats: str) -> moderngl.Framebuffer:
    # Narrow, so that the texels that run together are near in the list.
    width = 4 * (math.isqrt(count) // 32 + 1)
    target = RenderTargets(ctx).get("points", *formats, size=(width, -(-count // width)))
    clear(target)
    return target


def _smoothed(light: Floats, variance: Floats, triangles: Indices) -> Floats:
    """Let light flow along the edges whose ends differ by no more than noise explains, as in
    denoise.frag.
    """
    a, b, count = triangles.ravel(), triangles[:, [1, 2, 0]].ravel(), light.shape[1]
    level = light.mean(axis=0)
    edges = np.bincount(a, minlength=count).astype(np.float32) + 1
    # A few paths that all miss would have none.
    variance = (variance + np.bincount(a, variance[b], count)) / edges
    unlike = (
        _NOISE_WEIGHT * (level[a] - level[b]) ** 2 / np.maximum(variance[a] + variance[b], 1e-30)
    )
    rates = np.exp(-np.minimum(unlike, 50)) * 0.5 / np.maximum(edges[a], edges[b])

    def spread(values: Floats) -> Floats:
        for _ in range(_SMOOTHINGS):
            flow = rates * (values.take(b) - values.take(a))
            values = values + np.bincount(a, flow, count) - np.bincount(b, flow, count)
        return values

    # That flattens peaks as well as noise, so what it took away is smoothed too, and put back
    # (Tukey's twicing).
    smooth = np.array([spread(channel) for channel in light])
    restored: Floats = np.maximum(
        smooth + [spread(channel) for channel in light - smooth], smooth / 2
    )
    return restored
