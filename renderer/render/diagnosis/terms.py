"""Moving the light and the eye, to see whether the diffuse and specular terms follow them."""

from collections.abc import Iterator

import numpy as np

from renderer.glsl.flow.clues import Clues
from renderer.render.diagnosis.bench import (
    CENTER,
    MATERIAL,
    Bench,
    as_picture,
    ball,
    cosines,
    facet,
    grey,
)
from renderer.render.diagnosis.messages import Finding
from renderer.render.diagnosis.spaces import LEFT, MOVED, RIGHT, Response
from renderer.scene.placement import Array

BEHIND = (-0.3, 0.1, -1.0)
_VISIBLE = 0.008  # two levels of 255
_MIRROR_ANGLES = (25, 60)


def by_the_equations() -> Array:
    """Return the ball that is lit from the left as Phong's equation has it."""
    NoL, RoV, _ = cosines(ball(LEFT))
    return as_picture(0.06 + 0.6 * NoL.clip(0) + 0.3 * RoV.clip(0) ** 32)


def follows_lambert(plain: Response) -> float:
    """Return a correlation, which is near 1 for a light that shines from where it is."""
    return plain.correlation(cosines(ball(LEFT)).NoL - cosines(ball(RIGHT)).NoL)


def reversed_light(plain: Response, clues: Clues) -> Iterator[Finding]:
    """Inverted colours are dark on the lit side too, but they are even on the other."""
    NoL = cosines(ball(LEFT)).NoL
    varies_behind = plain.left[NoL < -0.1].std() > 0.3 * plain.left[NoL > 0.1].std()
    if follows_lambert(plain) < -0.5 and varies_behind:
        evidence = {"by the equations": by_the_equations(), "as drawn": plain.picture}
        yield Finding("reversed-light", clues.line_of("diffuse"), evidence)


def negative_light(bench: Bench, clues: Clues) -> Iterator[Finding]:
    backlit = ball(BEHIND)
    on, off = bench.draw(backlit), bench.draw(backlit._replace(intensity=0))
    behind = cosines(backlit).NoL < -0.3
    # A shader that takes no colour cannot be put out, but can still go below black.
    darkening = np.maximum(grey(off), 0) - grey(on)
    lit, unlit = (bench.level(facet(0, 40)._replace(intensity=each)) for each in (1, 0))
    if np.mean(darkening[behind] > _VISIBLE) > 0.5 and lit >= unlit:
        yield Finding("negative-light", clues.line_of("diffuse"), {"no light": off, "backlit": on})


def light_from_behind(bench: Bench, clues: Clues) -> Iterator[Finding]:
    """The eye grazes the surface, and the light is just below it: first opposite, and then across.

    N.L and N.V are the same in both, so wrapped light and a rim are too.
    """
    opposite, across = (bench.level(facet(84, 91.5, turn)) for turn in (0, 120))
    if opposite - across > _VISIBLE:
        setup = ball(BEHIND)._replace(material=MATERIAL.replace(shininess=4))
        drawn, is_lit = grey(bench.draw(setup)), cosines(setup).NoL > 0
        mended = np.where(is_lit, drawn, drawn.min())
        evidence = {"dark where N.L < 0": as_picture(mended), "as drawn": as_picture(drawn)}
        yield Finding("light-from-behind", clues.line_of("specular"), evidence)


def _glint(bench: Bench, angle: float) -> float | None:
    """Return how much brighter the mirror direction is than others with its N.L and N.V."""
    mirror, *others = (bench.level(facet(angle, angle, turn)) for turn in (0, 90, 180))
    return None if min(mirror, *others) >= 1 else mirror - max(others)


def misplaced_highlight(bench: Bench, plain: Response, clues: Clues) -> Iterator[Finding]:
    matte = bench.draw(ball(LEFT)._replace(material=MATERIAL.replace(specular=0)))
    if not (clues.has_highlight or np.abs(grey(matte) - plain.left).max() > 4 * _VISIBLE):
        return
    glints = [glint for angle in _MIRROR_ANGLES if (glint := _glint(bench, angle)) is not None]
    if glints and max(glints) < 1e-4:
        evidence = {"by the equations": by_the_equations(), "as drawn": plain.picture}
        yield Finding("misplaced-highlight/mirror", clues.line_of("specular"), evidence)
        return
    mirrored = facet(25, 25)
    aside = mirrored._replace(eye=CENTER + 4 * np.array([0, 0.6, 0.8]))
    ahead, beside = bench.level(mirrored), bench.level(aside)
    if glints and glints[0] > _VISIBLE and abs(ahead - beside) < 1e-4:
        drawn = bench.draw(ball(LEFT)._replace(motion=MOVED))
        evidence = {"as it stands": plain.picture, "all moved together": drawn}
        yield Finding("misplaced-highlight/eye", clues.line_of("specular"), evidence)
