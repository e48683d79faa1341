"""The XML of a 3MF model, as a tree in which each long list is one array.

An element of a namespace that we do not read is kept without its contents, under its full name.
"""

import contextlib
import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.three_mf.tables import plain_table
from renderer.geometry.vectors import Floats

MAX_ELEMENTS = 1 << 19  # besides the rows of lists
_MAX_DEPTH, _MAX_TAG_BYTES = 256, 1 << 20  # the parser keeps a record of each level and attribute

_EXTENSIONS = re.compile("material|boolean|displacement|beamlattice")  # in a namespace that we read
# For each list: the tag of a row, its attributes, and how many of those it must have.
_LISTS = {
    "vertices": ("vertex", ("x", "y", "z"), 3),
    "triangles": ("triangle", ("v1", "v2", "v3", "pid", "p1", "p2", "p3"), 3),
    "beams": ("beam", ("v1", "v2"), 2),
    "texture2dgroup": ("tex2coord", ("u", "v"), 2),
    "colorgroup": ("color", ("color",), 0),
    "basematerials": ("base", ("displaycolor",), 0),
}
_OPENING = re.compile(rb"<((?:\w+:)?)(vertices|triangles)(?:\s[^<>]{0,999})?(?<!/)>")
_COLOR = re.compile(r"\s*#([0-9a-fA-F]{6})([0-9a-fA-F]{2})?")


@dataclass(slots=True)
class MarkupElement:
    tag: str
    attributes: dict[str, str]  # by their names as written, with any prefix
    children: list["MarkupElement"] = field(default_factory=list)
    text: str = ""  # of <metadata> alone
    rows: Floats | None = None  # of a list. A colour is the number 0xRRGGBBAA

    def all(self, *path: str) -> Iterator["MarkupElement"]:
        """Yield what lies at the end of a path of tags."""
        for child in self.children:
            if child.tag == path[0]:
                yield from child.all(*path[1:]) if path[1:] else [child]

    def table(self, *path: str) -> Floats:
        rows = (own.rows for own in self.all(*path) if own.rows is not None)
        return next(rows, np.empty((0, 3)))


def parse_markup(data: bytes) -> MarkupElement:
    """Return the root."""
    builder, place = _Builder(), 0
    while opening := _OPENING.search(data, place):
        builder.feed(data, place, opening.start())
        before = builder.innermost
        builder.feed(data, opening.start(), place := opening.end())
        prefix, tag = opening.groups()
        # Unless it was in a comment, or of another namespace.
        if (found := builder.innermost) and found is not before and found.tag == tag.decode():
            if (end := data.find(b"</" + prefix + tag, place)) < 0:
                raise InvalidError(f"it is cut off inside its {found.tag}")
            row, names, _ = _LISTS[found.tag]
            encoded = [name.encode() for name in names]
            found.rows = plain_table(data, range(place, end), prefix + row.encode(), encoded)
            if found.rows is None:
                builder.feed(data, place, end)
            place = end
    builder.feed(data, place, len(data))
    return builder.finish()


class _Builder:
    def __init__(self) -> None:
        self._open = [MarkupElement("", {})]
        self._core: str | None = None  # the root's namespace
        # By prefix, for each open element. Expat could do this, but refuses a prefix that is not
        # declared, as some of the 3MF Consortium's own samples have.
        self._namespaces: list[dict[str, str]] = [{}]
        self._numbers = array("d")  # of the list that is open
        self._passed_over = 0  # how many of the open elements are not in the tree
        self._elements = self._bytes = 0
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text

    @property
    def innermost(self) -> MarkupElement | None:
        return None if self._passed_over else self._open[-1]

    def feed(self, data: bytes, start: int, stop: int) -> None:
        for first in range(start, stop, _MAX_TAG_BYTES):
            piece = data[first : min(first + _MAX_TAG_BYTES, stop)]
            self._parser.Parse(piece)
            self._bytes += len(piece)
            if self._bytes - self._parser.CurrentByteIndex > 4 * _MAX_TAG_BYTES:
                raise InvalidError(f"a tag is over the limit of {4 * _MAX_TAG_BYTES >> 20} MiB")

    def finish(self) -> MarkupElement:
        self._parser.Parse(b"", True)
        return self._open[0].children[0]

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) + self._passed_over > _MAX_DEPTH:
            raise InvalidError(f"its elements lie more than {_MAX_DEPTH} deep")
        parent = self._open[-1]
        if self._passed_over or " " in parent.tag:
            self._passed_over += 1
            return
        namespaces = self._namespaces[-1]
        if declared := {key[6:]: uri for key, uri in attributes.items() if key[:5] == "xmlns"}:
            namespaces = namespaces | declared
        prefix, _, tag = name.rpartition(":")
        namespace = namespaces.get(prefix, prefix)
        self._core = namespace if self._core is None else self._core
        if namespace != self._core and not _EXTENSIONS.search(namespace):
            tag = f"{namespace} {tag}"
        if parent.tag in _LISTS:
            self._passed_over += 1
            if tag == _LISTS[parent.tag][0]:
                self._numbers.extend(_row(parent.tag, attributes))
            return
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise InvalidError(f"its XML is over the limit of {MAX_ELEMENTS:,} elements")
        parent.children.append(element := MarkupElement(tag, attributes))
        self._open.append(element)
        self._namespaces.append(namespaces)

    def _end(self, _: str) -> None:
        if self._passed_over:
            self._passed_over -= 1
            return
        self._namespaces.pop()
        if (element := self._open.pop()).tag in _LISTS and element.rows is None:
            element.rows = np.frombuffer(self._numbers).reshape(-1, len(_LISTS[element.tag][1]))
            self._numbers = array("d")

    def _text(self, text: str) -> None:
        if self._open[-1].tag == "metadata":
            self._open[-1].text = text


def _row(list_tag: str, attributes: dict[str, str]) -> list[float]:
    _, names, required = _LISTS[list_tag]
    if list_tag in ("colorgroup", "basematerials"):
        digits = _COLOR.match(attributes.get(names[0], ""))
        return [int(digits[1] + (digits[2] or "ff"), 16) if digits else math.nan]
    with contextlib.suppress(KeyError, ValueError):
        row = [float(attributes[name]) for name in names[:required]]
        return row + [float(attributes.get(name) or "nan") for name in names[required:]]
    raise InvalidError(f"expected a number for each of {', '.join(names[:required])}")


def listed(element: MarkupElement, attribute: str) -> list[float]:
    """Return the numbers in an attribute, or none if it is absent."""
    text = element.attributes.get(attribute, "")
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        raise InvalidError(f"expected numbers in {attribute}, found {text[:40]!r}") from None
