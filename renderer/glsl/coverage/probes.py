"""Putting a probe before each statement of a shader, and on each way out of a branch.

shaders/coverage/probes.glsl has the functions that they call.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer.glsl.code import Code
from renderer.glsl.expressions import ASSIGNMENTS
from renderer.glsl.source import Line
from renderer.glsl.statements import Edit
from renderer.glsl.syntax import Statement
from renderer.glsl.tokens import Tokens, find, joined, split
from renderer.glsl.variables import qualified, variables

STATEMENT = -1
_BEFORE_A_CONDITION = (*ASSIGNMENTS, ",", "?", ":", ";")  # these bind more loosely than `?` does


class CoverageProbe(NamedTuple):
    path: Path
    line: int
    branch: int = STATEMENT  # which of the line's branches, from 0
    arm: int = 0  # true and then false, or the cases of a switch in order


def with_probes(
    lines: Sequence[Line], wanted: Callable[[Line], bool]
) -> tuple[list[Line], list[CoverageProbe | None]]:
    """Return the lines with their probes, and what each probe stands for.

    A probe stands for nothing where a function has some lines that are `wanted` and some not.
    """
    code = Code(lines)
    prober = _Prober(code, wanted)
    for function in code.functions:
        # Any of the user's loops may be one that a discard has to end.
        if function.line.is_users or wanted(function.line):
            prober.visit(code.body(function))
    return code.edited(prober.edits), prober.probes


class _Prober:
    def __init__(self, code: Code, wanted: Callable[[Line], bool]) -> None:
        self._code, self._wanted = code, wanted
        self._branches = Counter[int]()  # so far, on each line of the text
        self.edits: list[Edit] = []
        self.probes: list[CoverageProbe | None] = []

    def visit(self, statement: Statement) -> None:
        kind, tokens = statement.kind, statement.tokens
        if _does_something(statement) and self._wanted(self._code.line_at(statement.start)):
            probe = self._add(statement.start, STATEMENT, arms=1)
            self._insert(statement.start, f"renderer_reach({probe}, true);")
        if kind in ("if", "while", "do"):
            self._condition(tokens)
        elif kind == "for":
            self._loop_condition(tokens)
        elif kind == "switch":
            self._wrap(tokens, "renderer_jump(", ")")
        if _may_call_functions(statement):
            self._selections(tokens)

        if kind == "switch":
            self._cases(statement)
        elif kind == "{":
            for inner in statement.inner:
                self.visit(inner)
        else:
            for inner in statement.inner:
                self._body(inner.inner[0] if inner.kind == "else" else inner)

    def _body(self, body: Statement) -> None:
        """A body of one statement needs braces, to hold its probe too."""
        self._insert(body.start, "{")
        self.visit(body)
        self._insert(body.end, "}")

    def _condition(self, tokens: Tokens) -> None:
        is_fixed = joined(tokens) in ("true", "false")  # so one arm could never be taken
        if is_fixed or not self._wanted(self._code.line_at(tokens[0].start)):
            self._wrap(tokens, "renderer_goes_on((", "))")
        else:
            self._branch(tokens)

    def _loop_condition(self, head: Tokens) -> None:
        if condition := split(head, ";")[1]:
            self._condition(condition)
        else:
            self._insert(head[find(head, ";")].end, "renderer_is_alive")

    def _selections(self, tokens: Tokens) -> None:
        """CoverageProbe each `condition ? a : b`."""
        for index, token in enumerate(tokens):
            if token.text == "?" and self._wanted(self._code.line_at(token.start)):
                self._branch(tokens[_start_of_condition(tokens, index) : index])

    def _branch(self, condition: Tokens) -> None:
        start = condition[0].start
        probe = self._add(start, self._next_branch(start), arms=2)
        self._wrap(condition, f"renderer_branch({probe}, (", "))")

    def _cases(self, switch: Statement) -> None:
        block = switch.inner[0]
        labels = [each.kind for each in block.inner if each.kind in ("case", "default")]
        arms = len(labels) + ("default" not in labels)
        probe = self._add(switch.start, self._next_branch(switch.start), arms)
        if "default" not in labels:
            self._insert(block.start + 1, f"default: renderer_land({probe + arms - 1}); break;")
        for inner in block.inner:
            if inner.kind in ("case", "default"):
                self._insert(inner.end, f"renderer_land({probe});")
                probe += 1
            else:
                self.visit(inner)

    def _next_branch(self, offset: int) -> int:
        index = self._code.index_at(offset)
        self._branches[index] += 1
        return self._branches[index] - 1

    def _add(self, offset: int, branch: int, arms: int) -> int:
        """Return the number of the first of some new probes."""
        line, first = self._code.line_at(offset), len(self.probes)
        self.probes += [
            CoverageProbe(line.path, line.number, branch, arm)
            if line.path and self._wanted(line)
            else None
            for arm in range(arms)
        ]
        return first

    def _wrap(self, tokens: Tokens, before: str, after: str) -> None:
        self._insert(tokens[0].start, before)
        self._insert(tokens[-1].end, after)

    def _insert(self, offset: int, text: str) -> None:
        self.edits.append(Edit(offset, text))


def _does_something(statement: Statement) -> bool:
    """A block does not, nor an empty statement, nor a declaration that sets nothing."""
    if statement.kind:
        return statement.kind not in ("{", "case", "default")
    if joined(statement.tokens[:1]) in ("", "struct", "precision"):
        return False
    declared = variables(statement.tokens)
    return not declared or any(variable.initialiser for variable in declared)


def _may_call_functions(statement: Statement) -> bool:
    """The compiler must be able to work out a constant, and an array's length, by itself."""
    if statement.kind:
        return True
    has_length = any("?" in variable.type for variable in variables(statement.tokens))
    return not (has_length or "const" in qualified(statement.tokens).qualifiers)


def _start_of_condition(tokens: Tokens, question_mark: int) -> int:
    depth = 0
    for index in reversed(range(question_mark)):
        text = tokens[index].text
        depth += (text in (")", "]", "}")) - (text in ("(", "[", "{"))
        if depth < 0 or (depth == 0 and text in _BEFORE_A_CONDITION):
            return index + 1
    return 0
