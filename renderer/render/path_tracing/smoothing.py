"""Smoothing the noise out of light that was gathered at points, along the edges between them."""

from typing import NamedTuple

import numpy as np

from renderer.geometry.vectors import Floats, Indices, cross, dot, gather

NOISE = 0.035  # of the light: what may be left after smoothing
POINTS_A_STEP = 1.4  # n steps average about n times this many points
_LEAST_STEPS, _MOST_STEPS = 7, 128
_MOST_WORK = 1 << 22  # points times steps
_NOISE_WEIGHT = 0.04
_BLACK = 0.01
_COARSE = 8000  # points


class Web(NamedTuple):
    """The edges between points. Each triangle gives three."""

    starts: Indices
    ends: Indices
    weights: Floats
    totals: Floats  # of the weights at each point
    areas: Floats  # round each point


def web_of(positions: Floats, triangles: Indices) -> Web:
    """An edge weighs the cotangent of the angle across from it (Pinkall and Polthier 1993).

    So light spreads evenly, whichever way the diagonals of a mesh run.
    """
    corners = gather(np.ascontiguousarray(positions), triangles.T).astype(float)
    across = corners[:, [2, 0, 1]]
    to_start, to_end = corners - across, corners[:, [1, 2, 0]] - across
    normals = cross(to_start[:, 0], to_end[:, 0])
    twice_area = np.sqrt(dot(normals, normals))
    cotangents = dot(to_start, to_end) / np.maximum(twice_area, 1e-300)
    weights = np.clip(cotangents, 0.01, 8).ravel()  # a sliver's would be negative, or enormous

    starts, ends = triangles.T.ravel(), triangles.T[[1, 2, 0]].ravel()
    count = len(positions)
    totals = np.bincount(starts, weights, count) + np.bincount(ends, weights, count)
    areas = np.bincount(starts, np.tile(twice_area / 6, 3), count)
    return Web(starts, ends, weights, np.maximum(totals, 0.01), areas)


def spacing(web: Web) -> Floats:
    """Return how far apart the points are: 1 in a coarse mesh, and less where noise shows less."""
    shares = web.areas / (web.areas.sum() or 1)
    return np.asarray(np.sqrt(np.clip(_COARSE * shares, 1 / 32, 1)))


def visible_noise(web: Web, level: Floats, variance: Floats) -> Floats:
    """Return each point's variance, as a share of the square of the light round it.

    A few paths that all miss the light would show none, so both are taken from its neighbours too.
    """
    active = [len(web.starts)] * _LEAST_STEPS
    level, variance = (_spread(web, each, active) for each in (level, variance))
    # Noise does not show in what is all but black, unless the whole scene is as dim.
    black = min(_BLACK, level @ web.areas / (web.areas.sum() or 1) / 4)
    noise: Floats = variance / np.maximum((level + black) ** 2, 1e-300) * spacing(web)
    return noise


def smoothed(web: Web, light: Floats, variance: Floats, noise: Floats) -> Floats:
    """Let light flow along the edges whose ends differ by no more than noise explains, as in
    denoise.frag. The noisier a place is, the longer it flows there.
    """
    level = light.mean(axis=0)
    variance = _spread(web, variance, [len(web.starts)] * 2)
    differences = level[web.starts] - level[web.ends]
    explained = np.maximum(variance[web.starts] + variance[web.ends], 1e-300)
    weights = web.weights * np.exp(-np.minimum(_NOISE_WEIGHT * differences**2 / explained, 50))

    most = np.clip(_MOST_WORK // len(level), _LEAST_STEPS, _MOST_STEPS)
    wanted = np.clip(noise / NOISE**2 / POINTS_A_STEP, _LEAST_STEPS, most).astype(np.uint8)
    steps = np.maximum(wanted[web.starts], wanted[web.ends])
    order = np.argsort(steps, kind="stable")[::-1]
    wanting_more = len(steps) - np.cumsum(np.bincount(steps))[:-1]  # edges, after each step
    active = wanting_more.tolist()[::-1]  # so that all end together
    web = web._replace(starts=web.starts[order], ends=web.ends[order], weights=weights[order])

    # That flattens peaks as well as noise, so what it took away is smoothed too, and put back
    # (Tukey's twicing).
    smooth = np.array([_spread(web, channel, active) for channel in light])
    restored = smooth + [_spread(web, channel, active) for channel in light - smooth]
    return np.asarray(np.maximum(restored, smooth / 2))


def _spread(web: Web, values: Floats, active: list[int]) -> Floats:
    """Take a step of diffusion for each number in `active`, along that many of the first edges."""
    count = len(values)
    for edges in active:
        starts, ends = web.starts[:edges], web.ends[:edges]
        flow = web.weights[:edges] * (values.take(ends) - values.take(starts))
        gained = np.bincount(starts, flow, count) - np.bincount(ends, flow, count)
        values = values + gained / (2 * web.totals)
    return values
