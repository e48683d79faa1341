"""Cutting GLSL into tokens. Everything that reads a shader's code starts here.

The text has no comments: source.py has blanked them.
"""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_NAME = r"[A-Za-z_]\w*"
_NUMBER = r"0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*"
_OPERATOR = r"<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^<>=!]="
_TOKEN = re.compile(rf"{_NAME}|{_NUMBER}|{_OPERATOR}|\S")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Token(NamedTuple):
    text: str
    start: int  # its offset in the text

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        """Keywords and types count as names."""
        return self.text.isidentifier()


Tokens = Sequence[Token]


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    matches = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Token(match[0], match.start()) for match in matches]


@functools.lru_cache(64)
def spellings(text: str) -> tuple[str, ...]:
    """Return the tokens without their places, which is several times as quick."""
    return tuple(_TOKEN.findall(text))


@functools.lru_cache(64)
def mentions(text: str) -> Counter[str]:
    """Count each token. A name that is declared and never used is mentioned once."""
    return Counter(spellings(text))


def has_phrase(text: str, phrase: str) -> bool:
    """Say whether some tokens follow one another, however they are spaced."""
    return _spaced(phrase) in _spaced(text)


@functools.lru_cache(64)
def _spaced(text: str) -> str:
    return f" {' '.join(spellings(text))} "


def find(tokens: Tokens, mark: str, start: int = 0) -> int:
    """Return the index of the next mark that is not within further brackets, or else the end."""
    depth = 0
    for index in range(start, len(tokens)):
        if depth == 0 and tokens[index].text == mark:
            return index
        depth += _DEPTH.get(tokens[index].text, 0)
    return len(tokens)


def split(tokens: Tokens, mark: str) -> list[Tokens]:
    """Cut at each mark that is not within brackets."""
    parts, start = [], 0
    while start <= len(tokens):
        end = find(tokens, mark, start)
        parts.append(tokens[start:end])
        start = end + 1
    return parts


def joined(tokens: Tokens, separator: str = "") -> str:
    return separator.join(token.text for token in tokens)
