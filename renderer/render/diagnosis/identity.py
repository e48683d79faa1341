"""Saying which lighting model a shader has, and how a lighting file departs from physics."""

import math
from collections.abc import Iterator

import numpy as np

from renderer.render.diagnosis.bench import (
    CENTER,
    MATERIAL,
    SIDE,
    Bench,
    Setup,
    ball,
    cosines,
    facet,
    finite,
    grey,
)
from renderer.render.diagnosis.messages import Finding
from renderer.render.diagnosis.spaces import LEFT
from renderer.scene.material import Material
from renderer.scene.placement import Array

_FITS = 0.0025  # the greatest RMS error, as a share of the picture's range
_TERMS = {
    "diffuse": Material(diffuse=1, specular=0, ambient=0, shininess=8),
    "specular": Material(diffuse=0, specular=1, ambient=0, shininess=8),
}


def lighting_model(bench: Bench, is_per_vertex: bool) -> tuple[str | None, float | None]:
    """Return the built-in model whose equation fits the ball, and its shininess."""
    setup = ball(LEFT, segments=256) if is_per_vertex else ball(LEFT)
    drawn, (NoL, RoV, NoH) = grey(bench.draw(setup)), cosines(setup)
    used = (NoL > 0.1) & (drawn < 0.999)
    if used.sum() < 200 or not np.ptp(drawn[used]):
        return None, None
    NoL, RoV, NoH = NoL[used], RoV[used].clip(0), NoH[used].clip(0)
    one = np.ones_like(NoL)
    lobes = {"phong": (RoV, one), "blinn-phong": (NoH, one), "normalized-blinn-phong": (NoH, NoL)}
    # On a ball, the distance to the light goes with N.L, so attenuation only bends the line.
    diffuse = np.linalg.qr(np.column_stack([NoL**power for power in range(4)]))[0]
    for greys in (drawn[used], drawn[used].clip(0) ** 2.2):  # as written, or encoded
        rest = greys - diffuse @ (diffuse.T @ greys)
        is_straight = np.corrcoef(greys, NoL)[0, 1] > 0.99
        if rest.std() < 0.4 * _FITS * np.ptp(greys) and is_straight:
            return "lambert", None
        fits = [(*_fit(rest, diffuse, *lobe), name) for name, lobe in lobes.items()]
        # The last differs from Blinn-Phong only in its shape's tilt, which attenuation also gives.
        error, shininess, name = min(fits[:2])
        if fits[2][0] < 0.1 * error:
            error, shininess, name = fits[2]
        if error < min(_FITS * np.ptp(greys), 0.2 * rest.std()):
            return name, _rounded(shininess)
    return None, None


def _fit(rest: Array, diffuse: Array, cosine: Array, factor: Array) -> tuple[float, float]:
    """Fit `factor * cosine ** n` to what the diffuse term leaves. Return the error, and n."""
    low, high, best = 1.0, 2048.0, (math.inf, 0.0)
    for _ in range(3):
        exponents = np.geomspace(low, high, 17)
        lobes = factor * cosine ** exponents[:, None]
        lobes -= (lobes @ diffuse) @ diffuse.T
        weights = (lobes @ rest / ((lobes**2).sum(axis=1) + 1e-30)).clip(0)
        errors = (rest - weights[:, None] * lobes).std(axis=1)
        at = int(errors.argmin())
        best = errors[at], exponents[at]
        low, high = exponents[max(at - 1, 0)], exponents[min(at + 1, len(exponents) - 1)]
    return float(best[0]), float(best[1])


def _rounded(shininess: float) -> float:
    """Vertices blur a highlight a little, so one that is near the material's is the material's."""
    if abs(shininess / MATERIAL.shininess - 1) < 0.04:
        return MATERIAL.shininess
    return round(shininess, 1 if shininess < 3 else 0)


def physics(bench: Bench) -> Iterator[Finding]:
    """For a lighting file, whose terms the material can switch on one by one."""
    for term, material in _TERMS.items():
        there, back = (
            bench.level(facet(eye, light)._replace(material=material))
            / math.cos(math.radians(light))
            for eye, light in ((30, 55), (55, 30))
        )
        if abs(there - back) > 0.02 * max(there, back) > 0:
            yield Finding("not-reciprocal", details={"term": term}, is_note=True)
        if (share := _albedo(bench, material)) > 1.02:
            yield Finding("gains-energy", details={"term": term, "share": share}, is_note=True)


def _albedo(bench: Bench, material: Material) -> float:
    """Return the share of an even sky that is reflected along the normal.

    A light just above a square meets it from every direction, while the eye is far off.
    """
    square = facet(0, 0).surface
    half_width = 4 * math.tan(math.radians(square.field_of_view / 2))
    height = half_width / 5
    setup = Setup(square, CENTER + np.array([0, 0, height]), material=material)
    across = half_width * ((np.arange(SIDE) + 0.5) * 2 / SIDE - 1)
    distances = np.sqrt(across**2 + across[:, None] ** 2 + height**2)
    solid_angles = (2 * half_width / SIDE) ** 2 * height / distances**3
    return float((finite(bench.draw(setup)).mean(axis=2) * solid_angles).sum() / math.pi)
