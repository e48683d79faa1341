"""Adding calls to a shader that note the values of expressions.

Every line keeps its place and its meaning.
"""

import bisect
import itertools
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from renderer.glsl.declarations import RENAMED, Declaration, declarations
from renderer.glsl.macros import WORD
from renderer.glsl.preprocess import WATCHED
from renderer.glsl.source import Line, text_of
from renderer.glsl.statements import RETURNED, Edit, Point, points_of
from renderer.glsl.types import Types
from renderer.scene.watch import Site

_MOST_VALUES = 16  # for one statement
_USERS_WORDS = {
    RETURNED: "return",
    RENAMED: "",
    "renderer_Frag": "gl_Frag",
    "renderer_main": "main",
}


def with_watch(lines: Sequence[Line]) -> list[Line] | None:
    """Note the expression that the preprocessor has marked, as site 0.

    Return None if a stage has no such mark.
    """
    mark = next((line for line in lines if line.code.startswith(WATCHED)), None)
    if mark is None:
        return None
    code = _Code([line for line in lines if line is not mark])
    expression = re.sub(r"\breturn\b", RETURNED, mark.code.removeprefix(WATCHED))
    for function in code.functions:
        if code.covers(function.span, mark):
            found = code.points(function)
            chosen = _with_variables_in_scope(
                expression, found, lambda point: code.covers(point.span, mark)
            )
            if chosen:
                return code.edited(
                    found, dict.fromkeys(chosen, f"renderer_note(0, ({expression}));")
                )
    raise mark.error("only a line within a function can be watched")


def with_trace(
    lines: Sequence[Line], wanted: Callable[[Line], bool], sites: list[Site], is_vertex: bool
) -> list[Line]:
    """Note whatever each statement assigns, in the `wanted` functions that main() can reach.

    `sites` is added to.
    """
    code, found, notes = _Code(lines), list[Point | Edit](), {}
    types = Types(code.declared)

    def note(span: tuple[int, int], expression: str) -> str:
        first, last = code.line_at(span[0]), code.line_at(span[1] - 1)
        named = re.sub("|".join(_USERS_WORDS), lambda match: _USERS_WORDS[match[0]], expression)
        sites.append(
            Site(
                first.path or Path(),
                range(first.number, max(first.number, last.number) + 1),
                named,
                is_vertex,
            )
        )
        return f"renderer_note({len(sites) - 1}, {expression or 0});"

    for function in (function for function in code.reachable() if wanted(function.line)):
        first = len(found)
        found += code.points(function)
        for index, point in enumerate(found[first:], first):
            if isinstance(point, Point) and not point.is_brace:
                parts = [
                    part for place in point.assigned for part in types.parts_of(place, point.scope)
                ]
                notes[index] = "".join(
                    note(point.span, part) for part in parts[:_MOST_VALUES] or [""]
                )
        for each in (
            code.inputs(wanted)
            if function.name in ("main", "renderer_main") and first in notes
            else ()
        ):
            notes[first] += "".join(
                note(each.span, part) for part in types.parts_of(each.spelled, {})
            )
    return code.edited(found, notes)


def _with_variables_in_scope(
    expression: str, found: list[Point | Edit], is_near: Callable[[Point], bool]
) -> list[int]:
    """Return the points of one line at which an expression can be evaluated, or else its last, for
    the error.
    """
    points = {index: each for index, each in enumerate(found) if isinstance(each, Point)}
    near = [index for index, point in points.items() if is_near(point)]
    words = set(re.findall(r"(?<![.\w])\w+", expression))
    needed = words & {name for index in near for name in points[index].scope}
    return [index for index in near if needed <= points[index].scope.keys()] or near[-1:]


class _Code:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self.declared = lines, declarations(lines)
        self._text = re.sub("#.*", "", text_of(lines))  # as the declarations' spans count it
        self._starts = [0, *itertools.accumulate(len(code) + 1 for code in self._text.split("\n"))]
        self.functions = [found for found in self.declared if found.storage == "function"]

    def line_at(self, offset: int) -> Line:
        return self._lines[bisect.bisect_right(self._starts, offset) - 1]

    def covers(self, span: tuple[int, int], line: Line) -> bool:
        first, last = self.line_at(span[0]), self.line_at(span[1] - 1)
        return first.path == line.path and first.number <= line.number <= last.number

    def points(self, function: Declaration) -> list[Point | Edit]:
        try:
            return points_of(self._text, function.span)
        except IndexError:
            raise function.line.error("this function's brackets do not match") from None

    def reachable(self) -> list[Declaration]:
        called, waiting = {"main"}, {"main"}
        while waiting:
            bodies = (
                self._text[slice(*found.span)]
                for found in self.functions
                if found.spelled in waiting
            )
            waiting = {word for body in bodies for word in WORD.findall(body)} - called
            called |= waiting
        return [found for found in self.functions if found.spelled in called]

    def inputs(self, wanted: Callable[[Line], bool]) -> list[Declaration]:
        """Return the attributes or varyings that are read."""
        declared = (
            found
            for found in self.declared
            if found.storage == "in" and found.name and wanted(found.line)
        )
        return [
            found for found in declared if len(re.findall(rf"\b{found.spelled}\b", self._text)) > 1
        ]

    def edited(self, found: list[Point | Edit], notes: dict[int, str]) -> list[Line]:
        lines = list(self._lines)
        edits = [
            each if isinstance(each, Edit) else Edit(each.offset, notes.get(k, ""))
            for k, each in enumerate(found)
        ]
        for offset, text, replaces in reversed(sorted(edits, key=lambda edit: edit.offset)):  # noqa: C413
            index = bisect.bisect_right(self._starts, offset) - 1
            code, column = lines[index].code, offset - self._starts[index]
            if text:
                lines[index] = lines[index]._replace(
                    code=f"{code[:column]} {text} {code[column + replaces :]}"
                )
        return lines
