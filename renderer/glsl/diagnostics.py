"""What is said about a place in a shader, in the form that editors parse."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError, printable
from renderer.glsl.source import Line, shown

Severity = Literal["error", "warning", "note"]
_PLACED = re.compile(r"(\S.*?):(\d+): (.*)")


class Diagnostic(NamedTuple):
    """One thing that is wrong with a shader, or worth a note.

    Attributes:
        file: Where it is.
        line: Its line, from 1.
        column: The compiler's column if it gives one, and else where the line's code starts.
        severity: "error", "warning" or "note".
        code: Its kind, such as "compile" or "normal-matrix".
        message: What is wrong, and how to mend it.
        evidence: Two pictures that should be alike and are not, by what each shows. They are RGB
            from 0 to 1.
        excerpt: The line, as it is written.
    """

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    evidence: dict[str, NDArray[np.float64]] = {}  # noqa: RUF012
    excerpt: str = ""

    @classmethod
    def at(cls, line: Line, severity: Severity, code: str, message: str) -> "Diagnostic":
        """Its column is where the line's code starts."""
        column = len(line.written) - len(line.written.lstrip()) + 1
        return cls(shown(line.path), line.number, column, severity, code, printable(message))

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        said = f"{place}: {self.severity}: {self.message} [{self.code}]"
        return f"{said}\n{self.excerpt}" if self.excerpt else said

    def __repr__(self) -> str:
        return str(self)

    def as_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._fields[:6]}


def from_error(error: ShaderError, path: Path | None) -> list[Diagnostic]:
    """Each `file:line: message` may have its line quoted below it. The rest is about `path`."""
    found: list[Diagnostic] = []
    for text in error.args:
        if found and text.startswith(" "):
            found[-1] = found[-1]._replace(excerpt=text)
        elif placed := _PLACED.fullmatch(text):
            file, number, message = placed.groups()
            column = error.columns.get(f"{file}:{number}", 1)
            found.append(Diagnostic(file, int(number), column, "error", "compile", message))
        else:
            message = text.removeprefix(f"{shown(path)}: ")
            found.append(Diagnostic(shown(path), 1, 1, "error", "compile", message))
    return found
