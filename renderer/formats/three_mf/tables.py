"""Vertices and triangles as programs write them, read with no call into Python for each."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from renderer.formats.files.blocks import BLOCK_BYTES
from renderer.formats.files.numbers import parse_numbers
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats

_LONGEST_BLOCK = 4 << 20  # reading one takes up to 30 times its size


def plain_table(data: bytes, span: range, tag: bytes, names: list[bytes]) -> Floats | None:
    """Return a row for each <tag> in a span, and a column for each attribute that is named.

    A row must have the first three, and any other that it lacks is NaN. Returns None if there is
    anything but such tags, so that an XML parser is needed.
    """
    blocks = []
    for block in in_threads(partial(_table, tag, names), _blocks(data, span.start, span.stop)):
        if block is None:
            return None
        blocks.append(block)
    width = max((block.shape[1] for block in blocks), default=3)
    table, row = np.full((sum(map(len, blocks)), width), np.nan), 0
    for block in blocks:
        table[row : row + len(block), : block.shape[1]] = block
        row += len(block)
    return table


def _blocks(data: bytes, start: int, end: int) -> Iterator[bytes]:
    while start < end:
        stop = data.index(b"<", min(start + BLOCK_BYTES, end))
        yield data[start:stop]
        start = stop


def _table(tag: bytes, names: list[bytes], text: bytes) -> Floats | None:
    """Read attributes that are written name="number"."""
    if len(text) > _LONGEST_BLOCK or b"'" in text:
        return None
    chars = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    rows = np.flatnonzero(chars == ord("<"))
    letters = enumerate(tag, 1)
    are_rows = all((chars.take(rows + at, mode="clip") == letter).all() for at, letter in letters)
    if len(quotes) % 2 or not are_rows:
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

    # The further names start with a p. A search for one byte is ten times as quick as for two.
    columns = [named(name) for name in (names if b"p" in text else names[:3])]
    if any(len(own) != len(rows) for own in columns[:3]):
        return None
    if not all(valid[own].all() for own in columns):
        return None
    table = np.full((len(rows), len(columns)), np.nan)
    for number, own in enumerate(columns):
        places = slice(None) if number < 3 else np.searchsorted(rows, opening[own]) - 1
        table[places, number] = values[own]
    return table
