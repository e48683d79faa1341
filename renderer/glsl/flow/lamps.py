"""Which vectors are lights, and which the eye: what is subtracted from a position, or dotted with a
normal.

A lamp is one of the shader's own lights, or an array of them, known by the input that places it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import Value, inputs_in
from renderer.glsl.flow.terms import Term
from renderer.glsl.flow.vectors import Origin, Origins, negated, origins_of
from renderer.glsl.words import words_of

_OF_A_LAMP = ("light_position", "light_direction", "light_axis")


class Meeting(NamedTuple):
    """A uniform comes together with something of the surface, so the two are in one space."""

    own: Origin
    partner: Origin | None
    sign: int = 1


class Geometry:
    """`kinds` says what each attribute holds, and `named` what the names of uniforms suggest."""

    def __init__(self, flow: Flow, kinds: Mapping[str, str], named: Mapping[str, str]) -> None:
        self._named = named
        placing = [each.text for each in inputs_in(flow.position)] if flow.position else []
        # An offset that moves the vertices is no light, though it is added to a position.
        offsets = {name: "" for name in placing if "_position" not in named.get(name, "")}
        has_normals = any(kinds.get(name) == "normals" for name in flow.inputs)
        is_round = not has_normals and "light_position" in named.values()
        self.origins = origins_of(flow.values, offsets | dict(kinds), is_round)
        self.points: dict[str, Meeting] = {}
        self.directions: dict[str, Meeting] = {}  # their sign is 1 if they point to the light
        self.axes: dict[str, Meeting] = {}  # of cones; the same
        self.targets: dict[str, Meeting] = {}  # the points that cones are aimed at
        self.others: dict[str, Meeting] = {}  # in some other dot product
        self.lamp_of: dict[str, str] = {}
        self.dots = [
            value for value in flow.values if value.op == "dot" and len(value.operands) > 1
        ]
        for value in flow.values:
            if value.op in ("+", "-", "distance") and len(value.operands) == 2:
                self._find_points(*(self.origins[operand] for operand in value.operands))
        sums = [self.origins[value] for value in flow.values if value.op in ("+", "-")]
        self._summed = [{each.name for each in origins} for origins in sums]
        self._negated = {value.operands[0] for value in flow.values if value.op == "negate"}
        self._find_lamps()
        self._join_bare_cones()
        self.cosines = {dot: term for dot in self.dots if (term := self._cosine(dot))}

    @property
    def is_lit(self) -> bool:
        return any(term.kind != "ambient" for term in self.cosines.values())

    @property
    def eye_is_the_origin(self) -> bool:
        """It has a highlight and takes no eye, as only a shader in view space can."""
        highlights = [dot for dot, term in self.cosines.items() if term.kind == "specular"]
        parts = {each for dot in highlights for side, _ in self.sides(dot) for each in side}
        inputs = {each.name for each in parts if each.kind in ("uniform", "column")}
        return bool(inputs) and inputs <= self.lamp_of.keys()

    def sides(self, dot: Value) -> list[tuple[Origins, Origins]]:
        """Return a dot product's operands, both ways round."""
        left, right = (self.origins[operand] for operand in dot.operands[:2])
        if dot in self._negated:
            left = negated(left)
        return [(left, right), (right, left)]

    def is_a_normal(self, value: Value) -> bool:
        origins = self.origins[value]
        return bool(origins) and all(each.kind == "normals" for each in origins)

    def lamps_in(self, origins: Origins) -> frozenset[str]:
        return frozenset(self.lamp_of[each.name] for each in origins if each.name in self.lamp_of)

    def _find_points(self, left: Origins, right: Origins) -> None:
        for surface, other in ((left, right), (right, left)):
            if surface and all(each.kind == "positions" and not each.is_unit for each in surface):
                for each in other:
                    if each.kind in ("uniform", "column") and not each.is_unit:
                        self.points.setdefault(each.name, Meeting(each, surface[0]))

    def _find_lamps(self) -> None:
        pairs = [pair for dot in self.dots for pair in self.sides(dot)]
        # What a reflection is compared with is the way to the eye.
        viewers = {each.name for one, other in pairs if _is_turned(other) for each in one}
        facing = [(one, other) for one, other in pairs if not _is_turned(one)]
        has_own_light = any(_is_own_light(one, other) for one, other in facing)
        if has_own_light:  # so the eye may well be the only point that it takes
            viewers |= {name for name in self.points if _suggests_the_eye(name)}
        for may_be_the_eye in (False,) if has_own_light else (False, True):
            for one, other in facing if not self.lamp_of else ():
                lamps = [
                    each
                    for each in _uniforms(one)
                    if self._lights(each, other)
                    and (may_be_the_eye or each.name not in viewers or self._is_named(each))
                ]
                self._add_lamp(lamps, one, other)
        for one, other in pairs:
            self._find_axis(one, other)
            surface = next((each for each in one + other if each.kind != "uniform"), None)
            for each in _uniforms(one):
                self.others.setdefault(each.name, Meeting(each, surface, each.sign))
                if self._is_named(each) and each.name in self.points:  # with only a highlight
                    self.lamp_of.setdefault(each.name, each.name)

    def _is_named(self, origin: Origin) -> bool:
        return self._named.get(origin.name) in _OF_A_LAMP

    def _lights(self, origin: Origin, other: Origins) -> bool:
        """Say whether a uniform that is dotted with another vector places a light."""
        named = self._named.get(origin.name, "")
        if named.startswith("camera_") or named in ("light_target", "light_half_vector"):
            return False
        if not named and self._is_seen_from(origin):
            return False
        if not all(each.is_normal for each in other):
            return False
        # A texel may be a colour, and a constant may be anything.
        is_surely_a_normal = any(each.kind != "texture" for each in other)
        is_a_way = origin.name in self.points or bool(other and origin.steps)
        return is_surely_a_normal or is_a_way or self._is_named(origin)

    def _is_seen_from(self, origin: Origin) -> bool:
        """A light's own reflection is compared with the way to it only if it is at the eye."""
        return any(
            any(operand.op == "reflect" for operand in dot.operands)
            and all(origin.name in (each.name for each in side) for side in self.sides(dot)[0])
            for dot in self.dots
        )

    def _add_lamp(self, lamps: list[Origin], whole: Origins, normal: Origins) -> None:
        """Inputs that take turns in one dot product, as a light's type says, are one lamp."""
        partner = next((each for each in normal if each.kind == "normals"), None)
        has_target = any(self._named.get(each.name) == "light_target" for each in whole)
        if len(lamps) == 2 and (ends := self._ends_of(lamps)):
            source, target = ends
            self.targets.setdefault(target.name, Meeting(target, partner))
            self.lamp_of.setdefault(target.name, source.name)
            lamps, has_target = [source], True
        for each in lamps:
            if has_target:
                self.points.setdefault(each.name, Meeting(each, partner))
            is_a_point = any(other.kind == "positions" for other in whole) or has_target
            if not (is_a_point and each.name in self.points):
                sign = each.sign * (partner.sign if partner else 1)
                self.directions.setdefault(each.name, Meeting(each, partner, sign))
        for each in lamps:
            siblings = (name for name in self.points if _owner(name) == _owner(each.name) != "")
            together = (other.name for other in lamps if other.name in self.points)
            is_placed = each.name in self.points
            lamp = each.name if is_placed else next(together, None) or next(siblings, each.name)
            self.lamp_of.setdefault(each.name, lamp)

    def _ends_of(self, pair: list[Origin]) -> tuple[Origin, Origin] | None:
        """A light's direction may be its position less the point that it is aimed at."""
        target, source = sorted(pair, key=lambda each: each.sign)
        is_a_difference = target.sign != source.sign and {target.name, source.name} in self._summed
        return (source, target) if is_a_difference else None

    def _find_axis(self, one: Origins, other: Origins) -> None:
        """A cone's axis is dotted with the way from the surface to a lamp."""
        lamp = next((each for each in other if each.name in self.points), None)
        if not (lamp and lamp.name in self.lamp_of) or _is_turned(one + other):
            return
        if len(_uniforms(one)) < len(one):
            return
        # Under a switch the lamp may be a direction too, so the surface gives the surer sign.
        to_the_lamp = next((-each.sign for each in other if each.kind == "positions"), lamp.sign)
        starts_at_the_lamp = any(each.name == lamp.name for each in one)
        found = self.targets if starts_at_the_lamp else self.axes
        for each in one:
            if each.name not in self.points:
                meeting = Meeting(each, self.points[lamp.name].partner, each.sign * to_the_lamp)
                found.setdefault(each.name, meeting)
                self.lamp_of[each.name] = self.lamp_of[lamp.name]

    def _join_bare_cones(self) -> None:
        """A lamp that lights nothing by itself is the cone of one that does."""
        terms = filter(None, map(self._cosine, self.dots))
        lighting = {lamp for term in terms if term.kind != "ambient" for lamp in term.lamps}
        for name, lamp in self.lamp_of.items():
            if len(lighting) == 1 and lamp not in lighting:
                self.lamp_of[name] = min(lighting)

    def _cosine(self, dot: Value) -> Term | None:
        for one, other in self.sides(dot):
            lamps = self.lamps_in(one + other)
            has_normal = bool(other) and all(each.is_normal for each in other)
            is_half = any(self._named.get(each.name) == "light_half_vector" for each in one)
            if _is_turned(one) or (has_normal and is_half):
                angle = "specular"
            elif any(each.name in self.axes | self.targets for each in one) and self._is_a_ray(
                other
            ):
                angle = "cone"
            elif (has_normal or not other) and self.lamps_in(one):
                angle = "diffuse"
            elif any(each.kind == "normals" for each in other) and not self.lamp_of:
                angle = "diffuse"  # from a light that the shader places itself
            else:
                continue
            return Term(angles=frozenset([angle]), lamps=lamps)
        return None

    def _is_a_ray(self, origins: Origins) -> bool:
        return any(each.kind == "positions" for each in origins)


def _uniforms(origins: Origins) -> list[Origin]:
    return [each for each in origins if each.kind == "uniform"]


def _is_turned(origins: Origins) -> bool:
    return any(each.is_turned for each in origins)


def _is_own_light(one: Origins, other: Origins) -> bool:
    """Say whether the normal is dotted with a way that no uniform has a part in."""
    has_normal = any(each.kind == "normals" for each in other)
    return has_normal and all(each.kind == "positions" for each in one)


def _suggests_the_eye(name: str) -> bool:
    return not {"camera", "view"}.isdisjoint(words_of(name))


def _owner(name: str) -> str:
    return name.rpartition(".")[0]
