"""One declaration of variables, such as `layout(location = 1) flat in vec3 a[2], b`.

Globals, locals, a struct's members and a function's parameters are all written this way.
"""

from typing import NamedTuple

from renderer.glsl.tokens import Tokens, find, joined, split

_QUALIFIERS = frozenset(
    "const in out inout uniform flat smooth noperspective centroid invariant precise "  # noqa: SIM905
    "highp mediump lowp coherent volatile restrict readonly writeonly".split()
)
# Older shaders were free to use these as names, so they qualify only a name that follows them.
_NEWER_QUALIFIERS = ("buffer", "patch", "sample")
PLAIN_TYPES = frozenset(
    [
        *("float", "int", "uint", "bool"),
        *(f"{kind}{size}" for kind in ("vec", "ivec", "uvec", "bvec", "mat") for size in "234"),
        *(f"mat{columns}x{rows}" for columns in "234" for rows in "234"),
    ]
)


class Variable(NamedTuple):
    name: str
    type: str  # with its array length
    initialiser: Tokens = ()


class Qualified(NamedTuple):
    qualifiers: list[str]
    layout: dict[str, str]
    rest: Tokens  # from the type on


def qualified(tokens: Tokens) -> Qualified:
    """Take the qualifiers off the front of a declaration."""
    qualifiers, layout, at = [], dict[str, str](), 0
    while at + 1 < len(tokens):
        word, following = tokens[at].text, tokens[at + 1]
        if word == "layout" and following.text == "(":
            end = find(tokens, ")", at + 2)
            entries = filter(None, split(tokens[at + 2 : end], ","))
            layout |= {entry[0].text: joined(entry[2:], " ") for entry in entries}
            at = end + 1
        elif word in _QUALIFIERS or (word in _NEWER_QUALIFIERS and following.is_name):
            qualifiers.append(word)
            at += 1
        else:
            break
    return Qualified(qualifiers, layout, tokens[at:])


def variables(tokens: Tokens) -> list[Variable]:
    """Return what some tokens declare, which is nothing if they are not a declaration."""
    rest = qualified(tokens).rest
    names_at = after_lengths(rest, 1)
    if names_at >= len(rest) or not (rest[0].is_name and rest[names_at].is_name):
        return []
    found = []
    for part in filter(None, split(rest[names_at:], ",")):
        end = after_lengths(part, 1)
        lengths = joined(part[1:end]) + joined(rest[1:names_at])
        found.append(Variable(part[0].text, rest[0].text + lengths, part[end + 1 :]))
    return found


def after_lengths(tokens: Tokens, at: int) -> int:
    """Return the index after any `[n]` that starts at an index."""
    while at < len(tokens) and tokens[at].text == "[":
        at = find(tokens, "]", at + 1) + 1
    return at
