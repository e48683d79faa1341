"""Defaults that stand in comments, as gl-transitions has them: `uniform float size; // = 0.5`."""

from collections.abc import Sequence

from renderer.glsl.declarations import Declaration, restated, statement
from renderer.glsl.source import Line
from renderer.glsl.tokens import Tokens, find, joined, spellings, tokenize


def with_defaults(lines: Sequence[Line]) -> list[Line]:
    """Make each an initialiser."""

    def initialised(found: Declaration) -> str | None:
        if found.storage != "uniform" or found.has_initialiser:
            return None
        if not (value := _default_of(found.name, found.line.written)):
            return None
        return f"{statement(found).removesuffix(';')} = {found.type}({joined(value, ' ')});"

    return restated(lines, initialised)


def _default_of(name: str, written: str) -> Tokens:
    """Return what follows the first comment after a name, if that starts with `=`."""
    marked = written.replace("//", " @ ").replace("/*", " @ ").replace("*/", " ; ")
    words = spellings(marked)
    if name not in words:
        return ()
    tokens = tokenize(marked)[words.index(name) :]
    comment = tokens[find(tokens, "@") + 1 :]
    if joined(comment[:1]) != "=":
        return ()
    return comment[1 : min(find(comment, ";"), find(comment, "@"))]
