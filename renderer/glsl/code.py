"""A stage's lines as one text, into which code can be put while every line keeps its number."""

import bisect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from renderer.glsl.declarations import Declaration, code_of, declarations
from renderer.glsl.macros import WORD
from renderer.glsl.source import Line
from renderer.glsl.statements import Edit, Point, points_of
from renderer.glsl.syntax import Statement, body_of

_UNBALANCED = "this function's brackets do not match"


class Code:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self.declared = declarations(lines)
        self._text = code_of(lines)
        lengths = (len(code) + 1 for code in self._text.split("\n"))
        self._starts = list(itertools.accumulate(lengths, initial=0))
        self.functions = [found for found in self.declared if found.storage == "function"]

    def index_at(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset) - 1

    def line_at(self, offset: int) -> Line:
        return self._lines[self.index_at(offset)]

    def covers(self, span: tuple[int, int], line: Line) -> bool:
        first, last = self.line_at(span[0]), self.line_at(span[1] - 1)
        return first.path == line.path and first.number <= line.number <= last.number

    def points(self, function: Declaration) -> list[Point | Edit]:
        try:
            return points_of(self._text, function.span)
        except IndexError:
            raise function.line.error(_UNBALANCED) from None

    def body(self, function: Declaration) -> Statement:
        try:
            return body_of(self._text, function.span)
        except IndexError:
            raise function.line.error(_UNBALANCED) from None

    def reachable(self) -> list[Declaration]:
        called = self.words_reached_from("main")
        return [found for found in self.functions if found.spelled in called]

    def words_reached_from(self, name: str) -> set[str]:
        """Return every word in the functions of one name, and in any that those may call."""
        words, waiting = {name}, {name}
        while waiting:
            bodies = (
                self._text[slice(*found.span)]
                for found in self.functions
                if found.spelled in waiting
            )
            waiting = {word for body in bodies for word in WORD.findall(body)} - words
            words |= waiting
        return words

    def inputs(self, wanted: Callable[[Line], bool]) -> list[Declaration]:
        """Return the attributes or varyings that are read."""
        uses = Counter(WORD.findall(self._text))
        inputs = [found for found in self.declared if found.storage == "in" and found.name]
        return [found for found in inputs if wanted(found.line) and uses[found.spelled] > 1]

    def edited(self, edits: Iterable[Edit]) -> list[Line]:
        """Edits at one place keep their order."""
        lines = list(self._lines)
        in_order = sorted((edit for edit in edits if edit.text), key=lambda edit: edit.offset)
        for offset, text, replaces in reversed(in_order):
            index = self.index_at(offset)
            line = lines[index]
            column = offset - self._starts[index]
            before, after = line.code[:column], line.code[column + replaces :]
            lines[index] = line._replace(code=f"{before} {text} {after}")
        return lines
