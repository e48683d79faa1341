"""ASCII STL.

Only the words `solid` and `vertex` matter, so the others may be misspelt or missing.
"""

import re
from typing import NamedTuple

import numpy as np

from renderer.formats.files.blocks import read_blocks, regular
from renderer.formats.files.numbers import parse_numbers
from renderer.formats.files.text import decoded
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import Polygons
from renderer.geometry.chunks import in_threads
from renderer.geometry.indexing import runs
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import Part

_SOLID = re.compile(rb"(?i)\n[ \t]*+(end[ _]?)?solid\b((?:(?!facet\s+normal).)*)")


class _Block(NamedTuple):
    positions: Floats
    places: Indices  # of each `vertex` among the words
    solids: list[tuple[int, str]]  # the place and the name of each
    words: int
    ending: bytes  # its last words, less any name
    fault: str | None = None


def read_text(files: ModelFiles) -> tuple[Floats, Polygons]:
    """Return the position of each corner, and polygons whose corners count through those."""
    positions, places, solids, total, ending = [], [], [(0, "")], 0, b""
    for block in in_threads(_read_block, read_blocks(files.model)):
        if block.fault:
            raise files.error(f"{block.fault}")
        positions.append(block.positions)
        places.append(block.places + total)
        solids += [(place + total, name) for place, name in block.solids]
        total, ending = total + block.words, block.ending or ending
    after_last_facet = ending.rpartition(b"vertex")[2].rpartition(b"normal")[2]
    if re.search(rb"end[ _]?facet$", ending):
        files.report("faulty", "it has no 'endsolid', so it may be cut off")
    elif not re.search(rb"end[ _]?(solid|facet)", after_last_facet):
        raise files.error("the file is cut off inside a facet")

    # A facet is a run of vertices with no other word between them.
    vertex_places = np.concatenate(places)
    firsts = np.flatnonzero(np.diff(vertex_places, prepend=-9) != 4)
    solid_places = [place for place, _ in solids]
    polygons = Polygons(
        corners=np.arange(len(vertex_places)),
        sizes=np.diff(firsts, append=len(vertex_places)),
        labels=np.searchsorted(solid_places, vertex_places[firsts], side="right") - 1,
        parts=[Part(name) for _, name in solids],
    )
    return np.concatenate(positions), polygons


def _read_block(text: bytes) -> _Block:
    text, starts, names = regular(text, keep_indents=True), [], []
    if b"," in text:
        text = text.replace(b", ", b"  ").replace(b",", b".")
    if b"s" in text or b"S" in text:  # no other keyword has one
        opening = [found for found in _SOLID.finditer(text) if not found[1]]
        starts = [found.start() for found in opening]
        names = [decoded(found[2]).strip() for found in opening]
        text = _SOLID.sub(lambda found: found[0].removesuffix(found[2]).ljust(len(found[0])), text)
    chars = np.frombuffer(text, np.uint8)
    gap = chars <= ord(" ")
    spans = np.flatnonzero(gap[1:] != gap[:-1]).reshape(-1, 2)  # of each word, in text[1:]
    places = np.flatnonzero(chars[1:][spans[:, 0]] | 32 == ord("v"))  # in either case
    places = places[spans[places, 1] - spans[places, 0] == len("vertex")]
    solid_places = np.searchsorted(spans[:, 0], starts).tolist() if starts else []
    solids = list(zip(solid_places, names, strict=True))
    end = spans[-1, 1] + 1 if len(spans) else 0
    ending = text[max(end - 4096, 0) : end].lower()
    block = _Block(np.empty((0, 3)), places, solids, len(spans), ending)
    if len(places) and places[-1] + 3 >= block.words:
        return block._replace(fault="the file is cut off inside a facet")
    if (np.diff(places) < 4).any():
        return block._replace(fault="a vertex has fewer than 3 numbers")
    arguments = runs(spans, 3)[places + 1].view(spans.dtype).reshape(-1, 2)
    values, valid = parse_numbers(memoryview(text)[1:], arguments.ravel(), np.float64)
    if not valid.all():
        word = text[1:][slice(*arguments[valid.argmin()])][:40].decode(errors="replace")
        return block._replace(fault=f"expected a number after 'vertex', found {word!r}")
    return block._replace(positions=values.reshape(-1, 3).copy())
