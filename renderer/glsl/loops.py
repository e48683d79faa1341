"""How often a shader's loops may turn for one pixel, all told."""

import functools
import math
from collections.abc import Sequence

from renderer.glsl.code import Code
from renderer.glsl.declarations import code_of
from renderer.glsl.expressions import MalformedError, number_in
from renderer.glsl.source import Line
from renderer.glsl.syntax import Statement, body_of
from renderer.glsl.tokens import Tokens, split

MOST_TURNS = 65_535  # that Mesa 22's llvmpipe runs
# On a model, a loop of unknown length is mostly over lights, and watching it would cost every
# lit shader its early depth test. So it counts as this many turns.
_UNKNOWN_ON_A_MODEL = 1000


def may_loop_long(lines: Sequence[Line], is_on_a_model: bool) -> bool:
    return _most_turns(lines, _UNKNOWN_ON_A_MODEL if is_on_a_model else math.inf) >= MOST_TURNS


def _most_turns(lines: Sequence[Line], unknown: float) -> float:
    """A loop that does not plainly count up to a number is taken to turn `unknown` times."""
    code, text = Code(lines), code_of(lines)
    names = {found.spelled for found in code.functions}
    constants = {it.spelled: it.initialiser for it in code.declared if not it.storage}

    @functools.cache
    def in_function(name: str) -> float:
        spans = [found.span for found in code.functions if found.spelled == name]
        return max(in_statement(body_of(text, span), name) for span in spans)

    def in_statement(statement: Statement, function: str) -> float:
        called = [it.text for it in statement.tokens if it.text in names and it.text != function]
        once = sum(map(in_function, called))
        once += sum(in_statement(inner, function) for inner in statement.inner)
        if statement.kind == "for":
            return (_count(statement.tokens, constants) or unknown) * (1 + once)
        return unknown * (1 + once) if statement.kind in ("while", "do") else once

    try:
        # A lighting file has no main().
        return max(map(in_function, names & {"main", "reflection"}), default=0)
    except (IndexError, RecursionError):
        return math.inf


def _count(head: Tokens, constants: dict[str, str]) -> float | None:
    """Read the head of a loop such as `for (int i = 0; i < 8; i++)`."""
    parts = [[token.text for token in part] for part in split(head, ";")]
    match parts:
        case [[_, name, "=", *first], [tested, "<" | "<=", last], step]:
            if name != tested or set(step) != {name, "++"}:
                return None
            try:
                span = number_in(constants.get(last, last)) - number_in("".join(first))
            except MalformedError:
                return None
            return max(span + 1, 1)
    return None
