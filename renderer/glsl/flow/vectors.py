"""Reading values as geometry: which inputs a vector is made of, and which matrices moved them."""

import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from renderer.glsl.flow.graph import Value

# These give a vector that still stands for their first operand.
_KEEP_THE_FIRST = ("extend", "faceforward", "clamp", "max", "min")
_MOST_ORIGINS, _MOST_STEPS = 32, 16


class Step(NamedTuple):
    """A matrix, as it is applied to a column vector."""

    matrix: str
    is_inverted: bool = False
    is_transposed: bool = False

    @property
    def leads_back(self) -> bool:
        """The transpose of a rotation is its inverse, so the two together lead forward again."""
        return self.is_inverted != self.is_transposed


class Origin(NamedTuple):
    """One input's share of a vector."""

    name: str
    # "uniform", "texture", "column", "constant", or what an attribute holds, such as "normals".
    kind: str
    steps: tuple[Step, ...] = ()  # in the order in which they are applied
    sign: int = 1
    is_unit: bool = False  # it has been normalised, so it is no longer a point
    is_turned: bool = False  # it has been reflected, or added to another direction

    @property
    def is_normal(self) -> bool:
        return self.kind in ("normals", "tangents", "bitangents", "tangent_frame", "texture")


Origins = tuple[Origin, ...]


def origins_of(
    values: Iterable[Value], kinds: Mapping[str, str], is_round: bool = False
) -> dict[Value, Origins]:
    """`values` come after their operands.

    `kinds` says what the attributes and varyings hold, and has "" for inputs to leave out. If the
    mesh `is_round`, a stored position that is normalised is a normal.
    """
    origins: dict[Value, Origins] = {}
    for value in values:
        is_vector = value.type in ("vec3", "vec4") or value.is_matrix
        if value.op == "input":
            kind = kinds.get(value.text, "uniform" if value.type in ("vec3", "vec4") else "")
            origins[value] = (Origin(value.text, kind),) if kind else ()
        else:
            made = _made_of(value, origins) if is_vector else ()
            origins[value] = tuple(dict.fromkeys(made))[:_MOST_ORIGINS]
        if is_round and value.op == "normalize":
            origins[value] = _as_normal(origins[value])
    return origins


def _as_normal(origins: Origins) -> Origins:
    if len(origins) == 1 and origins[0] == Origin(origins[0].name, "positions", is_unit=True):
        return (origins[0]._replace(kind="normals"),)
    return origins


@functools.lru_cache(256)  # a value may be reached by very many ways
def steps_of(matrix: Value) -> tuple[Step, ...]:
    """Return the inputs whose product a matrix is. One that the shader builds has no name."""
    op, operands = matrix.op, matrix.operands
    if matrix.is_scalar or not (matrix.is_matrix or op in ("index", "swizzle", "construct")):
        return ()
    if op == "input":
        return (Step(matrix.text),)
    if op == "*":
        return (steps_of(operands[1]) + steps_of(operands[0]))[:_MOST_STEPS]
    if op == "inverse":
        steps = reversed(steps_of(operands[0]))
        return tuple(step._replace(is_inverted=not step.is_inverted) for step in steps)
    if op == "transpose":
        return _transposed(steps_of(operands[0]))
    if op == "select":
        return max(steps_of(operands[1]), steps_of(operands[2]), key=len)
    # As in mat3(m), or mat3(m[0].xyz, m[1].xyz, m[2].xyz).
    is_cut_out = op in ("construct", "index", "swizzle") and operands
    return (steps_of(operands[0]) if is_cut_out else ()) or (Step(""),)


def _transposed(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return tuple(step._replace(is_transposed=not step.is_transposed) for step in reversed(steps))


def _made_of(value: Value, origins: Mapping[Value, Origins]) -> Iterable[Origin]:
    op, operands = value.op, value.operands
    each = [origins[operand] for operand in operands]
    every = [origin for own in each for origin in own]
    if not operands:
        return ()
    if op.startswith("texture"):
        return [Origin(operands[0].text, "texture")]
    if op == "index" and operands[1].number == 3:  # where a matrix takes the origin
        steps = steps_of(operands[0])
        return [Origin(steps[0].matrix, "column", steps)] if steps else ()
    if op in _KEEP_THE_FIRST or op in ("transpose", "inverse", "swizzle", "/"):
        return each[0]
    if op == "construct":  # perhaps of one vector's components, taken apart
        parts = (part.operands[0] if part.op == "swizzle" else part for part in operands)
        return [origin for part in parts for origin in origins[part]]
    if op == "select":
        return each[1] + each[2]
    if op == "mix":  # perhaps of two constants, which only changes a vector's range
        return each[0] + each[1] or each[2]
    if op == "normalize":
        return [origin._replace(is_unit=True) for origin in every]
    if op == "negate":
        return negated(every)
    if op in ("reflect", "refract"):
        incident = each[0] or [Origin("", "constant")]
        return [origin._replace(is_turned=True) for origin in incident]
    if op in ("dFdx", "dFdy"):  # of a position, which lies in the surface
        return [origin._replace(kind="tangents") for origin in every if origin.kind == "positions"]
    if op == "cross":
        is_of_tangents = all(origin.kind == "tangents" for origin in every)
        if is_of_tangents:
            return [origin._replace(kind="normals", sign=1) for origin in every]
        return [origin for origin in every if origin.is_normal] or every
    if op in ("+", "-"):
        return _sum(each[0], negated(each[1]) if op == "-" else each[1])
    return _product(operands[0], operands[1], origins) if op == "*" else ()


def negated(origins: Iterable[Origin]) -> Origins:
    return tuple(origin._replace(sign=-origin.sign) for origin in origins)


def _sum(left: Origins, right: Origins) -> Iterable[Origin]:
    """A half vector is a sum of directions, and a reflection is one less a share of the normal."""
    sides = [[origin for origin in side if not origin.is_normal] for side in (left, right)]
    is_half = all(sides) and any(origin.is_unit for origin in left + right)
    if not (left and right):  # one direction is a constant
        is_half = any(origin.is_unit for origin in sides[0] + sides[1])
    has_normal = any(origin.kind == "normals" for origin in left + right)
    is_reflection = has_normal and any(
        origin.kind == "uniform" or origin.is_unit for origin in sides[0] + sides[1]
    )
    if is_half or is_reflection:
        return [origin._replace(is_turned=True) for origin in sides[0] + sides[1]]
    is_displaced = any(origin.kind == "positions" for origin in left + right)
    return sides[0] + sides[1] if is_displaced else left + right


def _product(left: Value, right: Value, origins: Mapping[Value, Origins]) -> Iterable[Origin]:
    if left.is_scalar or right.is_scalar:
        factor, other = (left, right) if left.is_scalar else (right, left)
        return negated(origins[other]) if (factor.number or 0) < 0 else origins[other]
    if left.is_matrix == right.is_matrix:  # a vector that is scaled along each axis
        return [origin for origin in origins[left] + origins[right] if origin.kind != "uniform"]
    matrix, vector = (left, right) if left.is_matrix else (right, left)
    steps = steps_of(matrix) if left.is_matrix else _transposed(steps_of(matrix))
    if origins[matrix] and all(origin.kind == "texture" for origin in origins[vector]):
        return origins[vector] + origins[matrix]  # a normal, out of a tangent frame
    if vector.op == "extend" and not origins[vector] and vector.operands[1].number == 1 and steps:
        return [Origin(steps[0].matrix, "column", steps)]
    return [origin._replace(steps=origin.steps + steps) for origin in origins[vector]]
