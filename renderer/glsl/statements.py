"""The statements of a function, as the places between them at which code can be put."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from renderer.glsl.declarations import variables

RETURNED = "renderer_returned"  # holds a function's result while it is looked at

_TOKEN = re.compile(r"\w+|\S")
_DECLARES = re.compile(
    r"(?:(?:const|precise|highp|mediump|lowp)\s+)*[A-Za-z_]\w*(?:\s*\[[^]]*\]\s*|\s+)[A-Za-z_]"
)
_PLACE = r"(?<![\w.])[A-Za-z_]\w*(?:\s*\.\s*\w+|\s*\[[^][()]*\])*"
_ASSIGNS = re.compile(
    rf"({_PLACE})\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--)\s*({_PLACE})"
)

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
    return _Parser(text, span).found


class _Parser:
    def __init__(self, text: str, span: tuple[int, int]) -> None:
        self._text, self._tokens, self._at = text, list(_TOKEN.finditer(text, *span)), 0
        self.found: list[Point | Edit] = []
        self._pass("(")
        self._result = text[span[0] : self._tokens[self._at - 2].start()].strip()
        start = self._end
        self._pass(")")
        listed = [each for each in text[start : self._end - 1].split(",") if len(each.split()) > 1]
        parameters = {each: variables(each)[0] for each in listed}
        given = tuple(own.name for each, own in parameters.items() if "out" not in each.split())
        self._body({own.name: own.type for own in parameters.values()}, span[0], given)

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0]

    @property
    def _start(self) -> int:
        """Of the next token."""
        return self._tokens[self._at].start()

    @property
    def _end(self) -> int:
        """Of the last token."""
        return self._tokens[self._at - 1].end()

    def _pass(self, mark: str) -> None:
        """Go past the next mark that is not within further brackets."""
        depth = 0
        while depth or self._next != mark:
            depth += (self._next in "({") - (self._next in ")}")
            self._at += 1
        self._at += 1

    def _head(self) -> str:
        """Go past a keyword and its brackets, and return what they hold."""
        self._pass("(")
        start = self._end
        self._pass(")")
        return self._text[start : self._end - 1]

    def _body(
        self, scope: Scope, head: int | None, assigned: tuple[str, ...] | None = None
    ) -> None:
        """Read a block, or one statement, which gets braces.

        `head` is where the text that leads into it starts.
        """
        inner, has_braces = dict(scope), self._next == "{"
        self._at += has_braces
        self.found += [] if has_braces else [Edit(self._end, "{")]
        if head is not None:
            self.found.append(
                Point(
                    self._end, (head, self._end), scope, assigned or (), is_brace=assigned is None
                )
            )
        if not has_braces:
            self._statement(inner)
            self.found.append(Edit(self._end, "}"))
            return
        while self._next != "}":
            self._statement(inner)
        self.found.append(Point(self._start, (self._start, self._start + 1), inner, is_brace=True))
        self._at += 1

    def _statement(self, scope: dict[str, str]) -> None:
        word, start = self._next, self._start
        if word in ("case", "default"):
            self._pass(":")
        elif word in ("if", "for", "while", "switch", "do", "{"):
            self._compound(scope)
            # A line that is only the body of a loop or a branch does not run just because that has
            # ended.
            if (
                word == "do"
                or self._text[self._end - 1] == "}"
                or "\n" not in self._text[start : self._end]
            ):
                self.found.append(
                    Point(self._end, (self._end - 1, self._end), dict(scope), is_brace=True)
                )
        elif word == "return" and self._result != "void":
            self._pass(";")
            self.found.append(Edit(start, f"{{ {self._result} {RETURNED} =", len(word)))
            self.found.append(
                Point(self._end, (start, self._end), scope | {RETURNED: self._result}, (RETURNED,))
            )
            self.found.append(Edit(self._end, f"return {RETURNED}; }}"))
        elif word in ("return", "break", "continue", "discard"):
            self._pass(";")
            self.found.append(Point(start, (start, self._end), dict(scope)))
        else:
            self._pass(";")
            assigned = _run(self._text[start : self._end - 1], scope)
            self.found.append(Point(self._end, (start, self._end), dict(scope), assigned))

    def _compound(self, scope: dict[str, str]) -> None:
        word, start, inner = self._next, self._start, dict(scope)
        if word in ("do", "{"):
            self._at += word == "do"
            self._body(inner, start)
            if word == "do":
                self._pass(";")
            return
        head = self._head()
        if word != "for":
            self.found.append(Point(start, (start, self._end), dict(scope)))
        counters = _run(head.partition(";")[0], inner) if word == "for" else None
        self._body(inner, None if word == "switch" else start, counters)
        if word == "if" and self._next == "else":
            self._at += 1
            self._body(dict(scope), self._end - len("else"))


def _run(statement: str, scope: dict[str, str]) -> tuple[str, ...]:
    """Add a statement's variables to a scope, and return what it assigns to."""
    if statement.split()[:1] in (["struct"], ["precision"]):
        return ()
    if _DECLARES.match(statement.strip()):
        declared = variables(statement)
        scope |= {each.name: each.type for each in declared}
        return tuple(each.name for each in declared if each.has_initialiser)
    places = ("".join((before or after).split()) for before, after in _ASSIGNS.findall(statement))
    return tuple(
        dict.fromkeys(place for place in places if "++" not in place and "--" not in place)
    )
