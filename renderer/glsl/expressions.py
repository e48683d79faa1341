"""An expression as a tree, parsed by the precedence of its operators (Pratt 1973)."""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

from renderer.glsl.tokens import Token, Tokens, tokenize

ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=")
_LOOSEST_FIRST = [
    (",",),
    ASSIGNMENTS,
    ("?",),
    ("||",),
    ("^^",),
    ("&&",),
    ("|",),
    ("^",),
    ("&",),
    ("==", "!="),
    ("<", ">", "<=", ">="),
    ("<<", ">>"),
    ("+", "-"),
    ("*", "/", "%"),
]
_PRECEDENCE = {mark: level for level, marks in enumerate(_LOOSEST_FIRST) for mark in marks}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class MalformedError(Exception):
    """The text is not GLSL that we can read. The compiler has the last word on it."""


class Expression(NamedTuple):
    # An operator, or "name", "number", "call", "member", "index", "list", "negate" or "step".
    kind: str
    operands: tuple["Expression", ...] = ()
    text: str = ""  # of the name, number, function or member
    start: int = 0  # its offset in the text

    def walk(self) -> list["Expression"]:
        return [self, *(part for operand in self.operands for part in operand.walk())]


def parse(tokens: Tokens) -> Expression:
    parser = _ExpressionParser(tokens)
    try:
        expression = parser.binary(0)
    except RecursionError:
        raise MalformedError from None
    parser.expect("")
    return expression


def number_in(text: str) -> float:
    """Return the value of a literal such as `1.5f`, `3u` or `0xFF`."""
    try:
        if text[:2] in ("0x", "0X"):
            return int(text.rstrip("uU"), 16)
        return float(text.rstrip("uUlLfF"))
    except ValueError:
        raise MalformedError from None


def whole_number(text: str, constants: Mapping[str, int]) -> int | None:
    """Work out an array's length or a location, such as `2 * COUNT`."""

    def value(expression: Expression) -> int:
        if expression.kind == "number":
            return int(number_in(expression.text))
        if expression.kind == "name":
            return constants[expression.text]
        return _ARITHMETIC[expression.kind](*map(value, expression.operands))

    try:
        return value(parse(tokenize(text)))
    except (MalformedError, KeyError, ArithmeticError):
        return None


class _ExpressionParser:
    def __init__(self, tokens: Tokens) -> None:
        self._waiting = [Token("", 0), *reversed(tokens)]

    @property
    def _next(self) -> str:
        return self._waiting[-1].text

    def expect(self, mark: str) -> None:
        if self._waiting.pop().text != mark:
            raise MalformedError

    def binary(self, loosest: int) -> Expression:
        left = self._unary()
        while (level := _PRECEDENCE.get(self._next, -1)) >= loosest:
            mark = self._waiting.pop()
            operands = [left]
            if mark.text == "?":
                operands.append(self.binary(0))
                self.expect(":")
            groups_rightwards = mark.text == "?" or mark.text in ASSIGNMENTS
            operands.append(self.binary(_PRECEDENCE["="] if groups_rightwards else level + 1))
            left = Expression(mark.text, tuple(operands), start=mark.start)
        return left

    def _unary(self) -> Expression:
        kinds = {"-": "negate", "!": "!", "~": "~", "++": "step", "--": "step", "+": ""}
        if self._next not in kinds:
            return self._postfix(self._primary())
        mark, operand = self._waiting.pop(), self._unary()
        kind = kinds[mark.text]
        return Expression(kind, (operand,), start=mark.start) if kind else operand

    def _primary(self) -> Expression:
        token = self._waiting.pop()
        if token.is_name:
            return Expression("name", (), token.text, token.start)
        if token.text == "(":
            inner = self.binary(0)
            self.expect(")")
            return inner
        if token.text == "{":
            return Expression("list", self._list("}"), start=token.start)
        if token.text.lstrip(".")[:1].isdigit():
            return Expression("number", (), token.text, token.start)
        raise MalformedError

    def _postfix(self, value: Expression) -> Expression:
        while self._next in ("(", "[", ".", "++", "--"):
            mark, start = self._waiting.pop()
            if mark == "(" and value.kind == "name":
                value = Expression("call", self._list(")"), value.text, value.start)
            elif mark == "(":  # `float[2](a, b)` or `array.length()`
                value = Expression("list", self._list(")"), start=start)
            elif mark == "[":
                value = Expression("index", (value, *self._list("]")), start=start)
            elif mark == "." and self._waiting[-1].is_name:
                value = Expression("member", (value,), self._waiting.pop().text, start)
            elif mark == ".":
                raise MalformedError
            else:
                value = Expression("step", (value,), start=start)
        return value

    def _list(self, closing: str) -> tuple[Expression, ...]:
        items = []
        while self._next != closing:
            items.append(self.binary(_PRECEDENCE["="]))
            if self._next != closing:
                self.expect(",")
        self.expect(closing)
        return tuple(items)
