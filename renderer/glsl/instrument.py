"""Adding calls to a shader that note the values of expressions.

Every line keeps its place and its meaning.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from renderer.glsl.code import Code
from renderer.glsl.declarations import RENAMED
from renderer.glsl.preprocess import WATCHED
from renderer.glsl.source import Line
from renderer.glsl.statements import RETURNED, Edit, Point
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
    code = Code([line for line in lines if line is not mark])
    expression = re.sub(r"\breturn\b", RETURNED, mark.code.removeprefix(WATCHED))
    for function in code.functions:
        if code.covers(function.span, mark):
            found = code.points(function)
            chosen = _with_variables_in_scope(
                expression, found, lambda point: code.covers(point.span, mark)
            )
            if chosen:
                notes = dict.fromkeys(chosen, f"renderer_note(0, ({expression}));")
                return code.edited(_edits(found, notes))
    raise mark.error("only a line within a function can be watched")


def with_trace(
    lines: Sequence[Line], wanted: Callable[[Line], bool], sites: list[Site], is_vertex: bool
) -> list[Line]:
    """Note whatever each statement assigns, in the `wanted` functions that main() can reach.

    `sites` is added to.
    """
    code = Code(lines)
    types = Types(code.declared)
    found: list[Point | Edit] = []
    notes: dict[int, str] = {}

    def note(span: tuple[int, int], expression: str) -> str:
        first, last = code.line_at(span[0]), code.line_at(span[1] - 1)
        named = re.sub("|".join(_USERS_WORDS), lambda match: _USERS_WORDS[match[0]], expression)
        numbers = range(first.number, max(first.number, last.number) + 1)
        sites.append(Site(first.path or Path(), numbers, named, is_vertex))
        return f"renderer_note({len(sites) - 1}, {expression or 0});"

    def notes_at(point: Point) -> str:
        """One that assigns nothing still notes that it has run."""
        parts = [part for place in point.assigned for part in types.parts_of(place, point.scope)]
        return "".join(note(point.span, part) for part in parts[:_MOST_VALUES] or [""])

    def notes_of_inputs() -> str:
        return "".join(
            note(each.span, part)
            for each in code.inputs(wanted)
            for part in types.parts_of(each.spelled, {})
        )

    for function in code.reachable():
        if not wanted(function.line):
            continue
        first = len(found)
        found += code.points(function)
        for index, point in enumerate(found[first:], first):
            if isinstance(point, Point) and not point.is_brace:
                notes[index] = notes_at(point)
        if function.name in ("main", "renderer_main") and first in notes:
            notes[first] += notes_of_inputs()
    return code.edited(_edits(found, notes))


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


def _edits(found: list[Point | Edit], notes: dict[int, str]) -> list[Edit]:
    """`notes` has the code to put at some of the points, by their places in `found`."""
    return [
        each if isinstance(each, Edit) else Edit(each.offset, notes.get(index, ""))
        for index, each in enumerate(found)
    ]
