"""A shader's lines, cut into the pieces that get one colour each."""

import functools
import re
from typing import NamedTuple

from renderer.glsl.tokens import tokenize

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TYPE = re.compile(
    r"void|bool|u?int|float|double|[biud]?vec[234]|d?mat[234](x[234])?|[iu]?sampler\w+"
)
_KEYWORD = re.compile(
    r"if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|true|false"
    r"|const|uniform|in|out|inout|attribute|varying|layout|flat|precision|(high|medium|low)p"
)
_DECIMAL = re.compile(
    r"(0|[1-9]\d*)[uU]?|((\d+\.\d*|\.\d+)([eE][-+]?\d\d?)?|\d+[eE][-+]?\d\d?)[fF]?"
)


class Piece(NamedTuple):
    start: int  # in its line
    text: str
    kind: str  # "comment", "directive", "keyword", "type", "function", "number" or "plain"


@functools.lru_cache(2)
def coloured(lines: tuple[str, ...]) -> list[list[Piece]]:
    """The pieces of each line add up to it. A "number" is one that can be dragged."""
    code = _COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), "\n".join(lines))
    return [_pieces(*pair) for pair in zip(lines, code.split("\n"), strict=False)]


def _pieces(line: str, code: str) -> list[Piece]:
    pieces, done, tokens = [], 0, tokenize(code)
    directive = tokens[1].text if len(tokens) > 1 and tokens[0].text == "#" else ""
    for index, token in enumerate(tokens):
        if token.start > done:
            pieces.append(Piece(done, line[done : token.start], "comment"))  # or a space
        is_directive = directive and (index < 2 or directive != "define")
        kind = "directive" if is_directive else _kind(token.text, code[token.end :])
        pieces.append(Piece(token.start, token.text, kind))
        done = token.end
    return [*pieces, Piece(done, line[done:], "comment")]


def _kind(text: str, rest: str) -> str:
    for kind, pattern in (("number", _DECIMAL), ("type", _TYPE), ("keyword", _KEYWORD)):
        if pattern.fullmatch(text):
            return kind
    return "function" if text.isidentifier() and rest.lstrip().startswith("(") else "plain"
