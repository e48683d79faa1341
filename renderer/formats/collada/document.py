"""A Collada file's elements by id, and the numbers in them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.xml_files import parse_xml
from renderer.formats.obj.blocks import BLOCK_BYTES, regular
from renderer.formats.obj.numbers import parse_numbers
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats

_FEW_CHARACTERS = 2000  # which Python parses sooner than Arrow starts


class Document:
    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        self.root = parse_xml(files.model.read_bytes())
        # Ids should be unique, but exporters give one to a node, its geometry and its material.
        self._by_id = {
            (found.tag, found.get("id")): found
            for found in reversed(list(self.root.iterfind(".//*[@id]")))
        }

    def find(self, tag: str, url: str | None) -> Element | None:
        return self._by_id.get((tag, (url or "").strip().removeprefix("#")))

    def report(self, problem: str) -> None:
        self.files.report(f"{self.files.model}: {problem}")


def numbers(text: str | None, dtype: type = np.float64) -> Floats:
    """Return a list of float64 or int32. Some exporters write decimal commas."""
    text = (text or "").replace(",", ".")
    if len(text) < _FEW_CHARACTERS and "#" not in text:
        return np.array(text.split(), dtype)
    return np.concatenate(list(in_threads(lambda block: _parsed(block, dtype), _blocks(text))))


def _blocks(text: str) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        stop = text.find(" ", start + BLOCK_BYTES // 2) + 1 or len(text)
        yield f" {text[start:stop]} ".encode()
        start = stop


def _parsed(text: bytes, dtype: type) -> Floats:
    text = regular(text, keep_indents=True)
    gap = np.frombuffer(text, np.uint8) <= ord(" ")
    edges = np.flatnonzero(gap[1:] != gap[:-1])
    values, valid = parse_numbers(memoryview(text)[1:], edges, dtype)
    if not valid.all():
        word = text[1:][slice(*edges.reshape(-1, 2)[valid.argmin()])]
        raise InvalidError(f"expected a number, found {word[:40].decode(errors='replace')!r}")
    return values.copy()
