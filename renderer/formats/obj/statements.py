"""Reading one block's statements into arrays.

Blocks are independent, so several are read at once.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import plural
from renderer.formats.files.blocks import regular
from renderer.formats.obj.words import BlockWords, Keyword, LineError, Statements
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Floats, Indices

VECTORS = (Keyword.V, Keyword.VT, Keyword.VN)  # also the order of the indices in a corner
ELEMENTS = (Keyword.F, Keyword.L, Keyword.P)
ABSENT = np.iinfo(np.int32).min  # the index of a corner that leaves out its vt or vn

_NAMING = {b"o": "o", b"g": "g", b"usemtl": "usemtl", b"usemat": "usemtl", b"mtllib": "mtllib"}


class Elements(NamedTuple):
    sizes: Indices  # the number of corners of each
    # Each corner's v, vt and vn as written; None if no corner has one.
    columns: list[Indices | None]


class Name(NamedTuple):
    keyword: str
    text: bytes
    before: list[int]  # how many faces, lines and points statements come before it


@dataclass
class ParsedBlock:
    """What a block says. Counts are from the block's own start."""

    totals: list[int]  # the number of statements of each Kind
    vectors: dict[Keyword, Floats] = field(default_factory=dict)
    colors: Floats | None = None  # vertices x 4; NaN where a vertex has none
    elements: dict[Keyword, Elements] = field(default_factory=dict)
    # For elements and vectors with negative indices between them: how many vectors precede each
    # element.
    defined: dict[tuple[Keyword, Keyword], Indices] = field(default_factory=dict)
    smoothing: Indices | None = None  # rows of (faces before it, group)
    # ZBrush's (vertices before it, hex digits).
    paint: list[tuple[int, bytes]] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)
    last: Keyword | None = None  # of the last statement


def read_block(text: bytes) -> ParsedBlock:
    words = BlockWords(regular(text))
    block = ParsedBlock(words.totals)
    if len(words.kinds):
        block.last = Keyword(words.kinds[-1])

    for kind in VECTORS:
        if statements := words.of_kind(kind):
            _read_vectors(block, words, kind, statements, _numbers(words, statements, np.float64))
    for kind in ELEMENTS:
        if not (statements := words.of_kind(kind)):
            continue
        indices = _numbers(words, statements, np.int32)
        block.elements[kind] = _read_elements(words, statements, indices)
        for vector, column in zip(VECTORS, block.elements[kind].columns, strict=True):
            if column is not None and _counts_back(column):
                block.defined[kind, vector] = _count_before(words, vector, statements.heads)
    if groups := words.of_kind(Keyword.S):
        faces_before = _count_before(words, Keyword.F, groups.heads)
        block.smoothing = np.stack([faces_before, _smoothing_groups(words, groups)], axis=1)
    if others := words.of_kind(Keyword.OTHER):
        _read_names(block, words, others.heads)
    if b"#" in text:
        _read_paint(block, words)
    return block


def _counts_back(indices: Indices) -> bool:
    return bool(indices.min(initial=0) < 0 and ((indices < 0) & (indices != ABSENT)).any())


def _numbers(words: BlockWords, statements: Statements, dtype: type) -> NDArray[Any]:
    """Return the arguments of some statements as float64 or int32."""
    values, valid = words.numbers(statements.arguments(words.spans), dtype)
    whole = dtype is np.int32
    if not whole and words.after_slash.any():
        valid &= ~statements.arguments(words.after_slash)
    if not valid.all():
        bad = ranges(statements.heads + 1, statements.counts)[valid.argmin()]
        shown = words.word(bad)[:40].decode(errors="replace")
        if words.after_slash[bad] and not whole:
            shown = f"/{shown}"
        expected = "an index" if whole else "a number"
        raise LineError(words.line(bad), f"expected {expected}, found {shown!r}")
    return values


