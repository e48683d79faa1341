"""What the way in which a sampler is read says about it.

A Shadertoy that has been copied as text has lost its channels' settings.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from renderer.glsl.channels import Channel, Channels, Sampling
from renderer.glsl.code import Code
from renderer.glsl.declarations import Declaration, code_of
from renderer.glsl.expressions import Expression, MalformedError, number_in, parse
from renderer.glsl.source import Line
from renderer.glsl.tokens import Tokens, find, tokenize
from renderer.glsl.variables import PLAIN_TYPES

_LOOKUPS = ("texture", "textureLod", "textureGrad")
_SCALAR_FUNCTIONS = ("dot", "length", "distance", "determinant")


class _Read(NamedTuple):
    call: Expression
    place: int  # of the sampler among its arguments
    types: dict[str, str]  # of the variables and functions, as last declared before it


def channels_by_use(lines: Sequence[Line], names: Sequence[str]) -> Channels:
    """Return what can be told of those samplers that have some names and are read."""
    tokens, functions = tokenize(code_of(lines)), Code(lines).functions
    reads: dict[str, list[_Read]] = {}
    for name, read in _reads(tokens, names):
        reads.setdefault(name, []).append(read)
    return {name: _channel(own, functions) for name, own in reads.items()}


def _reads(tokens: Tokens, names: Sequence[str]) -> Iterator[tuple[str, _Read]]:
    types: dict[str, str] = {}
    openings: list[int] = []
    type_ = ""  # of the declaration that this is in
    for at, token in enumerate(tokens):
        before = tokens[at - 1].text
        if token.text == "(":
            openings.append(at)
        elif token.text == ")" and openings:
            openings.pop()
        elif token.text in (";", "{"):
            type_ = ""
        elif token.is_name and before in PLAIN_TYPES:
            types[token.text] = type_ = before
        elif token.is_name and before == "," and type_ and not openings:
            types[token.text] = type_
        elif token.text in names and openings:
            start = openings[-1]
            try:
                call = parse(tokens[start - 1 : find(tokens, ")", start + 1) + 1])
            except MalformedError:
                continue
            arguments = [each.text for each in call.operands]
            if call.kind == "call" and token.text in arguments:
                yield token.text, _Read(call, arguments.index(token.text), dict(types))


def _channel(reads: list[_Read], functions: list[Declaration]) -> Channel:
    types = {_type_wanted(read, functions) for read in reads}
    type_ = next((each for each in ("sampler3D", "samplerCube") if each in types), "sampler2D")
    source = "noise" if type_ == "sampler3D" else ""
    if type_ == "sampler2D" and all(_reads_a_row(read.call) for read in reads):
        is_fetched = any(read.call.text == "texelFetch" for read in reads)
        source = "keyboard" if is_fetched else "sound"
    has_levels = any(_asks_for_a_level(read.call) for read in reads)
    return Channel(source, (), type_, Sampling(mipmaps=True) if has_levels else None, how="use")


def _type_wanted(read: _Read, functions: list[Declaration]) -> str:
    name, arguments = read.call.text, read.call.operands
    for function in functions:
        if function.spelled == name and len(function.arguments) == len(arguments):
            return function.arguments[read.place].type
    if len(arguments) < 2 or _width(arguments[1], read.types) != 3:
        return "sampler2D"
    if name == "texelFetch":
        return "sampler3D"
    return "samplerCube" if name in _LOOKUPS else "sampler2D"


def _width(value: Expression, types: dict[str, str]) -> int:
    """Return how many components an expression has, as far as that is easy to tell."""
    if value.kind == "member":
        is_swizzle = any(set(value.text) <= set(own) for own in ("xyzw", "rgba", "stpq"))
        return len(value.text) if is_swizzle else _width_of(types.get(value.text, ""))
    if value.kind in ("name", "call") and (value.text in types or value.text in PLAIN_TYPES):
        return _width_of(types.get(value.text, value.text))
    if value.text in _SCALAR_FUNCTIONS or value.kind == "index":
        return 1
    operands = value.operands[1:] if value.kind == "?" else value.operands
    return max((_width(each, types) for each in operands), default=1)


def _width_of(type_: str) -> int:
    return int(type_[-1]) if "vec" in type_ else 1


def _reads_a_row(call: Expression) -> bool:
    """The keyboard and a sound are a few rows, so their readers name the row by a number."""
    if call.text not in (*_LOOKUPS, "texelFetch") or len(call.operands) < 2:
        return False
    place = call.operands[1]
    is_pair = place.text in ("vec2", "ivec2") and len(place.operands) == 2
    return is_pair and _literal(place.operands[1]) is not None


def _asks_for_a_level(call: Expression) -> bool:
    has_level = call.text in ("texture", "textureLod", "texelFetch") and len(call.operands) == 3
    return has_level and _literal(call.operands[2]) != 0 and call.operands[2].kind != "negate"


def _literal(value: Expression) -> float | None:
    try:
        return number_in(value.text) if value.kind == "number" else None
    except MalformedError:
        return None
