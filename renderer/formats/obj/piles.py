"""The vectors and elements of a whole file, piled up as its blocks come in.

A bytearray grows in place, so no number is held twice, and the next block reuses the last one's memory.
"""

from collections import defaultdict

import numpy as np

from renderer.formats.obj.statements import ABSENT, Block, Elements
from renderer.formats.obj.words import Kind
from renderer.geometry.vectors import Floats, Indices

_ABSENT = np.int32(ABSENT).tobytes()


class Piles:
    def __init__(self) -> None:
        self._vectors: dict[Kind, bytearray] = defaultdict(bytearray)
        self._sizes: dict[Kind, bytearray] = defaultdict(bytearray)
        self._columns: dict[Kind, list[bytearray]] = defaultdict(lambda: [bytearray() for _ in range(3)])

    def take_from(self, block: Block) -> None:
        """Move a block's vectors and elements here."""
        for kind, rows in block.vectors.items():
            self._vectors[kind] += rows.data
        for kind, (sizes, columns) in block.elements.items():
            self._sizes[kind] += sizes.data
            piles = self._columns[kind]
            length = len(piles[0])
            for pile, column in zip(piles, columns, strict=True):
                if column is not None:
                    _fill_up(pile, length)
                    pile += column.data
        block.vectors.clear()
        block.elements.clear()

    def vectors(self, kind: Kind) -> Floats:
        numbers = np.frombuffer(self._vectors.pop(kind, bytearray()), np.float64 if kind is Kind.V else np.float32)
        return numbers.reshape(-1, 2 if kind is Kind.VT else 3)

    def elements(self, kind: Kind) -> Elements:
        piles = self._columns[kind]
        del self._columns[kind]
        columns: list[Indices | None] = [None, None, None]
        for slot, pile in enumerate(piles):
            if pile or slot == 0:
                _fill_up(pile, len(piles[0]))
                columns[slot] = np.frombuffer(pile, np.int32)
        return Elements(np.frombuffer(self._sizes.pop(kind, bytearray()), np.int32), columns)


def _fill_up(pile: bytearray, length: int) -> None:
    """Stand in for the vt or vn indices of the blocks that had none."""
    pile += _ABSENT * ((length - len(pile)) // len(_ABSENT))
