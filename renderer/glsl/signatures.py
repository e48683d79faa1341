"""What a GLSL function takes and returns, read from its text and laid out as NumPy shapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.glsl.declarations import variables

_FUNCTION = re.compile(r"\b(\w+(?:\s*\[[^]]*\]\s*|\s+))(\w+)\s*\(([^(){};]*)\)\s*\{")
_STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^{}]*)\}")
_CONSTANT = re.compile(
    r"(?:#\s*define\s+|\bconst\s+u?int\s+)(\w+)\s*=?\s*(\d+)u?\s*(?:;|$)", re.MULTILINE
)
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


class Argument(NamedTuple):
    name: str
    type: str  # with its array length
    direction: str


class Signature(NamedTuple):
    name: str
    result: str
    parameters: list[Argument]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(parameter.type for parameter in self.parameters)})"


def signatures(text: str) -> list[Signature]:
    """Return each function that a text without comments defines."""
    found = []
    for result, name, listed in _FUNCTION.findall(re.sub(r"(?m)^\s*#.*", "", text)):
        if result.strip() != "else":  # else if (...) {
            parameters = [
                _argument(part) for part in listed.split(",") if part.strip() not in ("", "void")
            ]
            found.append(Signature(name, "".join(result.split()), parameters))
    return found


def blocks(type_: str, text: str, outer: Block | None = None) -> Iterator[Block]:
    """Yield the parts of a type.

    `text` is searched for structs, and for the constants that size arrays.
    """
    fields, _, shape, access = outer or Block((), "", (), "")
    base, _, length = type_.removesuffix("]").partition("[")
    if length := length.strip("()"):
        length = dict(_CONSTANT.findall(text)).get(length, length)
        if not length.isdigit():
            raise ShaderError(
                f"cannot tell how long a {type_} is; "
                "give its length as a number or a plain constant"
            )
        access, shape = f"{access}[{{{len(shape)}}}]", (*shape, int(length))
    axis = len(shape)
    if base in _DTYPES:
        yield Block(fields, _DTYPES[base], shape, access)
    elif vector := re.fullmatch(r"([iub]?)vec([234])", base):
        yield Block(fields, _DTYPES[vector[1]], (*shape, int(vector[2])), f"{access}[{{{axis}}}]")
    # GLSL names the column first, and NumPy the row.
    elif matrix := re.fullmatch(r"mat([234])(?:x([234]))?", base):
        rows, columns = int(matrix[2] or matrix[1]), int(matrix[1])
        yield Block(fields, "f4", (*shape, rows, columns), f"{access}[{{{axis + 1}}}][{{{axis}}}]")
    elif body := dict(_STRUCT.findall(text)).get(base):
        for declaration in filter(str.strip, body.split(";")):
            for name, kind, _ in variables(declaration):
                yield from blocks(kind, text, Block((*fields, name), "", shape, f"{access}.{name}"))
    else:
        raise ShaderError(
            f"a {base} cannot be passed or returned; only numbers, vectors, "
            "matrices and structs can"
        )


def _argument(declaration: str) -> Argument:
    direction = re.search(r"\b(inout|out)\b", declaration)
    return Argument(*variables(declaration)[0][:2], direction[1] if direction else "in")
