"""What a shader's text declares: its inputs, outputs and uniforms."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from renderer.glsl.dialects import RENAMED
from renderer.glsl.source import Line

_DECLARATION = re.compile(
    r"(?:\blayout\s*\((?P<layout>[^()]*)\)\s*)?"
    r"(?P<qualifiers>(?:\b(?:flat|smooth|noperspective|centroid|invariant)\s+)*)"
    r"\b(?P<storage>in|out|uniform)\s+(?:(?:highp|mediump|lowp)\s+)?"
    r"(?P<type>\w+)\s*(?:\[\w*\]\s*)?\s(?P<names>[^;{}]*(?:=\s*\{[^;]*)?);"
)
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_QUALIFIERS = re.compile(r"\b(?:const|in|out|inout|highp|mediump|lowp|precise)\b")
_WORD = re.compile(r"\s*(\w*)\s*(?:\[([^]]*)\])?")  # a type or a name, with its array length


class Variable(NamedTuple):
    name: str
    type: str  # with its array length


class Declaration(NamedTuple):
    name: str
    type: str
    storage: str  # "in", "out" or "uniform"
    qualifiers: str  # such as "flat"
    location: int | None
    line: Line


def variables(declaration: str) -> list[Variable]:
    """Return what a global, a struct's member or a function's parameter declares, as in `const vec3 a[2], b`."""
    text = _without_brackets(_QUALIFIERS.sub("", declaration))
    _, base, shared_length, names = _WORD.split(text, maxsplit=1)
    found = []
    for part in names.split(","):
        name, own_length = _WORD.findall(part)[0]
        length = (own_length or shared_length or "").strip()
        found.append(Variable(name, f"{base}[{length}]" if length else base))
    return found


def declarations(lines: Sequence[Line]) -> Iterator[Declaration]:
    """Yield each global `in`, `out` and `uniform`, whichever `#if` branch it is in."""
    starts = list(itertools.accumulate((len(line.code) + 1 for line in lines), initial=0))
    for match in _DECLARATION.finditer(_without_directives(lines)):
        if ")" in _without_brackets(match["names"]):  # a parameter of a function prototype
            continue
        location = re.search(r"location\s*=\s*(\d+)", match["layout"] or "")
        line = lines[bisect.bisect_right(starts, match.start("storage")) - 1]
        for name, _ in variables(f"{match['type']} {match['names']}"):
            yield Declaration(
                name.removeprefix(RENAMED),
                match["type"],
                match["storage"],
                match["qualifiers"].strip(),
                int(location[1]) if location else None,
                line,
            )


def demote_outputs(lines: Sequence[Line], storages: Sequence[str] = ("out",)) -> list[Line]:
    """Turn each `out`, or each of `storages`, into an ordinary global variable."""

    def demote(match: re.Match[str]) -> str:
        if match["storage"] not in storages or ")" in match["names"]:
            return match[0]
        keep = match.start("type") - match.start()
        return "\n" * match[0][:keep].count("\n") + match[0][keep:]

    pairs = zip(lines, _DECLARATION.sub(demote, _without_directives(lines)).split("\n"), strict=True)
    return [line if code == line.code or line.directive[0] else line._replace(code=code) for line, code in pairs]


def _without_brackets(text: str) -> str:
    """Drop the arguments and lists of initialisers, whose commas part no variables."""
    nested = 1
    while nested:
        text, nested = _BRACKETS.subn("", text)
    return text


def _without_directives(lines: Sequence[Line]) -> str:
    return "\n".join(" " * len(line.code) if line.directive[0] else line.code for line in lines)
