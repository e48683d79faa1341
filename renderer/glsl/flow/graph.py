"""A program's values as a graph, in which each knows the values that it was made from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from renderer.glsl.source import Line

MAX_VALUES = 6000  # several times what a shader with every kind of light needs
MAX_DEPTH = 250  # operations, one after another; what reads the graph may recurse that far

COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_SCALARS = ("float", "int", "uint", "bool", "double")
_GIVE_A_SCALAR = ("dot", "length", "distance", "determinant", "any", "all")


class TooLargeError(Exception):
    """The program is too long to follow."""


@dataclass(eq=False, slots=True)
class Value:
    """`op` is an operator, a built-in function, or one of these.

    input, constant, unset   what everything starts from
    select                   a condition, the value if it holds, and the value if not
    extend                   three components, and the fourth
    construct                a conversion, or a vector or a matrix made of parts
    swizzle, index           part of a vector or a matrix
    struct, array            its members; one value that stands for all its elements
    counter, loop            a value that a loop steps; the condition of a loop
    """

    op: str
    operands: tuple["Value", ...]
    type: str
    text: str  # an input's name without indices, a swizzle's letters, or a constant's number
    line: Line  # where it first comes up
    stage: str  # likewise

    @property
    def is_scalar(self) -> bool:
        return self.type in _SCALARS

    @property
    def is_matrix(self) -> bool:
        return self.type.startswith("mat")

    @property
    def number(self) -> float | None:
        return float(self.text) if self.op == "constant" else None


class Graph:
    """Makes each distinct value once, so that two that are alike are the same object.

    Three scalar inputs that are only put together, as in `vec3(x, y, z)`, become one vector input
    with the name of the first, if `may_gather` allows each.
    """

    def __init__(self, may_gather: Callable[[str], bool]) -> None:
        self._may_gather = may_gather
        self.components: dict[str, tuple[str, ...]] = {}  # of each such vector
        self._known: dict[tuple[str, tuple[Value, ...], str, str], Value] = {}
        self._depths: dict[Value, int] = {}
        self._made = 0
        self.line, self.stage = Line(""), ""

    def make(self, op: str, *operands: Value, type_: str = "", text: str = "") -> Value:
        self._made += 1
        if self._made > MAX_VALUES:
            raise TooLargeError
        key = op, operands, type_, text
        if key not in self._known:
            depth = 1 + max((self._depths[each] for each in operands), default=0)
            if depth > MAX_DEPTH:
                raise TooLargeError
            type_ = type_ or _type(op, operands)
            self._known[key] = Value(op, operands, type_, text, self.line, self.stage)
            self._depths[self._known[key]] = depth
        return self._known[key]

    def constant(self, number: float) -> Value:
        return self.make("constant", type_="float", text=repr(float(number)))

    def select(self, condition: Value, then: Value, otherwise: Value) -> Value:
        if then is otherwise:
            return then
        if condition.number is not None:
            return then if condition.number else otherwise
        if then.op == otherwise.op and then.op in ("struct", "array"):
            pairs = zip(then.operands, otherwise.operands, strict=False)
            members = [self.select(condition, *pair) for pair in pairs]
            return self.make(then.op, *members, type_=then.type)
        return self.make("select", condition, then, otherwise, type_=then.type)

    def construct(self, type_: str, parts: list[Value]) -> Value:
        """The fourth component is kept apart: it is a w or an alpha, with a story of its own."""
        if type_ == "vec4" and len(parts) > 1 and parts[-1].is_scalar:
            return self.make("extend", self.construct("vec3", parts[:-1]), parts[-1], type_=type_)
        if len(parts) == 1 and parts[0].type == type_:
            return parts[0]
        if type_ == "vec3" and len(parts) == 1 and parts[0].op == "extend":
            return parts[0].operands[0]
        if len(parts) == 1 and type_ in _SCALARS and parts[0].op == "constant":
            return parts[0]
        if type_ == "vec3" and self._are_components(parts):
            self.components[parts[0].text] = tuple(part.text for part in parts)
            return self.make("input", type_=type_, text=parts[0].text)
        return self.make("construct", *parts, type_=type_)

    def _are_components(self, parts: list[Value]) -> bool:
        inputs = {part.text for part in parts if part.op == "input" and part.type == "float"}
        return len(inputs) == 3 and all(map(self._may_gather, inputs))

    def swizzle(self, vector: Value, letters: str) -> Value:
        letters = letters.translate(str.maketrans("rgbastpq", "xyzwxyzw"))
        if vector.op == "extend" and letters in ("xyz", "w"):
            return vector.operands[letters == "w"]
        type_ = "float" if len(letters) == 1 else f"vec{len(letters)}"
        return self.make("swizzle", vector, type_=type_, text=letters)


def reachable(roots: Iterable[Value]) -> list[Value]:
    """Return every value that has a part in some others, each after its own operands."""
    ordered: dict[Value, None] = {}
    waiting = [(root, False) for root in roots]
    while waiting:
        value, is_ready = waiting.pop()
        if is_ready:
            ordered[value] = None
        elif value not in ordered:
            waiting.append((value, True))
            waiting += [(operand, False) for operand in reversed(value.operands)]
    return list(ordered)


def inputs_in(value: Value) -> list[Value]:
    return [each for each in reachable([value]) if each.op == "input"]


def _type(op: str, operands: tuple[Value, ...]) -> str:
    """Enough of GLSL's rules to tell scalars, vectors and matrices apart."""
    if op in (*COMPARISONS, "&&", "||", "^^", "!"):
        return "bool"
    if op in _GIVE_A_SCALAR or not operands:
        return "float"
    if op.startswith(("texture", "texel")):
        return "vec4"
    vectors = [each.type for each in operands if "vec" in each.type]
    matrices = [each.type for each in operands if each.is_matrix]
    return next(iter(vectors + matrices), operands[0].type)