def _read_vectors(
    block: ParsedBlock, words: BlockWords, kind: Keyword, statements: Statements, values: Floats
) -> None:
    heads, counts = statements
    needed = 1 if kind is Keyword.VT else 3
    fewest, most = counts.min(), counts.max()
    if fewest < needed:
        short = np.argmax(counts < needed)
        cause = (
            f"'{kind.name.lower()}' needs {needed} {plural(needed, 'number')}, "
            f"and has {counts[short]}"
        )
        raise LineError(words.line(heads[short]), cause)

    def columns(start: int, stop: int, filler: float) -> Floats:
        if fewest == most >= stop:
            return values.reshape(-1, most)[:, start:stop]
        wanted = np.arange(start, stop)
        numbers = values.take((np.cumsum(counts) - counts)[:, None] + wanted, mode="clip")
        return np.where(wanted < counts[:, None], numbers, filler)

    with np.errstate(over="ignore"):
        rows = columns(0, 2 if kind is Keyword.VT else 3, 0)
        dtype = np.float64 if kind is Keyword.V else np.float32
        block.vectors[kind] = np.ascontiguousarray(rows, dtype)
        # Four numbers are x y z w, and w only weights a curve's control point.
        if kind is Keyword.V and most >= 6:
            block.colors = np.full((len(counts), 4), np.nan, np.float32)
            block.colors[:, : min(most, 7) - 3] = columns(3, min(most, 7), np.nan)
            block.colors[counts < 6] = np.nan


def _read_elements(words: BlockWords, statements: Statements, values: Indices) -> Elements:
    """Sort the indices of faces, lines or points into v, vt and vn."""
    counts = statements.counts
    if not words.after_slash.any() or not len(values):
        return Elements(counts.astype(np.int32), [values.copy(), None, None])

    # An index's slot is 0 for v, 1 for vt and 2 for vn: the number of slashes since its corner
    # began.
    slashed = statements.arguments(words.after_slash)
    slots = slashed.astype(np.uint8)
    if words.after_two_slashes is not None:
        slots += statements.arguments(words.after_two_slashes)
    slots[1:] += slots[:-1] * slashed[1:]
    excess = slots > 2
    excess[1:] |= slashed[1:] & (slots[:-1] == 2)
    if excess.any():
        head = statements.heads[np.searchsorted(np.cumsum(counts), excess.argmax(), side="right")]
        raise LineError(words.line(head), "a corner has more than three indices; expected v/vt/vn")

    columns: list[Indices | None] = [None, None, None]
    corners = len(slots) - int(np.count_nonzero(slashed))
    form = slots[: len(slots) // max(corners, 1)]
    if slots.tobytes() == form.tobytes() * corners:  # every corner is written the same way
        for place, slot in enumerate(form):
            columns[slot] = values[place :: len(form)].copy()
        return Elements(counts.astype(np.int32) // len(form), columns)
    corner_of = np.cumsum(~slashed)
    table = np.full((3, corners + 1), ABSENT, np.int32)
    table[slots, corner_of] = values
    sizes = np.diff(np.append(0, corner_of)[np.cumsum(counts)], prepend=0)
    columns = [table[slot, 1:] if slot in slots else None for slot in range(3)]
    return Elements(sizes.astype(np.int32), columns)


def _count_before(words: BlockWords, kind: Keyword, places: Indices) -> Indices:
    """Return how many statements of a kind come before each of some words."""
    return np.searchsorted(words.heads[words.kinds == kind.value], places)


def _smoothing_groups(words: BlockWords, statements: Statements) -> Indices:
    """Return the group that each `s` selects: its number, 1 for "on", and 0 for "off"."""
    chosen = statements.heads + (statements.counts > 0)
    values, valid = words.numbers(words.spans[chosen], np.float64)
    last_letter = np.frombuffer(words.text, np.uint8)[words.spans[chosen, 1]]
    is_on = np.isin(last_letter, list(b"nN"))
    return np.where(valid, np.nan_to_num(values).clip(0, 2**32 - 1), is_on).astype(np.int64)


def _read_names(block: ParsedBlock, words: BlockWords, heads: Indices) -> None:
    before = np.stack([_count_before(words, kind, heads) for kind in ELEMENTS], axis=1).tolist()
    for head, counts in zip(heads.tolist(), before, strict=True):
        keyword = words.word(head)
        if known := _NAMING.get(keyword.lower()):
            block.names.append(Name(known, words.rest_of_line(head), counts))
        else:
            block.unknown[keyword[:20].decode(errors="replace")] += 1


def _read_paint(block: ParsedBlock, words: BlockWords) -> None:
    if found := list(re.finditer(rb"#MRGB[ \t]+((?:[0-9a-fA-F]{8})+)", words.text)):
        places = np.searchsorted(words.edges, [match.start() for match in found]) // 2
        vertices_before = _count_before(words, Keyword.V, places).tolist()
        block.paint = list(zip(vertices_before, (match[1] for match in found), strict=True))
