"""Gathering light at the points of patches.py, and smoothing it."""

import math
from collections.abc import Generator

import moderngl
import numpy as np

from renderer.geometry.bvh import curve_order
from renderer.geometry.vectors import Floats, Indices, cross, gather
from renderer.gpu.targets import Rect, RenderTargets, aim, read
from renderer.render.state import FrameState, ShaderInputs
from renderer.render.trace.background import Steps, aside, saying
from renderer.render.trace.patches import Patches
from renderer.render.trace.programs import traced_program
from renderer.render.trace.soup import Soup
from renderer.render.trace.tables import Table
from renderer.render.trace.tracer import Tracer, warn_if_cut_short
from renderer.render.trace.world import world_of

_PATHS = 1 << 19  # in all, unless that leaves a point with fewer than the least
_LEAST, _MOST = 8, 512  # for each point
_CROWD = 1 << 17  # points; more are each so small on the screen that half the least will do
_TRIAL, _TRIAL_PATHS = 1 << 15, 64  # paths in all, and those that a region needs to count as dark
_AT_ONCE = 1 << 15  # rays or points; two texels each fill the smallest table that OpenGL allows
_SMOOTHINGS = 7
_NOISE_WEIGHT = 0.04


def cast_rays(frame: FrameState, origins: Floats, ways: Floats) -> Steps[Floats]:
    """Return the share of its way that each ray gets."""
    rays, shares = np.zeros((len(origins), 2, 4), np.float32), np.ones(len(origins), np.float32)
    rays[:, 0, :3], rays[:, 1, :3] = origins, ways
    for first in range(0, len(rays), _AT_ONCE):
        shares[first : first + _AT_ONCE] = _cast(frame, rays[first : first + _AT_ONCE])
        yield
    return shares


def _cast(frame: FrameState, rays: Floats) -> Floats:
    ctx, world = frame.gpu.ctx, world_of(frame)
    macros = (*world.tree_macros, ("RENDERER_CUT", 0))
    program, target = (
        traced_program(frame, "contacts", [], macros),
        _target(ctx, len(rays), "one float"),
    )
    table, triangle = Table(ctx, rays), ctx.vertex_array(program.gl, [])
    program.bind(world.uniforms | {"u_Points": table, "u_Width": target.width})
    aim(target, (0, 0, *target.size))
    ctx.enable_only(0)
    triangle.render(moderngl.TRIANGLES, 3)
    return read(target, Rect(0, 0, *target.size), channels=1).ravel()[: len(rays)]


def gathered_light(
    frame: FrameState, patches: Patches, shut: list[int]
) -> Generator[float, None, Floats]:
    """Yield the share that is done.

    Return (all of it, what has bounced) x RGB x points: the irradiance over pi.

    The back faces of the `shut` calls are left dark.
    """
    tracer, points = Tracer(frame, "vertices", ShaderInputs(), with_sun=False), patches.points
    corners = patches.point_of.take(patches.mesh.triangles, axis=0)  # triangles x 3 x 2 sides
    triangles = corners.transpose(2, 0, 1).reshape(-1, 3)

    # Half of most scenes is the inside of solid objects. A trial finds the regions that no light
    # reaches.
    regions = yield from saying(0, aside(_regions, world_of(frame).soup, patches, corners))
    tried = np.linspace(0, len(points), _TRIAL, endpoint=False).astype(np.intp)
    trial = yield from _follow(frame, tracer, points[tried], 1, (0, 0))
    found, asked = (
        np.bincount(regions[tried], weights, regions.max() + 1) for weights in (trial[0, 3], None)
    )
    is_lit = ((found > 0) | (asked < _TRIAL_PATHS))[regions]
    is_seen = np.zeros(len(points), bool)
    is_open = np.isin(world_of(frame).soup.owners[patches.mesh.parents], shut, invert=True)
    is_seen[corners[:, :, 0]] = is_seen[corners[is_open, :, 1]] = True
    is_lit &= is_seen

    counts = yield from saying(0, aside(_path_counts, points, triangles, is_lit))
    # neighbours' rays meet the same boxes.
    order = yield from saying(0, aside(curve_order, points[:, 0, :3].T))
    light, done = np.zeros((2, 4, len(points)), np.float32), 0
    for count in np.flatnonzero(np.bincount(counts[is_lit])).tolist():
        alike = order[counts[order] == count]
        for chosen in np.split(alike, range(_AT_ONCE, len(alike), _AT_ONCE)):
            shares = done / counts.sum(), (done := done + count * len(chosen)) / counts.sum()
            light[:, :, chosen] = yield from _follow(frame, tracer, points[chosen], count, shares)
    variances = np.maximum(light[:, 3] - light[:, :3].mean(axis=1) ** 2, 0) / np.maximum(
        counts - 1, 1
    )
    triangles = triangles[is_lit.take(triangles) @ np.ones(3, bool)]
    both = zip(light[:, :3], variances, strict=True)
    return (
        yield from saying(
            1, aside(lambda: np.array([_smoothed(*each, triangles) for each in both]))
        )
    )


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
    frame: FrameState, tracer: Tracer, points: Floats, count: int, shares: tuple[float, float]
) -> Generator[float, None, Floats]:
    """Return the means of what vertices.frag writes, as 2 x 4 x points.

    What is yielded runs between the shares.
    """
    ctx = frame.gpu.ctx
    target, table = _target(ctx, len(points), "float", "float", "one float"), Table(ctx, points)
    for number, share in enumerate(np.linspace(*shares, count, endpoint=False).tolist()):
        yield from (
            share
            for _ in tracer.add_sample(number, count, target, u_Points=table, u_Width=target.width)
        )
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
    target.clear()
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
