"""The parts that scalars play: exponents, attenuation, a cone's angles, counts and switches."""

import functools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import COMPARISONS, Value, inputs_in, reachable
from renderer.glsl.flow.lamps import Geometry
from renderer.glsl.flow.terms import Terms, angles_in

_ATTENUATION = {0: "light_constant", 1: "light_linear", 2: "light_quadratic"}
_MEETINGS = (*COMPARISONS, "-", "/", "step", "smoothstep")
_WHOLE = ("bool", "int", "uint")
_OPERATORS: dict[str, Callable[..., object]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "!": operator.not_,
}


class Part(NamedTuple):
    input: str  # a key of PURPOSES; or "reach", for a distance that a light's is measured against
    lamp: str = ""
    unit: str = ""  # of a cone's angle: "degrees" or "radians", if it is not a cosine
    factor: float = 1  # what the shader multiplies it by


class Numbers:
    def __init__(self, flow: Flow, geometry: Geometry, terms: Mapping[Value, Terms]) -> None:
        self._geometry, self._terms = geometry, terms
        self._distances: dict[Value, tuple[str, float]] = {}  # the lamp, and the power
        self.parts: dict[str, Part] = {}
        for value in flow.values:
            self._find_distance(value)
        for find in (self._count, self._exponent, self._attenuation, self._cone, self._reach):
            for value in flow.values:
                for name, part in find(value):
                    self.parts.setdefault(name, part)
        self.fading = {lamp for lamp, _ in self._distances.values()}
        # The values worth trying for each, starting with the one that lets most through.
        self.switches = dict(filter(None, map(self._blend, flow.values)))
        # Those of them that light the model in another way, and leave out none of the terms.
        self.modes: dict[str, list[float]] = {}
        for name, branches in _branches_by_setting(flow.values).items():
            worths = {setting: sum(map(self._worth, taken)) for setting, taken in branches.items()}
            self.switches[name] = sorted(worths, key=lambda setting: -worths[setting])
            kinds = {setting: self._kinds_of_term(taken) for setting, taken in branches.items()}
            best = kinds[self.switches[name][0]]
            self.modes[name] = [setting for setting in kinds if kinds[setting] >= best]

    def _count(self, value: Value) -> Iterator[tuple[str, Part]]:
        is_limit = value.op in COMPARISONS and any(it.op == "counter" for it in value.operands)
        for limit in value.operands if is_limit else ():
            if limit.op != "counter":
                yield from ((each.text, Part("light_count")) for each in inputs_in(limit))

    def _exponent(self, value: Value) -> Iterator[tuple[str, Part]]:
        if value.op not in ("pow", "/") or len(value.operands) != 2:
            return
        base, exponent = value.operands
        angles = angles_in(self._terms[base])
        if value.op == "/":
            is_width = base.op == "acos" and angles.angles == {"specular"}  # of a Gaussian
            part = Part("roughness") if is_width else None
        elif angles.angles == {"cone"}:
            part = Part("light_spot_exponent", min(angles.lamps))
        else:
            is_bare = not any(term.factors for term in self._terms[base])
            is_highlight = "specular" in angles.angles and is_bare
            part = Part("shininess") if is_highlight else None
        for choice in _choices(exponent) if part else ():
            numbers = [each for each in inputs_in(choice) if each.type in ("float", "int")]
            if part and numbers:
                is_shininess = part.input == "shininess"
                yield numbers[0].text, _in_exponent(numbers[0], choice) if is_shininess else part

    # ---- Distances ----

    def _find_distance(self, value: Value) -> None:
        operands, origins = value.operands, self._geometry.origins
        known = [self._distances[each] for each in operands if each in self._distances]
        if value.op in ("length", "distance") or (value.op == "dot" and len(set(operands)) == 1):
            parts = tuple(each for operand in operands for each in origins[operand])
            lamps = self._geometry.lamps_in(tuple(each for each in parts if not each.is_unit))
            if lamps & self._geometry.points.keys():
                self._distances[value] = min(lamps), 2 if value.op == "dot" else 1
        elif known and value.op in ("sqrt", "pow"):
            exponent = 0.5 if value.op == "sqrt" else operands[-1].number or 1
            self._distances[value] = known[0][0], known[0][1] * exponent
        elif len(known) == 2 and value.op == "*":
            self._distances[value] = known[0][0], known[0][1] + known[1][1]
        elif known and value.op in ("select", "max", "min", "abs"):
            self._distances[value] = known[0]

    def _polynomial(self, value: Value, depth: int = 6) -> list[tuple[Value | None, str, float]]:
        """Return each coefficient, with the lamp whose distance it multiplies and its power."""
        if value in self._distances:
            return [(None, *self._distances[value])]
        if value.op == "input":
            return [(value, "", 0)]
        if value.op in ("swizzle", "index", "max"):
            return self._polynomial(value.operands[0], depth)
        if value.op == "dot" and value.operands[1].op == "input":  # with (1, d, d * d)
            return [(value.operands[1], "", 0)] * 3
        if value.op not in ("+", "*") or not value.is_scalar or not depth:
            return [(None, "", 0)]
        left, right = (self._polynomial(each, depth - 1) for each in value.operands)
        if value.op == "+":
            return left + right
        return [(a[0] or b[0], a[1] or b[1], a[2] + b[2]) for a in left[:4] for b in right[:4]]

    def _attenuation(self, value: Value) -> Iterator[tuple[str, Part]]:
        divisor = self._polynomial(value.operands[1]) if value.op == "/" else []
        lamp = max((lamp for _, lamp, _ in divisor), default="")
        coefficients = [coefficient for coefficient, _, _ in divisor]
        for coefficient, _, power in divisor if len(divisor) > 1 else ():
            if coefficient and coefficient.is_scalar and lamp:
                yield coefficient.text, Part(_ATTENUATION[min(round(power), 2)], lamp)
            elif coefficient and not coefficient.is_scalar and coefficients.count(coefficient) > 1:
                yield coefficient.text, Part("light_attenuation", lamp)

    def _reach(self, value: Value) -> Iterator[tuple[str, Part]]:
        if value.op in _MEETINGS and any(each in self._distances for each in value.operands):
            limits = value.operands[1:] if value.op == "/" else value.operands
            if limit := next(
                (it for it in limits[::-1] if it.op == "input" and it.is_scalar), None
            ):
                yield limit.text, Part("reach")

    def _cone(self, value: Value) -> Iterator[tuple[str, Part]]:
        """The first limit that a cone's cosine meets is its edge. A second is where it fades."""
        if value.op not in _MEETINGS:
            return
        angles = [angles_in(self._terms[each]) for each in value.operands]
        cone = next((at for at, each in enumerate(angles) if each.angles == {"cone"}), None)
        if cone is None or not value.operands[cone].is_scalar:
            return
        lamp = min(angles[cone].lamps)
        limits = [limit for at, limit in enumerate(value.operands) if not angles[at].angles]
        for limit in limits:
            unit = _unit(limit, value.operands[cone])
            if unit and (widened := next(filter(_adds_two_inputs, reachable([limit])), None)):
                angle, penumbra = widened.operands
                yield angle.text, Part("light_cutoff", lamp, unit)
                yield penumbra.text, Part("light_penumbra", lamp, unit)
            for each in inputs_in(limit):
                is_second = ("light_outer_cutoff", lamp) in (it[:2] for it in self.parts.values())
                input_ = "light_cutoff" if is_second else "light_outer_cutoff"
                if each.type == "float":
                    yield each.text, Part(input_, lamp, unit)

    # ---- Switches ----

    def _kinds_of_term(self, values: list[Value]) -> set[str]:
        return {term.kind for value in values for term in self._terms[value] if term.angles}

    def _blend(self, value: Value) -> tuple[str, list[float]] | None:
        """A number that mixes something into a constant colour is a switch too, and is off."""
        if value.op != "mix" or len(value.operands) != 3:
            return None
        start, end, share = value.operands
        if share.op != "input" or not share.is_scalar or end.is_scalar:
            return None
        if bool(inputs_in(start)) == bool(inputs_in(end)):
            return None
        return share.text, [0, 1] if inputs_in(start) else [1, 0]

    def _worth(self, value: Value) -> int:
        """Weigh what a value has: lit terms, lights' places, colours, a picture, or anything.

        Coordinates count for nothing, and a variable that is left unset is not needed. So an effect
        that adds no light, such as fog, stays off.
        """
        terms, geometry = self._terms[value], self._geometry
        lit = {(term.angles, term.lamps) for term in terms if term.angles}
        shown = not lit and any(each.kind == "texture" for each in geometry.origins[value])
        points = {each.name for each in geometry.origins[value]} & geometry.points.keys()
        colors = {name for term in terms if term.angles for name in term.factors}
        is_something = value.type != "vec2" and (bool(terms) or value.op == "unset")
        return 8 * len(lit) + 2 * len(points) + len(colors) + shown + is_something


