"""An expression to watch, and the line of a shader after which it is evaluated."""

import re
from pathlib import Path
from typing import NamedTuple

from renderer.scene.kinds import File


class Watch(NamedTuple):
    path: Path
    line: int
    expression: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.expression}"

    def is_in(self, path: Path) -> bool:
        """Tell whether the watched line is in a file.

        One that is not where the watch says, such as an include or a built-in, goes by its name.
        """
        if path.name != self.path.name:
            return False
        return not self.path.exists() or path.resolve() == self.path.resolve()


class Site(NamedTuple):
    """A place where a traced shader notes a value.

    passes/watch.glsl knows it by its place in the program's list.
    """

    path: Path
    lines: range  # of its statement
    expression: str  # in the user's words; empty if it only shows that the statement ran
    in_vertex_shader: bool


class Watched(NamedTuple):
    """FILE:LINE:EXPRESSION, or those three in a tuple."""

    def parse(self, value: object) -> Watch:
        text = ":".join(map(str, value)) if isinstance(value, tuple) else str(value)
        if not (match := re.fullmatch(r"(.+?):\s*([1-9]\d{0,8})\s*:\s*(\S.*?)[\s;]*", text)):
            raise ValueError("expected FILE:LINE:EXPRESSION")
        if not _is_one_expression(match[3]):
            raise ValueError("expected one GLSL expression after the line's number")
        return Watch(File().parse(match[1]), int(match[2]), match[3])


def _is_one_expression(text: str) -> bool:
    """It is written into the shader, where it must stay between the brackets that it is given."""
    depth = 0
    for letter in text:
        depth += {"(": 1, ")": -1}.get(letter, 0)
        if depth < 0:
            return False
    return (
        depth == 0
        and text.isascii()
        and text.isprintable()
        and not re.search(r'[;{}#"\\]|//|/\*', text)
    )
