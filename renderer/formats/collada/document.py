"""A Collada file's elements by URL, and the numbers in them."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from renderer.errors import RendererError
from renderer.formats.files.blocks import BLOCK_BYTES, regular
from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.xml_files import parse_xml
from renderer.geometry.chunks import in_threads
from renderer.geometry.vectors import Floats

_FEW_CHARACTERS = 2000  # which Python parses sooner than Arrow starts


class ColladaFile(NamedTuple):
    root: Element
    folder: Path
    # Ids should be unique, but exporters give one to a node, its geometry and its material.
    by_id: dict[tuple[str, str | None], Element]
    meters: float  # in its unit of length


class ColladaDocument:
    """The model's own file, and any others that its URLs lead to."""

    def __init__(self, files: ModelFiles) -> None:
        self.files, self.report = files, files.report
        self.main = _read(files.model, files.folder)
        self._by_path = {files.folder / files.model.name: self.main}
        self._homes: dict[Element, ColladaFile] = {}  # of the elements of the other files

    def home(self, element: Element) -> ColladaFile:
        return self._homes.get(element, self.main)

    def follow(self, link: Element, attribute: str, tag: str) -> Element | None:
        """Return the element that the URL in an attribute leads to."""
        return self.find(tag, link.get(attribute), link)

    def find(self, tag: str, url: str | None, origin: Element) -> Element | None:
        """Take "#id" or "other.dae#id", or the bare id that some exporters write."""
        home, url = self.home(origin), (url or "").strip()
        address, mark, fragment = url.partition("#")
        if address and mark and (tag, url) not in home.by_id:
            other = self._open(address, home.folder)
            return other.by_id.get((tag, unquote(fragment))) if other else None
        name = url.removeprefix("#")
        return home.by_id.get((tag, name), home.by_id.get((tag, unquote(name))))

    def _open(self, address: str, folder: Path) -> ColladaFile | None:
        try:
            path = self.files.find_uri(address, folder)
        except RendererError:  # it has been reported
            return None
        if path not in self._by_path:
            file = self._by_path[path] = _read(path, path.parent)
            self._homes |= dict.fromkeys(file.root.iter(), file)
        return self._by_path[path]


def _read(path: Path, folder: Path) -> ColladaFile:
    root = parse_xml(path.read_bytes())
    named = reversed(list(root.iterfind(".//*[@id]")))
    unit = root.find("asset/unit")
    meters = number(None if unit is None else unit.get("meter"), 1)
    by_id = {(found.tag, found.get("id")): found for found in named}
    return ColladaFile(root, folder, by_id, meters if meters > 0 else 1)


def number(text: str | None, default: float) -> float:
    """Return a finite number. Anything else is a small fault, which leaves the default."""
    with contextlib.suppress(ValueError):
        if len(values := numbers(text)) and np.isfinite(values[0]):
            return float(values[0])
    return default


def exactly(count: int, element: Element) -> Floats:
    """Return the numbers of a <matrix> or its like."""
    if len(values := numbers(element.text)) != count:
        raise InvalidError(f"a <{element.tag}> has {len(values)} numbers, and needs {count}")
    return values


def whole_number(element: Element, attribute: str, default: int) -> int:
    text = element.get(attribute, str(default)).strip()
    if not text.isdecimal() or len(text) > 9:
        raise InvalidError(f"the {attribute} of an <{element.tag}> is {text[:40]!r}")
    return int(text)


def numbers(text: str | None, dtype: type = np.float64) -> Floats:
    """Return a list of float64 or int32. Some exporters write decimal commas."""
    text = (text or "").replace(",", ".")
    if len(text) < _FEW_CHARACTERS:
        with contextlib.suppress(ValueError, OverflowError):  # the long way finds the word at fault
            return np.array(text.split(), dtype)
    return np.concatenate(list(in_threads(lambda block: _parsed(block, dtype), _blocks(text))))


def _blocks(text: str) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        stop = text.find(" ", start + BLOCK_BYTES // 2) + 1 or len(text)
        yield f" {text[start:stop]} ".encode()
        start = stop


def _parsed(text: bytes, dtype: type) -> Floats:
    from renderer.formats.files.numbers import parse_numbers

    text = regular(text, keep_indents=True)
    gap = np.frombuffer(text, np.uint8) <= ord(" ")
    edges = np.flatnonzero(gap[1:] != gap[:-1])
    values, valid = parse_numbers(memoryview(text)[1:], edges, dtype)
    if not valid.all():
        word = text[1:][slice(*edges.reshape(-1, 2)[valid.argmin()])]
        raise InvalidError(f"expected a number, found {word[:40].decode(errors='replace')!r}")
    return values.copy()
