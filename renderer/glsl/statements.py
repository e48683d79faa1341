"""The statements of a function, as the places between them at which code can be put."""

from collections.abc import Mapping
from typing import NamedTuple

from renderer.glsl.declarations import declarations_in
from renderer.glsl.expressions import ASSIGNMENTS, Expression, MalformedError, parse
from renderer.glsl.syntax import Statement, body_of
from renderer.glsl.tokens import Tokens, split
from renderer.glsl.variables import variables

RETURNED = "renderer_returned"  # holds a function's result while it is looked at
_ARITHMETIC = ("+", "-", "*", "/", "%")

Scope = Mapping[str, str]  # the type of each local variable


class Point(NamedTuple):
    """A place that is reached when some text has just run, or is about to."""

    offset: int
    span: tuple[int, int]  # of that text
    scope: Scope
    assigned: tuple[str, ...] = ()  # what that text has given a value to
    is_brace: bool = False


class Edit(NamedTuple):
    """A change that makes room for code without changing what the function does."""

    offset: int
    text: str
    replaces: int = 0  # characters


def points_of(text: str, span: tuple[int, int]) -> list[Point | Edit]:
    """Return those of the function that fills a span of some text, in order.

    Raises IndexError if it is malformed.
    """
    function = declarations_in(text[slice(*span)])[0]
    scope = {each.name: each.type for each in function.arguments}
    given = tuple(each.name for each in function.arguments if each.direction != "out")
    finder = _Finder(text, function.type + function.array)
    finder.body(body_of(text, span), scope, (span[0], text.index("{", span[0])), given)
    return finder.found


class _Finder:
    def __init__(self, text: str, result: str) -> None:
        self._text, self._result = text, result
        self.found: list[Point | Edit] = []

    def body(
        self,
        body: Statement,
        scope: Scope,
        head: tuple[int, int],
        assigned: tuple[str, ...] | None = None,
        is_entered: bool = True,
    ) -> None:
        """Go through a block, or one statement, which gets braces.

        `head` is the text that leads into it. A switch's block is not entered at its top.
        """
        inner, has_braces = dict(scope), body.kind == "{"
        start = body.start + 1 if has_braces else head[1]
        if not has_braces:
            self.found.append(Edit(start, "{"))
        if is_entered:
            entry = Point(start, (head[0], start), scope, assigned or (), is_brace=assigned is None)
            self.found.append(entry)
        for statement in body.inner if has_braces else [body]:
            self._statement(statement, inner)
        closing = Point(body.end - 1, (body.end - 1, body.end), inner, is_brace=True)
        self.found.append(closing if has_braces else Edit(body.end, "}"))

    def _statement(self, statement: Statement, scope: dict[str, str]) -> None:
        kind, start, end = statement.kind, statement.start, statement.end
        if kind in ("case", "default"):
            return
        if kind in ("if", "for", "while", "switch", "do", "{"):
            self._compound(statement, scope)
            # A line that is only the body of a loop or a branch does not run just because that has
            # ended.
            if kind == "do" or self._text[end - 1] == "}" or "\n" not in self._text[start:end]:
                self.found.append(Point(end, (end - 1, end), dict(scope), is_brace=True))
        elif kind == "return" and self._result != "void":
            self.found.append(Edit(start, f"{{ {self._result} {RETURNED} =", len(kind)))
            with_result = scope | {RETURNED: self._result}
            self.found.append(Point(end, (start, end), with_result, (RETURNED,)))
            self.found.append(Edit(end, f"return {RETURNED}; }}"))
        elif kind:
            self.found.append(Point(start, (start, end), dict(scope)))
        else:
            assigned = _run(statement.tokens, scope)
            self.found.append(Point(end, (start, end), dict(scope), assigned))

    def _compound(self, statement: Statement, scope: dict[str, str]) -> None:
        kind, head, inner = statement.kind, statement.head, dict(scope)
        if kind in ("do", "{"):
            self.body(statement.inner[0] if kind == "do" else statement, inner, head)
            return
        if kind != "for":
            self.found.append(Point(statement.start, head, dict(scope)))
        counters = _run(split(statement.tokens, ";")[0], inner) if kind == "for" else None
        self.body(statement.inner[0], inner, head, counters, is_entered=kind != "switch")
        for otherwise in statement.inner[1:]:
            self.body(otherwise.inner[0], dict(scope), otherwise.head)


def _run(tokens: Tokens, scope: dict[str, str]) -> tuple[str, ...]:
    """Add a statement's variables to a scope, and return what it assigns to."""
    if not tokens or tokens[0].text in ("struct", "precision"):
        return ()
    if declared := variables(tokens):
        scope |= {each.name: each.type for each in declared}
        return tuple(each.name for each in declared if each.initialiser)
    try:
        parts = parse(tokens).walk()
    except MalformedError:
        return ()
    places = (_written(part.operands[0]) for part in parts if part.kind in (*ASSIGNMENTS, "step"))
    return tuple(dict.fromkeys(filter(None, places)))


def _written(place: Expression) -> str | None:
    """Return a place as GLSL, unless reading it again might change something."""
    parts = [_written(operand) for operand in place.operands]
    if None in parts:
        return None
    if place.kind in ("name", "number"):
        return place.text
    forms = {"member": "{0}.{name}", "index": "{0}[{1}]"}
    forms |= {mark: f"{{0}}{mark}{{1}}" for mark in _ARITHMETIC}
    is_nested = place.kind in _ARITHMETIC and any(
        part.kind in _ARITHMETIC for part in place.operands
    )
    if is_nested:
        return "(" + f"){place.kind}(".join(map(str, parts)) + ")"
    return forms[place.kind].format(*parts, name=place.text) if place.kind in forms else None
