"""A PLY file's header: which elements follow, and the properties of each."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from renderer.errors import RendererError
from renderer.formats.files.text import decoded
from renderer.formats.models.names import unquoted

MAX_HEADER_BYTES = 1 << 20

_BYTE_ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    **dict.fromkeys(("char", "int8"), "i1"),
    **dict.fromkeys(("uchar", "uint8"), "u1"),
    **dict.fromkeys(("short", "int16"), "i2"),
    **dict.fromkeys(("ushort", "uint16"), "u2"),
    **dict.fromkeys(("int", "long", "int32"), "i4"),
    **dict.fromkeys(("uint", "ulong", "uint32"), "u4"),
    "int64": "i8",
    "uint64": "u8",
    "half": "f2",
    **dict.fromkeys(("float", "float32"), "f4"),
    **dict.fromkeys(("double", "float64"), "f8"),
}
_END = re.compile(rb"(?i)[\r\n][ \t]*end_header[ \t]*(\r\r\n|\r\n|\r|\n|\Z)")


class Property(NamedTuple):
    name: str
    type: np.dtype[Any]
    size_type: np.dtype[Any] | None = None  # a list starts with its size


class Element(NamedTuple):
    name: str
    rows: int
    properties: list[Property]


class PlyHeader(NamedTuple):
    is_text: bool
    elements: list[Element]
    textures: list[str]
    size: int  # in bytes


def read_header(path: Path) -> PlyHeader:
    with path.open("rb") as file:
        start = file.read(1 << 12)
        if not re.match(rb"(?i)(\xef\xbb\xbf)?\s*ply\s", start):
            raise RendererError(f"{path}: cannot read it as PLY: it does not start with 'ply'")
        if not _END.search(start[:-2]):
            start += file.read(MAX_HEADER_BYTES)
    if not (end := _END.search(start)):
        raise RendererError(
            f"{path}: the header is cut off, or is over the limit of {MAX_HEADER_BYTES >> 20} MiB"
        )
    text = start[: end.start() + 1]
    # Where a carriage return alone ends a line, a line feed after the last one is data.
    size = end.start(1) + 1 if end[1].startswith(b"\r") and b"\n" not in text else end.end()

    order: str | None = None
    elements: list[Element] = []
    textures: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        if named := re.match(rb"(?i)\s*(?:comment|obj_info)\s+texturefile[:\s]\s*(.*\S)", line):
            textures.append(unquoted(decoded(named[1])).replace("<this>", path.stem))
        try:
            # Any other line is a comment, whether or not it says so.
            match line.decode("latin-1").lower().split():
                case ["format", name, *_]:
                    order = _BYTE_ORDERS[name]
                case ["element", name, count, *_] if count.isdecimal() and int(count) < 1 << 48:
                    elements.append(Element(name, int(count), []))
                case ["property", "list", size_type, type_, name, *_]:
                    listed = Property(name, _type(type_, order), _type(size_type, order))
                    elements[-1].properties.append(listed)
                case ["property", type_, name, *_]:
                    elements[-1].properties.append(Property(name, _type(type_, order)))
                case ["element" | "property", *_]:
                    raise ValueError
        except (LookupError, ValueError):
            shown = line[:80].decode("latin-1").strip()
            raise RendererError(f"{path}:{number}: cannot read {shown!r}") from None
    return PlyHeader(order is None, elements, textures, size)


def _type(name: str, order: str | None) -> np.dtype[Any]:
    return np.dtype((order or "=") + _TYPES[name])