def _branches_by_setting(values: list[Value]) -> dict[str, dict[float, list[Value]]]:
    """Return, for each switch and each of its settings, the values that are then chosen."""
    guarded: dict[Value, list[Value]] = defaultdict(list)
    settings: dict[Value, list[float]] = defaultdict(lambda: [0, 1])
    for select in (value for value in values if value.op == "select"):
        for switch, constants in _tested_by(select.operands[0]).items():
            guarded[switch].append(select)
            settings[switch] += constants
    return {
        switch.text: {
            setting: [_taken(select, switch, setting) for select in selects]
            for setting in dict.fromkeys(settings[switch])
        }
        for switch, selects in guarded.items()
    }


def _in_exponent(number: Value, exponent: Value) -> Part:
    """An exponent may be a multiple of the shininess, or may fall as the roughness rises."""
    steps = reachable([exponent])
    if any(step.op in ("-", "/") and number in inputs_in(step.operands[-1]) for step in steps):
        return Part("roughness")
    products = [step for step in steps if step.op == "*" and number in step.operands]
    factors = [each.number for product in products for each in product.operands if each.number]
    # Blinn's exponent is about 4 times Phong's. A larger factor is for a shininess from 0 to 1.
    return Part("shininess", factor=next((each for each in factors if each > 4), 1))


