"""The probed point seen from the side: its vectors, its lobe, and the numbers of its equation.

Here N is +Z, and the light is over -X. Angles are degrees from N, and those over +X are positive.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.render.inspect.falloff import Lobe
from renderer.render.inspect.probe import LightTerms, Probe
from renderer.scene.placement import Array

_DARK = 1e-4  # below this, a term is too small to tell the light's strength by


class Directions(NamedTuple):
    L: Array
    V: Array

    @classmethod
    def of(cls, probe: Probe, light: LightTerms) -> "Directions":
        """Turn the probe's vectors, keeping every angle between them."""
        N = probe.N
        candidates = (-light.L, probe.V, *np.eye(3))  # the first that does not lie along N
        flattened = (vector - (vector @ N) * N for vector in candidates)
        X = next(vector for vector in flattened if np.linalg.norm(vector) > 1e-4)
        X = X / np.linalg.norm(X)
        side_from_world = np.array([X, np.cross(N, X), N])
        return cls(side_from_world @ light.L, side_from_world @ probe.V)

    @classmethod
    def in_one_plane(cls, light: float, eye: float) -> "Directions":
        L, V = (
            np.array([math.sin(angle), 0, math.cos(angle)]) for angle in np.radians([light, eye])
        )
        return cls(L, V)

    @property
    def N(self) -> Array:
        return np.array([0.0, 0, 1])

    @property
    def R(self) -> Array:
        return self.L * (-1, -1, 1)

    @property
    def H(self) -> Array:
        return np.asarray((self.L + self.V) / (np.linalg.norm(self.L + self.V) or 1))

    @property
    def way(self) -> Array:
        """The way along the surface under V, towards +X. The lobe is cut along it."""
        across = self.V[:2] * math.copysign(1, self.V[0])
        length = np.linalg.norm(across)
        return across / length if length > 1e-4 else np.array([1.0, 0])

    @property
    def out_of_plane(self) -> float:
        """The angle between V and the plane of N and L."""
        return abs(90 - angle_between(self.V, np.array([0, 1, 0])))

    def angle_of(self, name: str) -> float:
        vector = getattr(self, name)
        return math.copysign(angle_between(vector, self.N), vector[0])


class SideView(NamedTuple):
    directions: Directions
    lobe: Lobe
    lighting: str | Path | None  # None where a clear coat or a sheen lies over it
    channel: int  # the one whose numbers are written out
    E: float | None  # the light that arrives, in that channel; None if the pixel does not tell

    def equation(self) -> list[str]:
        """Return the two terms, each as a formula and then with its numbers."""
        at, lobe, channel = self.directions, self.lobe, self.channel
        E = 1 if self.E is None else self.E
        Kd, Ks, n = lobe.Kd[channel], lobe.Ks[channel], lobe.shininess
        NoL = max(float(at.N @ at.L), 0.0)
        NoH = max(float(at.N @ at.H), 0.0)
        RoV = max(float(at.R @ at.V), 0.0)
        diffuse = lobe.diffuse[channel]
        specular = lobe.specular[channel]
        matte = "E Kd (N·L)", product(E, Kd, NoL)
        if NoL == 0 and not (diffuse or specular):
            return ["N·L ≤ 0: the light is behind the surface,", "so both terms are 0"]
        match self.lighting:
            case "lambert":
                terms = [matte]
            case "phong":
                terms = [matte, ("E Ks (R·V)ⁿ", f"{product(E, Ks, RoV)}^{n:.4g}")]
            case "blinn-phong":
                terms = [matte, ("E Ks (N·H)ⁿ", f"{product(E, Ks, NoH)}^{n:.4g}")]
            case "normalized-blinn-phong":
                factors = product(E, Ks, (n + 8) / 8, NoL, NoH)
                terms = [matte, ("E Ks (n + 8)/8 (N·L) (N·H)ⁿ", f"{factors}^{n:.4g}")]
            case _ if NoL:  # f is the BRDF
                terms = [
                    ("E πf (N·L)", product(E, term / NoL, NoL)) for term in (diffuse, specular)
                ]
            case _:
                terms = [("E f", product(E, term)) for term in (diffuse, specular)]
        lines = []
        results = {"diffuse": diffuse, "specular": specular}
        for (name, result), (formula, numbers) in zip(results.items(), terms, strict=False):
            lines += [f"{name} = {formula}", f"{numbers} = {E * result:.3f}"]
        return lines


def light_arriving(light: LightTerms, lobe: Lobe, channel: int) -> float | None:
    """Return E: the pixel's term, over what a light of strength 1 would give."""
    for own, of_one in ((light.diffuse, lobe.diffuse), (light.specular, lobe.specular)):
        if of_one[channel] > _DARK:
            return float(own[channel] / of_one[channel])
    return None


def angle_between(a: Array, b: Array) -> float:
    return math.degrees(math.atan2(float(np.linalg.norm(np.cross(a, b))), float(a @ b)))


def product(*factors: float) -> str:
    return " \N{MULTIPLICATION SIGN} ".join(
        f"{factor:.3f}".rstrip("0").rstrip(".") for factor in factors
    )
