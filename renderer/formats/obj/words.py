"""Finding the words and statements in a block of regular text."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.formats.files.blocks import count_lines
from renderer.formats.files.numbers import parse_numbers
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Indices


class Keyword(IntEnum):
    """The statements that come by the million. The few others are read one at a time."""

    OTHER = 0
    V = 1
    VT = 2
    VN = 3
    F = 4
    L = 5
    P = 6
    S = 7


def _kinds_by_first_two_bytes() -> NDArray[np.uint8]:
    table = np.zeros((256, 256), np.uint8)  # [second, first]
    for keyword, kind in [*list(Keyword.__members__.items())[1:], ("FO", Keyword.F)]:
        cases = [[ord(letter), ord(letter.lower())] for letter in keyword]
        table[np.ix_(cases[1] if len(keyword) == 2 else range(ord(" ") + 1), cases[0])] = kind
    return table.ravel()


_KINDS = _kinds_by_first_two_bytes()


class LineError(Exception):
    """A fault in a block. `line` counts from the block's start."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


class Statements(NamedTuple):
    """Some of a block's statements, in order."""

    heads: Indices  # the number of each one's keyword among the block's words
    counts: Indices  # how many words follow that keyword

    def arguments(self, values: NDArray[Any]) -> NDArray[Any]:
        """Given a value or a row for each word, return those of the arguments."""
        start, stop, count = self.heads[0], self.heads[-1] + self.counts[-1] + 1, self.counts[0]
        if stop - start == len(self.heads) * (count + 1) and (self.counts == count).all():
            row = values.shape[1:]
            return values[start:stop].reshape(-1, count + 1, *row)[:, 1:].reshape(-1, *row)
        return values.take(ranges(self.heads + 1, self.counts), axis=0)


class BlockWords:
    """Words are parted by blanks, by '#', and by the slashes in a face's corners."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        chars = np.frombuffer(text, np.uint8)
        gap = chars <= ord(" ")
        doubled = None
        if b"/" in text:
            slash = chars == ord("/")
            doubled = slash[1:] & slash[:-1]
            gap[1:] |= slash[1:] > gap[:-1]  # a slash after a blank is a (bad) word
        hashes = np.flatnonzero(chars == ord("#")) if b"#" in text else np.empty(0, np.intp)
        gap[hashes] = True

        # For each word, the offsets of the byte before it and of its last: its start and end in
        # text[1:].
        self.edges = np.flatnonzero(gap[1:] != gap[:-1])
        self.spans = self.edges.reshape(-1, 2)
        before = chars[self.edges[::2]]
        self.after_slash: NDArray[np.bool_] = before == ord("/")
        self.after_two_slashes: NDArray[np.bool_] | None = None  # None if no word is
        if doubled is not None and doubled.any():
            is_doubled = doubled.take(self.edges[::2] - 1, mode="clip")
            self.after_two_slashes = is_doubled & self.after_slash
        self.heads = np.flatnonzero(before == ord("\n"))
        ends = np.append(self.heads[1:], len(before))[: len(self.heads)]
        if len(hashes):
            # A comment that fills a line has no head of its own, so it too trails the statement
            # before it.
            commented = np.searchsorted(self.edges, hashes) // 2
            owners = np.searchsorted(self.heads, commented) - 1
            np.minimum.at(ends, owners[owners >= 0], commented[owners >= 0])
        self.counts = ends - self.heads - 1

        starts, stops = self.spans.take(self.heads, axis=0).T
        first_two = chars[2:].take(starts).astype(np.uint16) << 8 | chars[1:].take(starts)
        self.kinds = _KINDS.take(first_two) * (stops - starts <= 2)
        self.totals: list[int] = np.bincount(self.kinds, minlength=len(Keyword)).tolist()

    def of_kind(self, kind: Keyword) -> Statements | None:
        if not self.totals[kind]:
            return None
        if self.totals[kind] == len(self.heads):
            return Statements(self.heads, self.counts)
        chosen = self.kinds == kind.value
        return Statements(self.heads[chosen], self.counts[chosen])

    def numbers(self, spans: Indices, dtype: type) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Return the values of some words, given their `spans` in order, and which are numbers."""
        text = self.text.replace(b",", b".") if b"," in self.text else self.text
        return parse_numbers(memoryview(text)[1:], spans.ravel(), dtype)

    def word(self, number: int) -> bytes:
        return self.text[self.edges[2 * number] + 1 : self.edges[2 * number + 1] + 1]

    def rest_of_line(self, number: int) -> bytes:
        start = self.edges[2 * number + 1] + 1
        return self.text[start : self.text.index(b"\n", start)]

    def line(self, number: int) -> int:
        """Return the line that a word is on, counting the block's first as 1."""
        return count_lines(self.text, self.edges[2 * number] + 1)
