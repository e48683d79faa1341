"""What the flow of data suggests is wrong with a lit shader, and on which lines its lighting is.

render/diagnosis/ puts these suspicions to the test.
"""

import functools
from collections.abc import Iterator, Mapping

from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import Value, reachable
from renderer.glsl.flow.lamps import Geometry
from renderer.glsl.flow.terms import Terms, angles_in, terms_of
from renderer.glsl.source import Line

_MAKE_PATTERNS = ("sin", "cos", "fract", "mod", "floor", "step", "smoothstep")
_KEEP_A_LENGTH = ("negate", "extend", "swizzle", "construct", "faceforward", "reflect")


def has_pattern(flow: Flow, geometry: Geometry, terms: Mapping[Value, Terms]) -> bool:
    """Say whether a colour or a shape goes by where a point is, and not only by how it is lit."""

    def is_a_place(value: Value) -> bool:
        is_the_librarys = value.op == "built-in" and value.text in ("a_Position", "v_Position")
        return is_the_librarys or any(each.kind == "positions" for each in geometry.origins[value])

    def is_wavy(value: Value) -> bool:
        repeats = value.op in _MAKE_PATTERNS and not angles_in(terms[value]).angles
        return repeats and any(map(is_a_place, reachable([value])))

    def is_a_coordinate(value: Value) -> bool:
        is_a_part = value.op == "swizzle" and value.text not in ("xyz", "w")
        return is_a_part and is_a_place(value.operands[0])

    constructs = [value for value in flow.values if value.op == "construct"]
    put_together = {part for value in constructs for part in value.operands}
    is_displaced = any(map(geometry.is_a_normal, reachable(filter(None, [flow.position]))))
    return is_displaced or any(
        is_wavy(value)
        or value.type == "samplerCube"  # the surroundings stay where they are
        or (value not in put_together and is_a_coordinate(value))
        for value in flow.values
    )


class Clues:
    def __init__(self, flow: Flow, geometry: Geometry, has_flat_varying: bool) -> None:
        self._flow, self._geometry, self._has_flat_varying = flow, geometry, has_flat_varying
        self._terms = terms_of(flow.values, geometry.cosines)
        self._seen: set[Value] = set()
        self.is_lit = geometry.is_lit

    def cosines(self, kind: str) -> list[Value]:
        """Return the dot products of the "diffuse" or the "specular" term."""
        return [dot for dot, term in self._geometry.cosines.items() if term.kind == kind]

    def line_of(self, kind: str) -> Line | None:
        """Return where the "normal" is last moved, or where a term's cosine is taken."""
        if kind != "normal":
            return next((dot.line for dot in self.cosines(kind)), None)
        moving = [
            value
            for value in reachable(self.cosines("diffuse"))
            if value.stage == "vert" and self._geometry.is_a_normal(value)
        ]
        products = [value for value in moving if value.op == "*"]
        return (products or moving)[-1].line if moving else None

    @property
    def has_highlight(self) -> bool:
        """The colour has a power of some angle with the reflection or the half vector."""
        terms = self._terms[self._flow.color] if self._flow.color else ()
        powers = (value for value in self._flow.values if value.op == "pow")
        return any(term.kind == "specular" for term in terms) and any(
            angles_in(self._terms[power.operands[0]]).kind == "specular" for power in powers
        )

    @property
    def is_in_object_space(self) -> bool:
        """No matrix moves its normals."""
        vectors = (vector for dot in self.cosines("diffuse") for vector in dot.operands)
        normals = [
            self._geometry.origins[each] for each in vectors if self._geometry.is_a_normal(each)
        ]
        return bool(normals) and not any(each.steps for origins in normals for each in origins)

    @property
    def is_lit_per_vertex(self) -> bool:
        dots = self.cosines("diffuse") or self.cosines("specular")
        return bool(dots) and all(dot.stage == "vert" for dot in dots)

    @property
    def is_flat(self) -> bool:
        values = reachable(self.cosines("diffuse"))
        has_own = any(value.op == "input" and self._geometry.is_a_normal(value) for value in values)
        return self._has_flat_varying or (not has_own and any(it.op == "dFdx" for it in values))

    @property
    def has_pattern(self) -> bool:
        return has_pattern(self._flow, self._geometry, self._terms)

    # ---- Lengths ----

    def not_unit(self) -> Iterator[tuple[str, Value]]:
        """Yield each cosine with a vector of unknown length, which is a "normal" or a "way"."""
        for dot in self.cosines("specular") + self.cosines("diffuse"):
            self._seen.clear()
            for vector in dot.operands:
                for culprit in self._not_unit(vector, dot.stage):
                    yield "normal" if self._geometry.is_a_normal(culprit) else "way", dot

    def _not_unit(self, vector: Value, stage: str) -> Iterator[Value]:
        if vector in self._seen:
            return
        self._seen.add(vector)
        op, operands = vector.op, vector.operands
        is_interpolated = stage == "frag" and (vector.stage != stage or op == "input")
        if op == "input" and not self._geometry.is_a_normal(vector):
            return
        if is_interpolated and self._geometry.origins[vector]:
            yield vector
        elif self._is_turned(vector) and op in ("normalize", "+", "-"):
            # A half vector or a reflection is right only if what it is made of has length 1.
            whole = operands[0] if op == "normalize" else vector
            for part in whole.operands if whole.op in ("+", "-") else [whole]:
                yield from self._not_unit(part, stage)
        elif op == "*" and any(each.is_scalar for each in operands):
            if any(each.op == "dot" for each in reachable(operands)) and self._geometry.is_a_normal(
                vector
            ):
                yield from self._not_unit(max(operands, key=lambda it: not it.is_scalar), stage)
        elif op in _KEEP_A_LENGTH or op == "select":
            parts = operands[1:] if op == "select" else operands[: 2 if op == "reflect" else 1]
            for part in parts:
                yield from self._not_unit(part, stage)
        elif op in ("+", "-") or (op == "*" and any(each.is_matrix for each in operands)):
            yield vector

    def _is_turned(self, vector: Value) -> bool:
        return any(each.is_turned for each in self._geometry.origins[vector])

    # ---- Variables that were never set ----

    def unset(self) -> Iterator[tuple[Value, Value]]:
        """Yield each variable that is read before it is set, with the value that reads it.

        One that is set only under some switch may be right as its host uses it, so it is left out.
        """
        color = self._flow.color
        roots = [color.operands[0] if color.op == "extend" else color] if color else []
        for value in reachable(roots):
            if value.op in ("select", "extend", "swizzle", "struct", "array", "construct"):
                continue
            for operand in value.operands:
                yield from ((variable, value) for variable in self._unset_in(operand))

    def _unset_in(self, value: Value) -> Iterator[Value]:
        if value.op == "unset":
            yield value
        elif value.op in ("extend", "swizzle") and value.text != "w":
            yield from self._unset_in(value.operands[0])
        elif value.op == "select" and angles_in(self._terms[value.operands[0]]).angles:
            # An `else if` may well cover all that is left, so only the first choice is followed.
            for branch in value.operands[1:]:
                yield from [branch] if branch.op == "unset" and value in self._plain_ifs else ()

    @functools.cached_property
    def _plain_ifs(self) -> set[Value]:
        selects = {value for value in self._flow.values if value.op == "select"}
        return selects - {part for value in selects for part in value.operands[1:]}
