"""Expanding macros and evaluating `#if`, which pcpp does.

Answers are remembered, so a saved file costs little.
"""

import functools
import re
import threading
from collections.abc import Mapping
from typing import Any

MAX_TOKENS = 200_000  # that one use of a macro may expand to

Definitions = Mapping[str, str]  # by name: all that follows `#define`

WORD = re.compile(r"\b[A-Za-z_]\w*")
_lock = threading.Lock()


class MacroError(Exception):
    """The caller knows the line."""


def expand(text: str, definitions: Definitions) -> str:
    used = reachable(text, definitions)
    return _expanded(text, used) if used else text


def holds(condition: str, definitions: Definitions) -> bool:
    if simple := re.fullmatch(r"(!?)\s*defined\s*\(?\s*(\w+)\s*\)?", condition):
        return (simple[2] in definitions) != bool(simple[1])
    return _holds(condition, reachable(condition, definitions))


def reachable(text: str, definitions: Definitions) -> frozenset[str]:
    """Return the definitions that a text may need, directly or through one another."""
    found: set[str] = set()
    waiting = [text]
    while waiting:
        needed = [definitions[word] for word in WORD.findall(waiting.pop()) if word in definitions]
        if any("##" in definition for definition in needed):  # which can paste any name together
            return frozenset(definitions.values())
        waiting += set(needed) - found
        found.update(needed)
    return frozenset(found)


@functools.lru_cache(8192)
def _expanded(text: str, definitions: frozenset[str]) -> str:
    pieces: list[str] = []
    last = None
    for token in _run("expand_macros", text, definitions):
        # Two tokens must not run together into another, as `-` and `-1` would.
        if last:
            is_doubled_sign = token.value == last.value and token.value in ("+", "-")
            if is_doubled_sign or token.expanded_from != last.expanded_from:
                pieces.append(" ")
        pieces.append(token.value)
        last = token
    return "".join(pieces)


@functools.lru_cache(2048)
def _holds(condition: str, definitions: frozenset[str]) -> bool:
    return bool(_run("evalexpr", condition, definitions)[0])


def _run(method: str, text: str, definitions: frozenset[str]) -> Any:
    with _lock:
        pcpp = _pcpp()
        pcpp.macros = dict(map(_parsed, definitions))
        pcpp.tokens_left = MAX_TOKENS
        try:
            return getattr(pcpp, method)(pcpp.tokenize(text))
        except RecursionError:
            raise MacroError("macros nest too deeply") from None
        except IndexError:
            raise MacroError("a macro is malformed") from None


@functools.lru_cache(4096)
def _parsed(definition: str) -> tuple[str, object]:
    pcpp = _pcpp()
    pcpp.macros = {}
    try:
        pcpp.define(definition)
        name, macro = pcpp.macros.popitem()
    except LookupError:
        raise MacroError(f"cannot read `#define {definition}`") from None
    return name, macro


@functools.cache
def _pcpp() -> Any:
    from pcpp import Preprocessor

    class ForGlsl(Preprocessor):  # type: ignore[misc]
        tokens_left = 0

        def tokenize(self, text: str) -> list[Any]:
            """pcpp takes the `e` of 1.e-3 and the `f` of 1.0f for names, which a macro could
            replace.
            """
            tokens: list[Any] = super().tokenize(text)
            in_number = False
            for token in tokens:
                if in_number and token.type == self.t_ID:
                    token.type = self.t_INTEGER
                in_number = token.type == self.t_INTEGER or (in_number and token.value == ".")
            return tokens

        def expand_macros(self, tokens: list[Any], *arguments: object) -> object:
            self.tokens_left -= len(tokens)
            if self.tokens_left < 0:
                raise MacroError(f"a macro expands past the limit of {MAX_TOKENS:,} tokens")
            return super().expand_macros(tokens, *arguments)

        def on_error(self, file: str, line: int, message: str) -> None:
            raise MacroError("cannot evaluate this condition" if "evaluate" in message else message)

    return ForGlsl()
