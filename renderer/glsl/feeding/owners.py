"""Which of a shader's lamps each input belongs to, and which type of light each lamp takes."""

import itertools
from collections.abc import Collection, Mapping

from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import Value, inputs_in
from renderer.glsl.flow.lamps import Geometry
from renderer.glsl.flow.terms import Terms, angles_in
from renderer.glsl.inputs import Feed, Uniforms, constant


class Owners:
    def __init__(
        self,
        flow: Flow,
        geometry: Geometry,
        terms: Mapping[Value, Terms],
        uniforms: Uniforms,
        fixed: Collection[str],
    ) -> None:
        self._flow, self._geometry, self._terms, self._uniforms = flow, geometry, terms, uniforms
        self._lamps = sorted(set(geometry.lamp_of.values()), key=uniforms.order_of)
        self.light_types = {lamp: self._light_type(lamp) for lamp in self._lamps}
        # A lone lamp takes any light. So do our own names, which all stand for the first.
        if len(self._lamps) == 1 or any(lamp in fixed for lamp in self._lamps):
            self.light_types = {self._lamps[0]: None}

    def _light_type(self, lamp: str) -> str | None:
        geometry = self._geometry
        if lamp not in geometry.points:
            return "directional"
        if any(geometry.lamp_of[name] == lamp for name in geometry.directions):
            return None  # a switch picks its type
        return "spot" if any(geometry.lamp_of[name] == lamp for name in geometry.axes) else "point"

    def by_struct(self, name: str) -> str:
        """Return the lamp that has a struct to itself, if a uniform lies in that."""
        shared = {lamp: _shared_struct(lamp, name) for lamp in self._lamps}
        lamp = max(self._lamps, key=lambda lamp: len(shared[lamp]), default="")
        return lamp if lamp and shared[lamp] and not self._uniforms.is_block(shared[lamp]) else ""

    def with_lamp(self, name: str, feed: Feed) -> Feed:
        if not (self._lamps and feed.input.startswith(("light_", "ambient_light"))):
            return feed
        by_use = self._counted_by(name) if feed.input == "light_count" else self._lit_by(name)
        lamp = self._geometry.lamp_of.get(name) or feed.lamp or self.by_struct(name) or by_use
        lamp = lamp or self._lit_by_its_struct(name)
        if not lamp and feed.light_type and "." in name:  # of a light that has no other part
            return feed
        if len(self.light_types) == 1 and (lamp or feed.input != "ambient_light"):
            lamp = self._lamps[0]
        if not lamp and feed.input == "light_count":  # it counts something else
            return constant(1)
        return feed._replace(lamp=lamp, light_type=self.light_types.get(lamp))

    def _lit_by(self, factor: str) -> str:
        terms = self._terms[self._flow.color] if self._flow.color else ()
        lamps = angles_in(term for term in terms if factor in term.factors).lamps
        return min(lamps) if len(lamps) == 1 else ""

    def _lit_by_its_struct(self, name: str) -> str:
        """A light's colours may have a struct of their own, apart from its position."""
        siblings = [other for other in self._flow.inputs if _shared_struct(name, other)]
        lamps = {self._lit_by(sibling) for sibling in siblings} - {""}
        return min(lamps) if len(lamps) == 1 else ""

    def _counted_by(self, count: str) -> str:
        """Return the lamp that a loop adds to what there was before it."""
        bound = self._flow.inputs[count]
        for value in self._flow.values:
            if value.op == "select" and bound in inputs_in(value.operands[0]):
                one, other = (angles_in(self._terms[it]).lamps for it in value.operands[1:])
                if one != other:
                    return min(one ^ other)
        return ""


def _shared_struct(one: str, other: str) -> str:
    pairs = zip(one.split(".")[:-1], other.split(".")[:-1], strict=False)
    return ".".join(name for name, _ in itertools.takewhile(lambda it: it[0] == it[1], pairs))
