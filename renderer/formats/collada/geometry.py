"""A Collada primitive as a Mesh. As in OBJ, a corner has an index for each attribute."""

from collections import Counter
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import Document, numbers
from renderer.formats.models.colors import unit_colors
from renderer.formats.models.faults import InvalidError, finite
from renderer.formats.models.polygons import MAX_CORNERS, checked_indices
from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.strips import fan_triangles, polyline_segments, strip_triangles
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS, Mesh

PRIMITIVES = dict.fromkeys(
    ("triangles", "polylist", "polygons", "tristrips", "trifans"), "triangles"
)
PRIMITIVES |= dict.fromkeys(("lines", "linestrips"), "lines")

_NAMES = {"POSITION": "positions", "NORMAL": "normals", "TEXCOORD": "uvs", "COLOR": "colors"}


class Geometries:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._rows: dict[Element, Floats] = {}  # by source, which many primitives may share
        self.too_short: Counter[str] = Counter()  # the elements that were left out, by kind

    def read(self, mesh: Element, primitive: Element, uv_set: str | None) -> Mesh | None:
        """Return None if there is nothing to draw."""
        table, sizes = self._corners(primitive)
        if not len(sizes):
            return None
        arrays, corners = self._vertices(table, _inputs(mesh, primitive, uv_set))
        if PRIMITIVES[primitive.tag] == "lines":
            return Mesh(**arrays, lines=polyline_segments(corners, sizes))
        if primitive.tag in ("tristrips", "trifans"):
            fill = strip_triangles if primitive.tag == "tristrips" else fan_triangles
            triangles = np.concatenate(
                [fill(run) for run in np.split(corners, np.cumsum(sizes)[:-1])]
            )
            return Mesh(**arrays, triangles=triangles) if len(triangles) else None
        if sizes.max() > MAX_CORNERS:
            raise InvalidError(
                f"a face of {sizes.max():,} corners is over the limit of {MAX_CORNERS:,}"
            )
        triangles, faces = triangulate(finite(arrays["positions"]), corners, sizes)
        return Mesh(**arrays, triangles=triangles, faces=faces)

    def _corners(self, primitive: Element) -> tuple[Indices, Indices]:
        """Return a row of indices for each corner, and how many corners each face, strip or line
        has.
        """
        kind = PRIMITIVES[primitive.tag]
        width = (
            max((int(given.get("offset", 0)) for given in primitive.iterfind("input")), default=0)
            + 1
        )
        if primitive.find("ph/h") is not None:
            self._document.report("filled the holes in its polygons")
        runs = [numbers(run.text, np.int32) for run in primitive.iter("p")]
        if any(len(run) % width for run in runs):
            raise InvalidError(f"the indices of its {primitive.tag} do not make whole corners")
        table = (
            runs[0] if len(runs) == 1 else np.concatenate([np.empty(0, np.int32), *runs])
        ).reshape(-1, width)
        if primitive.tag == "polylist":
            sizes = numbers(primitive.findtext("vcount"), np.int32)
        elif primitive.tag in ELEMENTS:
            sizes = np.diff(np.arange(0, len(table), ELEMENTS[kind]), append=len(table))
        else:
            sizes = np.array([len(run) // width for run in runs], np.int32)
        if sizes.sum() != len(table) or sizes.min(initial=0) < 0:
            raise InvalidError(
                f"its polylist has {len(table):,} corners, and says that it has {sizes.sum():,}"
            )
        if (short := sizes < ELEMENTS[kind]).any():
            self.too_short[kind] += int(np.count_nonzero(sizes[short]))
            table, sizes = table[~short.repeat(sizes)], sizes[~short]
        return table, sizes

    def _vertices(
        self, table: Indices, inputs: dict[str, tuple[str, int]]
    ) -> tuple[dict[str, Any], Indices]:
        """Give a position a vertex for each combination of the other attributes that it is used
        with.
        """
        url, own_column = inputs.pop("POSITION")
        if (positions := self._source(url, "positions")) is None:
            raise InvalidError(f"it has no positions in {url!r}")
        corners = checked_indices(table[:, own_column], len(positions), self._document.files)
        indices = {"positions": np.arange(len(positions))} if len(corners) >= len(positions) else {}
        if not indices:  # many primitives may each use a little of one long list
            indices["positions"], corners = np.unique(corners, return_inverse=True)

        sources = {"positions": positions}
        for semantic, (url, column) in inputs.items():
            name = _NAMES[semantic]
            if (rows := self._source(url, name)) is None or table[:, column].max() >= len(rows):
                self._document.report(
                    f"ignored the {semantic} input {url!r}, which is missing or too short"
                )
                continue
            wanted = table[:, column].clip(0)  # -1 is written for a corner that has none
            corners, keys, copied = split_vertices(corners, wanted, len(indices["positions"]))
            indices = {other: with_copies(own, copied) for other, own in indices.items()} | {
                name: keys
            }
            sources[name] = rows
        arrays = {name: sources[name][own] for name, own in indices.items()}
        if "colors" in arrays:
            arrays["colors"] = unit_colors(arrays["colors"], whole=False)
        return arrays, corners.astype(np.uint32, copy=False)

    def _source(self, url: str, name: str) -> Floats | None:
        source = self._document.find("source", url)
        if source is None or (accessor := source.find("technique_common/accessor")) is None:
            return None
        if source not in self._rows:
            values, stride = numbers(source.findtext("float_array")), int(accessor.get("stride", 1))
            values = values[int(accessor.get("offset", 0)) :]
            self._rows[source] = values[: len(values) // stride * stride].reshape(-1, stride)
        rows = self._rows[source][:, : ATTRIBUTES[name].widths[0]]
        return rows if rows.shape[1] in ATTRIBUTES[name].widths else None


def _inputs(mesh: Element, primitive: Element, uv_set: str | None) -> dict[str, tuple[str, int]]:
    """Return the source and the column of indices for each semantic that we read: of several, the
    first.
    """
    inputs: dict[str, tuple[str, int]] = {}
    for given in sorted(
        primitive.iterfind("input"), key=lambda given: uv_set is None or given.get("set") != uv_set
    ):
        for each in (
            mesh.iterfind("vertices/input") if given.get("semantic") == "VERTEX" else [given]
        ):
            if (semantic := each.get("semantic", "")) in _NAMES:
                inputs.setdefault(semantic, (each.get("source", ""), int(given.get("offset", 0))))
    return inputs
