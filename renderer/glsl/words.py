"""Cutting a GLSL name into the words that conventions.py knows."""

import functools
import re

from renderer.glsl import conventions

NOISE = frozenset(conventions.NOISE.split())
_MEANING = {
    other: word
    for word, others in conventions.SYNONYMS.items()
    for other in (word, *others.split())
}
_RULES = *conventions.VERTEX_RULES, *conventions.LIGHT_RULES, *conventions.RULES
_KNOWN = {
    *_MEANING,
    *NOISE,
    *conventions.SPACES,
    *conventions.LIGHT_TYPES,
    *(word for rule in _RULES for word in re.findall(r"\w+", rule.patterns)),
}


@functools.lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    """Return a name's words in order, each in its one spelling. Digits are dropped."""
    name = re.sub(r"(?i)cut_?off", "Cutoff", re.sub(r"\dx\d", "", name))
    pieces = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return tuple(
        _MEANING.get(word, word)
        for piece in pieces
        for word in _unjoined(piece.lower()) or [piece.lower()]
    )


def _unjoined(piece: str) -> list[str]:
    """Return the known words that run together in a piece such as "modelview", or none if it is
    anything else.
    """
    if piece in _KNOWN:
        return [piece]
    if piece.endswith("s") and len(piece) > 2 and piece[:-1] in _KNOWN:
        return [piece[:-1]]
    for cut in range(min(len(piece) - 3, 12), 2, -1):
        if len(piece) < 40 and piece[:cut] in _KNOWN and (rest := _unjoined(piece[cut:])):
            return [piece[:cut], *rest]
    return []


def fits(words: set[str], patterns: str, exactly: bool = True) -> bool:
    """Say whether some words have all those that one of a rule's patterns needs and, if `exactly`,
    no others.
    """
    return any(
        needed <= words and (words <= allowed or not exactly)
        for needed, allowed in _parsed(patterns)
    )


@functools.cache
def _parsed(patterns: str) -> list[tuple[set[str], set[str]]]:
    split = [pattern.split() for pattern in patterns.split("|")]
    return [
        ({word for word in own if word[-1] != "?"}, {word.rstrip("?") for word in own})
        for own in split
    ]
