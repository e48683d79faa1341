"""What is compared when one shader is marked against another: several views, and each term."""

from typing import NamedTuple

import numpy as np

from renderer.render.diagnosis.bench import Bench, Setup, ball, facet, shown_as_picture
from renderer.render.diagnosis.spaces import LEFT, RIGHT, moved_with_everything
from renderer.render.diagnosis.terms import BEHIND
from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array

_LIGHTS = (LEFT, RIGHT, (0.1, 1.0, -0.2), BEHIND)
_EYES = ((0, 0, 0), (2.0, 0, -0.5), (0, -2.0, -0.5), (0, 0, 0))
_SEGMENTS = 24  # few enough for Gouraud's shading to differ from Phong's
_VISIBLE = 0.008  # two levels of 255


class Sample(NamedTuple):
    """It is drawn on a model that is turned and unevenly scaled, in a scene that is moved."""

    views: Array  # side by side, in sRGB from 0 to 1
    terms: dict[str, list[float]]  # some values of each


def sample(bench: Bench, is_linear: bool) -> Sample:
    """`is_linear` says that the shader's colours are still to be encoded."""

    def shown(setup: Setup) -> Array:
        colors = shown_as_picture(picture := bench.draw(moved_with_everything(setup)))
        return np.where(is_linear & (picture > -np.inf), srgb_from_linear(colors), colors)

    def encoded(written: float) -> float:
        """Where it can be, it is left above white, so that one term does not hide another."""
        return float(srgb_from_linear(written)) if is_linear else max(written, 0)

    def level(eye_angle: float, light_angle: float, turn: float) -> float:
        return encoded(bench.level(moved_with_everything(facet(eye_angle, light_angle, turn))))

    setups = [
        ball(light, _SEGMENTS)._replace(eye=np.array(eye, float))
        for light, eye in zip(_LIGHTS, _EYES, strict=True)
    ]
    views = np.hstack(list(map(shown, setups)))
    # Only the turn of the light about the normal changes a highlight and not the diffuse term.
    edge = level(60, 90, 180)
    angles = [(25, 25), (25, 40), (60, 60), (84, 91.5)]
    terms = {
        "ambient": [encoded(bench.level(facet(60, 90, 180)))],
        "diffuse": [level(60, angle, 180) - edge for angle in (30, 55, 75, 130)],
        "specular": [level(*each, 0) - level(*each, 180) for each in angles],
    }
    return Sample(views, terms)


def differing_terms(one: Sample, other: Sample) -> list[str]:
    return [
        term
        for term, values in one.terms.items()
        if np.abs(np.subtract(values, other.terms[term])).max() > _VISIBLE
    ]
