"""One scene, described in several ways. Each must give the same picture."""

from collections.abc import Iterator

import numpy as np

from renderer.glsl.flow.clues import Clues
from renderer.render.diagnosis.bench import (
    CENTER,
    SIDE,
    Bench,
    Setup,
    ball,
    facet,
    grey,
    on_the_ball,
)
from renderer.render.diagnosis.messages import Finding
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, translation, world_from_object
from renderer.scene.scene import Object

LEFT, RIGHT = (-0.72, 0.36, 0.6), (0.72, -0.36, 0.6)
_SLIGHT = 0.015  # of the greatest change that the light makes; more than rounding and interpolation
_ASTRAY = 0.7  # a correlation below which the light is on another side


def _matrix(**placing: object) -> Array:
    return world_from_object(Object(Mesh(np.zeros((1, 3)))).replace(**placing))


def _swatch(level: float) -> Array:
    return np.full((SIDE, SIDE, 3), level)


def _about_the_ball(matrix: Array) -> Array:
    return translation(CENTER) @ matrix @ translation(-CENTER)


TURNED = _about_the_ball(_matrix(rotate=(30, 100, 60)))
STRETCHED = _matrix(scale=(1.8, 0.5, 1))
MOVED = _matrix(rotate=(50, 110, 75), translate=(5, -3, 4))


class Response:
    """What changes as the light goes from left to right. Whatever ignores the light drops out."""

    def __init__(self, bench: Bench, **described: Array | float) -> None:
        left, right = (ball(side)._replace(**described) for side in (LEFT, RIGHT))  # type: ignore[arg-type]
        self.picture, other = bench.draw(left), bench.draw(right)
        self.left, self.right = grey(self.picture), grey(other)
        self.change = self.left.clip(0, 1) - self.right.clip(0, 1)
        self.is_the_ball = bool((self.picture[on_the_ball()] != -np.inf).mean() > 0.98)

    def correlation(self, other: Array) -> float:
        return float(np.corrcoef(self.change, other)[0, 1]) if self.change.std() else 0


class Descriptions:
    def __init__(self, bench: Bench, plain: Response, clues: Clues) -> None:
        self._bench, self._plain, self._clues = bench, plain, clues
        self._has_pattern = clues.has_pattern

    def _is_astray(self, other: Response) -> bool:
        return other.is_the_ball and other.correlation(self._plain.change) < _ASTRAY

    def _differs(self, other: Response) -> bool:
        """A pattern goes with the model or with the world, so it hides all but a gross change."""
        if self._has_pattern or not other.is_the_ball:
            return self._is_astray(other)
        differences = np.sort(np.abs(other.change - self._plain.change))
        # A highlight in the wrong place moves only a few pixels, but far.
        worst, scale = differences[-len(differences) // 100], np.abs(self._plain.change).max()
        return bool(differences.mean() > _SLIGHT * scale or worst > 8 * _SLIGHT * scale)

    def _found(self, key: str, term: str, other: Response, caption: str) -> Finding:
        evidence = {"as it stands": self._plain.picture, caption: other.picture}
        return Finding(key, self._clues.line_of(term) or self._clues.line_of("diffuse"), evidence)

    def lengths(self, is_per_fragment: bool) -> Iterator[Finding]:
        bench, suspects = self._bench, dict(self._clues.not_unit())
        if is_per_fragment:
            # The light is well off the mirror direction, so that the diffuse term is what is seen.
            flat, splayed = facet(0, 40), facet(0, 40, splay=1)
            unlit, level = bench.level(flat._replace(intensity=0)), bench.level(flat)
            between = bench.level(splayed)
            is_darker = level - between > 0.1 * max(level - unlit, 0.1 * level)
            if is_darker and ("normal" in suspects or not self._clues.is_lit):
                evidence = {"a normal as given": _swatch(level), "interpolated": _swatch(between)}
                line = suspects["normal"].line if "normal" in suspects else None
                yield Finding("not-normalized/interpolated", line, evidence)
        elif "normal" in suspects:
            scaled = Response(bench, model=np.diag([3.0, 3, 3, 1]))
            if self._differs(scaled):
                yield self._found("not-normalized/scaled", "normal", scaled, "scaled by its matrix")
        smaller = Response(bench, size=0.1) if "way" in suspects else None
        if smaller and self._loses_light(smaller):
            found = self._found("not-normalized/way", "diffuse", smaller, "all ten times smaller")
            yield found._replace(line=suspects["way"].line)

    def _loses_light(self, smaller: Response) -> bool:
        """Attenuation changes a small scene too, but only makes it brighter."""
        lost = np.sort(self._plain.left.clip(0, 1) - smaller.left.clip(0, 1))
        return self._differs(smaller) and bool(
            lost[-len(lost) // 200] > 0.05 * np.abs(self._plain.change).max()
        )

    def matrices(self) -> Iterator[Finding]:
        turned = Response(self._bench, model=TURNED)
        if self._is_astray(turned):
            yield self._found("normal-matrix/turn", "normal", turned, "turned by its matrix")
            return
        moved = Response(self._bench, motion=MOVED)
        if self._differs(moved):
            term = "diffuse" if self._is_astray(moved) else "specular"
            yield self._found("mixed-spaces", term, moved, "all moved together")
        elif self._differs(turned):
            yield self._found("mixed-spaces/model", "diffuse", turned, "turned by its matrix")
        elif self._differs(stretched := Response(self._bench, model=STRETCHED)):
            found = self._found(
                "normal-matrix/scale", "normal", stretched, "stretched by its matrix"
            )
            if self._clues.is_in_object_space:
                yield found._replace(key="object-space", is_note=True)
            elif "normal" in dict(self._clues.not_unit()):
                yield found._replace(key="not-normalized/scaled")
            else:
                yield found


def moved_with_everything(setup: Setup) -> Setup:
    """Return a setup in the description that brings out the most mistakes."""
    return setup._replace(model=TURNED @ STRETCHED, motion=MOVED)
