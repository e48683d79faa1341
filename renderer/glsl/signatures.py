"""What a GLSL function takes and returns, read from its text and laid out as NumPy shapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.glsl.declarations import Argument, declarations_in, members_of, whole_constants
from renderer.glsl.expressions import whole_number
from renderer.glsl.tokens import spellings

_DTYPES = {
    "float": "f4",
    "int": "i4",
    "uint": "u4",
    "bool": "?",
    "": "f4",
    "i": "i4",
    "u": "u4",
    "b": "?",
}


class Block(NamedTuple):
    """Numbers of one type that make one array: a whole variable, or one field of a struct."""

    fields: tuple[str, ...]  # the way to it through structs
    dtype: str
    shape: tuple[int, ...]
    access: str  # such as ".color[{0}]", to be formatted with an index into `shape`


class Signature(NamedTuple):
    name: str
    result: str
    parameters: list[Argument]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(parameter.type for parameter in self.parameters)})"


def signatures(text: str) -> list[Signature]:
    """Return each function that a text without comments defines."""
    return [
        Signature(found.spelled, found.type + found.array, list(found.arguments))
        for found in declarations_in(text)
        if found.storage == "function"
    ]


def blocks(type_: str, text: str, outer: Block | None = None) -> Iterator[Block]:
    """Yield the parts of a type.

    `text` is searched for structs, and for the constants that size arrays.
    """
    fields, _, shape, access = outer or Block((), "", (), "")
    base, _, written = type_.removesuffix("]").partition("[")
    structs = {it.spelled: it.members for it in declarations_in(text) if it.storage == "struct"}
    if written:
        if (length := whole_number(written, _constants(text))) is None:
            raise ShaderError(
                f"cannot tell how long a {type_} is; "
                "give its length as a number or a plain constant"
            )
        access, shape = f"{access}[{{{len(shape)}}}]", (*shape, length)
    axis = len(shape)
    if base in _DTYPES:
        yield Block(fields, _DTYPES[base], shape, access)
    elif vector := re.fullmatch(r"([iub]?)vec([234])", base):
        yield Block(fields, _DTYPES[vector[1]], (*shape, int(vector[2])), f"{access}[{{{axis}}}]")
    # GLSL names the column first, and NumPy the row.
    elif matrix := re.fullmatch(r"mat([234])(?:x([234]))?", base):
        rows, columns = int(matrix[2] or matrix[1]), int(matrix[1])
        yield Block(fields, "f4", (*shape, rows, columns), f"{access}[{{{axis + 1}}}][{{{axis}}}]")
    elif body := structs.get(base):
        for name, kind, _ in members_of(body):
            yield from blocks(kind, text, Block((*fields, name), "", shape, f"{access}.{name}"))
    else:
        raise ShaderError(
            f"a {base} cannot be passed or returned; only numbers, vectors, matrices, "
            "a sampler2D, a samplerCube, and structs that the file defines or includes can"
        )


def _constants(text: str) -> dict[str, int]:
    """The built-in files keep their macros, so those count too."""
    directives = (spellings(line) for line in text.split("\n") if "#" in line)
    macros = {
        words[2]: int(words[3])
        for words in directives
        if len(words) == 4 and words[1] == "define" and words[3].isdigit()
    }
    return macros | whole_constants(declarations_in(text))
