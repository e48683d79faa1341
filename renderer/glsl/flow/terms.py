"""Reading a colour as a sum of products: ambient, diffuse and specular terms, and their factors."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from renderer.glsl.flow.graph import Value

_MOST_TERMS = 96
# The result grows with their first operand. The others are limits, exponents or divisors.
_FOLLOW_THE_FIRST = ("extend", "/", "pow", "clamp", "swizzle", "index")


class Term(NamedTuple):
    factors: frozenset[str] = frozenset()  # the inputs that it is proportional to
    angles: frozenset[str] = frozenset()  # "diffuse", "specular" or "cone", for each that it has
    lamps: frozenset[str] = frozenset()  # whose angles those are

    @property
    def kind(self) -> str:
        return next((kind for kind in ("specular", "diffuse") if kind in self.angles), "ambient")

    def times(self, other: "Term") -> "Term":
        return Term(
            self.factors | other.factors, self.angles | other.angles, self.lamps | other.lamps
        )


Terms = tuple[Term, ...]
_ONE = (Term(),)


def terms_of(values: Iterable[Value], cosines: Mapping[Value, Term]) -> dict[Value, Terms]:
    """`values` come after their operands. `cosines` are the dot products that are known angles."""
    terms: dict[Value, Terms] = {}
    for value in values:
        made = [cosines[value]] if value in cosines else _made_of(value, terms)
        terms[value] = tuple(dict.fromkeys(made))[:_MOST_TERMS]
    return terms


def angles_in(terms: Iterable[Term]) -> Term:
    """Return the angles that any of some terms has, with no factors."""
    whole = Term()
    for term in terms:
        whole = whole.times(term) if term.angles else whole
    return whole._replace(factors=frozenset())


def _made_of(value: Value, terms: Mapping[Value, Terms]) -> Iterable[Term]:
    op, each = value.op, [terms[operand] for operand in value.operands]
    every = [term for own in each for term in own]
    if op == "input":
        return _ONE if value.is_matrix else [Term(frozenset([value.text]))]
    if op == "unset" or value.number == 0:
        return ()
    if not each or value.is_matrix or (op == "swizzle" and value.text == "w"):
        return _ONE
    if op in _FOLLOW_THE_FIRST:
        return each[0]
    if op == "*":
        return _product(each[0], each[1])
    if op.startswith("texture"):  # which may be a ramp, looked up by an angle
        return _product(each[0], [angles_in(every)])
    if op in ("select", "mix") and len(each) == 3:
        chooser, *branches = each if op == "select" else (each[2], each[0], each[1])
        both = branches[0] + branches[1]
        # Bands or hues that are chosen by an angle have it only through that choice.
        return both if angles_in(both).angles else _product(both, [angles_in(chooser)])
    if op == "-":  # what is taken away, as in `1 - metallic`, is no factor
        return [*each[0], *filter(any, [angles_in(each[1])])]
    if op in ("+", "construct", "negate", "max", "min", "abs", "sqrt", "dot", "floor", "ceil"):
        is_limit = [op in ("max", "min") and it.number is not None for it in value.operands]
        return [term for own, skip in zip(each, is_limit, strict=True) if not skip for term in own]
    # Bands that are cut from a sum still show each of its terms, and are proportional to nothing.
    return [angles_in([term]) for term in every if term.angles] or _ONE


def _product(left: Iterable[Term], right: Iterable[Term]) -> list[Term]:
    return [one.times(other) for one in left for other in right]
