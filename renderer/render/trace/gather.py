"""Gathering light at the points of patches.py, and smoothing it."""

import math
from collections.abc import Generator

import moderngl
import numpy as np

from renderer.geometry.vectors import Floats, Indices
from renderer.gpu.targets import Rect, RenderTargets, aim, read
from renderer.render.state import FrameState, ShaderInputs
from renderer.render.trace.patches import Patches
from renderer.render.trace.programs import traced_program
from renderer.render.trace.tables import Table
from renderer.render.trace.tracer import Tracer, pieces
from renderer.render.trace.world import world_of

_PATHS = 1 << 19  # in all, unless that leaves a point with fewer than the least
_LEAST, _MOST = 16, 1024  # for each point
_TRIAL = 2  # paths for each point, to find the sides of objects that no light reaches
_WIDTH = 128  # of the framebuffer, at least
_SMOOTHINGS = 6
_NOISE_WEIGHT = 0.15


def cast_rays(frame: FrameState, origins: Floats, ways: Floats) -> Floats:
    """Return the share of its way that each ray gets."""
    ctx, world = frame.gpu.ctx, world_of(frame)
    if not len(origins):
        return np.ones(0, np.float32)
    rays = np.zeros((len(origins), 2, 4), np.float32)
    rays[:, 0, :3], rays[:, 1, :3] = origins, ways
    macros = (*world.tree_macros, ("RENDERER_CUT", 0))
    program, target = traced_program(frame, "contacts", [], macros), _target(ctx, len(rays), "one float")
    table, triangle = Table(ctx, rays), ctx.vertex_array(program.gl, [])
    program.bind(world.uniforms | {"u_Points": table, "u_Width": target.width})
    ctx.enable_only(0)
    for piece in pieces(frame, target.size, cheap=True):
        aim(target, piece)
        triangle.render(moderngl.TRIANGLES, 3)
        ctx.finish()
    return read(target, Rect(0, 0, *target.size), channels=1).ravel()[: len(rays)]


def gathered_light(frame: FrameState, patches: Patches) -> Generator[float, None, Floats]:
    """Yield the share that is done. Return (all of it, what has bounced) x RGB x points: the irradiance over pi."""
    tracer, points = Tracer(frame, "vertices", ShaderInputs(), with_sun=False), patches.points
    corners = patches.point_of.take(patches.mesh.triangles, axis=0)  # triangles x 3 x 2 sides
    sides = np.zeros(len(points), np.intp)
    sides[corners] = 2 * world_of(frame).owners[patches.mesh.parents, None, None] + np.arange(2)

    trial = yield from _follow(frame, tracer, points, _TRIAL, share=0)
    is_dark = (np.bincount(sides, trial[:, 3].sum(axis=0)) == 0) & (np.bincount(sides) > 256)
    lit = np.flatnonzero(~is_dark[sides])
    light = np.zeros((2, 4, len(points)), np.float32)
    if len(lit):
        count = min(max(2 ** round(math.log2(_PATHS / len(lit))), _LEAST), _MOST)
        light[:, :, lit] = yield from _follow(frame, tracer, points[lit], count, share=1)
        variances = np.maximum(light[:, 3] - light[:, :3].mean(axis=1) ** 2, 0) / (count - 1)
        triangles = corners.transpose(2, 0, 1).reshape(-1, 3)
        triangles = triangles[~is_dark[sides[triangles[:, 0]]]]
        for part, variance in zip(light, variances, strict=True):
            part[:3] = _smoothed(part[:3], variance, triangles)
    return light[:, :3]


def _follow(
    frame: FrameState, tracer: Tracer, points: Floats, count: int, share: float
) -> Generator[float, None, Floats]:
    """Return the means of what vertices.frag writes, as 2 x 4 x points."""
    target, table = _target(frame.gpu.ctx, len(points), "float", "float"), Table(frame.gpu.ctx, points)
    for number in range(count):
        for _ in tracer.add_sample(number, target, u_Points=table, u_Width=target.width):
            yield share * number / count
    sums = [read(target, Rect(0, 0, *target.size), index).reshape(-1, 4)[: len(points)].T for index in range(2)]
    return np.asarray(np.array(sums) / count)


def _target(ctx: moderngl.Context, count: int, *formats: str) -> moderngl.Framebuffer:
    width = max(_WIDTH, math.isqrt(count) // 4)
    target = RenderTargets(ctx).get("points", *formats, size=(width, -(-count // width)))
    target.clear()
    return target


def _smoothed(light: Floats, variance: Floats, triangles: Indices) -> Floats:
    """Let light flow along the edges whose ends differ by no more than noise explains, as in denoise.frag."""
    a, b, count = triangles.ravel(), triangles[:, [1, 2, 0]].ravel(), light.shape[1]
    level = light.mean(axis=0)
    unlike = _NOISE_WEIGHT * (level[a] - level[b]) ** 2 / np.maximum(variance[a] + variance[b], 1e-30)
    edges = np.bincount(a, minlength=count).astype(np.float32) + 1
    rates = np.exp(-np.minimum(unlike, 50)) * 0.5 / np.maximum(edges[a], edges[b])

    def spread(values: Floats) -> Floats:
        for _ in range(_SMOOTHINGS):
            flow = rates * (values.take(b) - values.take(a))
            values = values + np.bincount(a, flow, count) - np.bincount(b, flow, count)
        return values

    # That flattens peaks as well as noise, so what it took away is smoothed too, and put back (Tukey's twicing).
    smooth = np.array([spread(channel) for channel in light])
    return np.maximum(smooth + [spread(channel) for channel in light - smooth], smooth / 2)