@functools.lru_cache(256)
def _choices(value: Value) -> tuple[Value, ...]:
    if value.op != "select":
        return (value,)
    return tuple(dict.fromkeys(_choices(value.operands[1]) + _choices(value.operands[2])))


@functools.lru_cache(256)  # a value may be reached by very many ways
def _tested_by(condition: Value) -> dict[Value, list[float]]:
    """Return the inputs that a condition tests outright, with the constants that they meet."""
    if condition.op == "input":
        return {condition: []} if condition.is_scalar else {}
    if condition.op in ("!", "&&", "||", "construct"):
        return {it: own for each in condition.operands for it, own in _tested_by(each).items()}
    if condition.op not in COMPARISONS:
        return {}
    numbers = [each.number for each in condition.operands if each.number is not None]
    tested = [
        it
        for each in condition.operands
        if each.op in ("input", "construct")
        for it in _tested_by(each)
    ]
    return {it: numbers * (it.type in _WHOLE) for it in tested if numbers}


def _taken(value: Value, switch: Value, setting: float) -> Value:
    while (
        value.op == "select" and (holds := _under(value.operands[0], switch, setting)) is not None
    ):
        value = value.operands[1 if holds else 2]
    return value


@functools.lru_cache(256)
def _under(value: Value, switch: Value, setting: float) -> float | None:
    """Work out a condition with one switch set. Any others in it leave the choice to it."""
    if value is switch or value.op == "constant":
        return setting if value is switch else value.number
    if value.op == "construct" and value.is_scalar:
        return _under(value.operands[0], switch, setting)
    if value.op not in (*_OPERATORS, "&&", "||"):
        return None
    known = [it for each in value.operands if (it := _under(each, switch, setting)) is not None]
    if value.op in ("&&", "||"):
        return float((all if value.op == "&&" else any)(known)) if known else None
    is_known = len(known) == len(value.operands)
    return float(bool(_OPERATORS[value.op](*known))) if is_known else None


def _adds_two_inputs(value: Value) -> bool:
    return value.op == "+" and all(each.op == "input" for each in value.operands)


def _unit(limit: Value, cosine: Value) -> str:
    steps = [*reachable([limit]), cosine, *cosine.operands]
    factors = [each.number for each in steps if each.number]
    converts = any(
        each == 180 or math.isclose(each, math.pi / 180, rel_tol=0.01) for each in factors
    )
    if converts or any(each.op in ("radians", "degrees") for each in steps):
        return "degrees"
    return "radians" if any(each.op in ("cos", "acos") for each in steps) else ""
