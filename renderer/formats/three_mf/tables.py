"""A model's XML, with its vertices and triangles as arrays.

An XML parser would make an object of each.
"""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.models.xml_files import parse_xml
from renderer.formats.obj.blocks import BLOCK_BYTES
from renderer.formats.obj.numbers import parse_numbers
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats

# The attributes of a row. It must have the first three.
_COLUMNS = {
    b"vertices": (b"x", b"y", b"z"),
    b"triangles": (b"v1", b"v2", b"v3", b"pid", b"p1", b"p2", b"p3"),
}
_OPENING = re.compile(rb"<((?:\w+:)?(vertices|triangles))(?:\s[^<>]*)?(?<!/)>")
_LOOSE_VALUE = re.compile(rb"""(?<!\s)\s*+=\s*+(["'])\s*+([^"'<\s]*+)\s*+\1""")


def parse_model(data: bytes) -> tuple[Element, list[Floats]]:
    """Return the root and the tables.

    The text of a <vertices> or <triangles> is the number of its table.
    """
    if b"!" in data:
        data = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", data)
    tables: list[Floats] = []
    outline, place = [], 0
    while opening := _OPENING.search(data, place):
        if (end := data.find(b"</" + opening[1], opening.end())) < 0:
            raise InvalidError(f"it is cut off inside its {opening[2].decode()}")
        outline += [data[place : opening.end()], b"%d" % len(tables)]
        blocks = list(
            in_threads(partial(_table, _COLUMNS[opening[2]]), _blocks(data, opening.end(), end))
        )
        tables.append(_stacked(blocks))
        place = end
    return parse_xml(b"".join([*outline, data[place:]])), tables


def _blocks(data: bytes, start: int, end: int) -> Iterator[bytes]:
    while start < end:
        stop = data.index(b"<", min(start + BLOCK_BYTES, end))
        yield data[start:stop]
        start = stop


def _stacked(blocks: list[Floats]) -> Floats:
    table, row = (
        np.full((sum(map(len, blocks)), max((own.shape[1] for own in blocks), default=3)), np.nan),
        0,
    )
    for block in blocks:
        table[row : row + len(block), : block.shape[1]] = block
        row += len(block)
    return table


def _table(names: tuple[bytes, ...], text: bytes) -> Floats:
    table = _plain_table(names, text)
    if table is None:  # XML allows single quotes, and blanks in more places than programs put them
        table = _plain_table(names, _LOOSE_VALUE.sub(rb'="\2"', text))
    if table is None:
        raise InvalidError(f"expected a number for each of {b', '.join(names[:3]).decode()}")
    return table


def _plain_table(names: tuple[bytes, ...], text: bytes) -> Floats | None:
    """Read attributes that are written name="number". One that a row lacks is NaN."""
    chars = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    if len(quotes) % 2 or b"'" in text:
        return None
    opening = quotes[::2].copy()
    quotes[::2] += 1
    values, valid = parse_numbers(memoryview(text), quotes, np.float64)
    before = {back: chars.take(opening - back, mode="clip") for back in range(1, 6)}
    if (before[1] != ord("=")).any() or (before[2] <= ord(" ")).any():
        return None

    def named(name: bytes) -> Floats:
        found = before[len(name) + 2] <= ord(" ")
        for back, letter in enumerate(reversed(name), 2):
            found &= before[back] == letter
        return np.flatnonzero(found)

    columns = [named(name) for name in (names if b"p1" in text or b"pid" in text else names[:3])]
    tags = np.flatnonzero(chars[:-1] == ord("<"))
    rows = tags[chars[tags + 1] != ord("/")]
    if any(len(own) != len(rows) for own in columns[:3]) or not all(
        valid[own].all() for own in columns
    ):
        return None
    table = np.full((len(rows), len(columns)), np.nan)
    for number, own in enumerate(columns):
        table[slice(None) if number < 3 else np.searchsorted(rows, opening[own]) - 1, number] = (
            values[own]
        )
    return table
