"""The figures of a lighting course: the vectors at a point with its lobe, and the falloff plot."""

import numpy as np
from numpy.typing import ArrayLike

from renderer.render.inspect.falloff import Falloff
from renderer.scene.placement import Array
from renderer.viewer.figure import ACCENT, ARROW_COLORS, FAINT, TEXT, WARM, Figure, Rgba
from renderer.viewer.side_view import SideView, angle_between

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
POINT = np.array([9.4, 9.6])  # on the surface, in the figure
_WIDTH = 2 * POINT[0]
# They differ, so that two vectors that coincide can both be read.
_LENGTHS = {"N": 8.2, "R": 5.8, "H": 4.6, "L": 7.2, "V": 7.2}
_LOBE = 5.4  # its length at its peak
_LINE = 1.2
_GRID: Rgba = 1, 1, 1, 0.14
_ANGLES = (("N", "L", 1.6), ("N", "H", 2.3), ("R", "V", 3))  # each with the radius of its arc


def polar(degrees: ArrayLike, radius: ArrayLike) -> Array:
    """Return the points at some angles from N."""
    angles = np.radians(degrees)
    return np.asarray(POINT + np.transpose(np.multiply(radius, [np.sin(angles), -np.cos(angles)])))


def vectors_figure(side: SideView) -> Figure:
    at, equation = side.directions, side.equation()
    figure = Figure((_WIDTH, POINT[1] + _LINE * (3.6 + len(equation))))
    left = 0.4
    right = _WIDTH - 0.4
    ground = POINT[1]
    below = ground + 0.5
    figure.fill([(left, ground), (right, ground), (right, below), (left, below)], _GRID)
    figure.line([(left, ground), (right, ground)], FAINT)
    _lobe(figure, side)

    for name, length in _LENGTHS.items():
        angle = at.angle_of(name)
        shown = length if abs(angle) <= 90 else 1.2  # under the surface, where the numbers are
        figure.arrow(POINT, polar(angle, shown), ARROW_COLORS[name])
        turn = {"R": 7, "H": -9}.get(name, 0)  # degrees; they often lie along a longer arrow
        figure.write(polar(angle + turn, shown + 0.7 - abs(turn) / 15), name, ARROW_COLORS[name])

    for column, (first, second, radius) in enumerate(_ANGLES):
        color = ARROW_COLORS[second if first == "N" else first]
        arc = np.linspace(at.angle_of(first), at.angle_of(second), 24)
        figure.line(polar(arc, radius), color, 0.07)

        a, b = getattr(at, first), getattr(at, second)
        x = _WIDTH * (column + 0.5) / len(_ANGLES)
        degrees = f"{first} to {second}: {angle_between(a, b):.0f}°"
        figure.write((x, ground + 1.4 * _LINE), degrees, color)
        figure.write((x, ground + 2.4 * _LINE), f"{first}·{second} = {a @ b:z.3f}", color)

    for row, line in enumerate(equation):
        has_numbers = row % 2 == 1
        y = ground + (3.8 + row) * _LINE
        figure.write((_WIDTH / 2, y), line, TEXT if has_numbers else FAINT)
    return figure


def _lobe(figure: Figure, side: SideView) -> None:
    """The distance from the point is the light that an eye in that direction would get."""
    sweep = side.lobe.sweep
    diffuse, specular = (_finite(term[:, side.channel]) for term in (sweep.diffuse, sweep.specular))
    peak = float((diffuse + specular).max())
    if peak <= 0:
        return
    curves = [("diffuse", diffuse, ACCENT, 2.0)]
    if specular.any():
        curves.append(("+ specular", diffuse + specular, WARM, _WIDTH - 2.6))
    for name, values, color, x in curves:
        curve = polar(sweep.angles, _LOBE * values / peak)
        figure.line([POINT, *curve, POINT], (*color[:3], 0.8), 0.08)
        figure.write((x, 0.7), name, color)


def falloff_figure(plot: Falloff) -> Figure:
    figure = Figure((28, 16))
    left = 2.6
    top = 2
    width = 24
    height = 11
    terms = {
        "diffuse": (_finite(plot.diffuse @ LUMINANCE), ACCENT),
        "specular": (_finite(plot.specular @ LUMINANCE), WARM),
    }
    peak = max(float(values.max()) for values, _ in terms.values()) or 1

    def at(angles: ArrayLike, shares: ArrayLike) -> Array:
        across = left + width * np.add(angles, 90) / 180
        return np.transpose(np.broadcast_arrays(across, top + height * np.subtract(1, shares)))

    for angle in range(-90, 91, 30):
        figure.line(at(angle, [0, 1]), _GRID, 0.04)
        figure.write(at(angle, -0.07), f"{angle}°", FAINT)
    for share in (0, 0.25, 0.5, 0.75, 1):
        figure.line(at([-90, 90], share), _GRID, 0.04)
        figure.write(at(-100, share), f"{share * peak:.3g}", FAINT)
    for place, (name, (values, color)) in enumerate(terms.items()):
        figure.line(at(plot.angles, values / peak), color)
        figure.write(at(40 * place - 20, 1.09), name, color)
    figure.write(at(0, -0.18), "the light's angle from the normal", FAINT)
    return figure


def _finite(values: ArrayLike) -> Array:
    return np.asarray(np.nan_to_num(values, posinf=0, neginf=0), float).clip(0)
