"""A Collada primitive as a Mesh. As in OBJ, a corner has an index for each attribute."""

from collections import Counter
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from renderer.formats.collada.document import ColladaDocument, numbers, whole_number
from renderer.formats.models.faults import InvalidError, finite
from renderer.formats.models.polygons import check_corners, checked_indices
from renderer.formats.models.vertices import unit_colors, vertices_of_corners
from renderer.geometry.strips import fan_triangles, polyline_segments, strip_triangles
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS, Mesh

PRIMITIVES = {
    "triangles": "triangles",
    "polylist": "triangles",
    "polygons": "triangles",
    "tristrips": "triangles",
    "trifans": "triangles",
    "lines": "lines",
    "linestrips": "lines",
}

_NAMES = {"POSITION": "positions", "NORMAL": "normals", "TEXCOORD": "uvs", "COLOR": "colors"}

UvSets = tuple[str | None, str | None]  # the `set` of the inputs that become uvs and uvs1


class Geometries:
    def __init__(self, document: ColladaDocument) -> None:
        self._document = document
        self._rows: dict[Element, Floats] = {}  # by source, which many primitives may share
        self.too_short: Counter[str] = Counter()  # the elements that were left out, by kind

    def read(
        self, mesh: Element, primitive: Element, uv_sets: UvSets
    ) -> tuple[Mesh, Indices] | None:
        """Return the mesh, and each vertex's number among the positions of the file's <mesh>.

        Returns None if there is nothing to draw.
        """
        table, sizes, is_hole = self._corners(primitive)
        if not len(sizes):
            return None
        arrays, corners, origins = self._vertices(table, _inputs(mesh, primitive, uv_sets))
        if PRIMITIVES[primitive.tag] == "lines":
            return Mesh(**arrays, lines=polyline_segments(corners, sizes)), origins
        faces: Indices | None = None
        if primitive.tag in ("polygons", "polylist"):
            check_corners(sizes, self._document.files)
        if primitive.tag in ("tristrips", "trifans"):
            fill = strip_triangles if primitive.tag == "tristrips" else fan_triangles
            runs = np.split(corners, np.cumsum(sizes)[:-1])
            triangles = np.concatenate([fill(run) for run in runs])
        elif is_hole.any():
            from renderer.formats.collada.holes import triangulate_rings

            positions = finite(arrays["positions"])
            triangles, faces = triangulate_rings(positions, corners, sizes, is_hole)
        else:
            triangles, faces = triangulate(finite(arrays["positions"]), corners, sizes)
        if not len(triangles):
            return None
        return Mesh(**arrays, triangles=triangles, faces=faces), origins

    def _corners(self, primitive: Element) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """Return a row of indices for each corner, the size of each run, and which runs are holes.

        A run is a face, a hole, a strip or a line.
        """
        kind = PRIMITIVES[primitive.tag]
        offsets = (whole_number(given, "offset", 0) for given in primitive.iterfind("input"))
        width = max(offsets, default=0) + 1
        rings = [own for own in primitive.iter() if own.tag in ("p", "h")]
        runs = [numbers(ring.text, np.int32) for ring in rings]
        if any(len(run) % width for run in runs):
            raise InvalidError(f"the indices of its {primitive.tag} do not make whole corners")
        indices = runs[0] if len(runs) == 1 else np.concatenate([np.empty(0, np.int32), *runs])
        table = indices.reshape(-1, width)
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
        is_hole = np.zeros(len(sizes), bool)
        if primitive.tag == "polygons":
            is_hole[1:] = [ring.tag == "h" for ring in rings[1:]]
        if (short := sizes < ELEMENTS[kind]).any():
            self.too_short[kind] += int(np.count_nonzero(sizes[short]))
            table, sizes, is_hole = table[~short.repeat(sizes)], sizes[~short], is_hole[~short]
            is_hole[:1] = False
        return table, sizes, is_hole

    def _vertices(
        self, table: Indices, inputs: dict[str, tuple[Element, int]]
    ) -> tuple[dict[str, Any], Indices, Indices]:
        if "positions" not in inputs:
            raise InvalidError("a mesh has no POSITION input")
        given, own_column = inputs.pop("positions")
        if (positions := self._source(given, "positions")) is None:
            raise InvalidError(f"it has no positions in {given.get('source')!r}")
        corners = checked_indices(table[:, own_column], len(positions), self._document.files)
        attributes = {"positions": (positions, corners)}
        for name, (given, column) in inputs.items():
            if (rows := self._source(given, name)) is None or table[:, column].max() >= len(rows):
                semantic, url = given.get("semantic"), given.get("source")
                self._document.report(
                    "faulty", f"ignored the {semantic} input {url!r}, which is missing or too short"
                )
            else:  # -1 is written for a corner that has none
                attributes[name] = rows, table[:, column].clip(0)
        arrays, corners, origins = vertices_of_corners(attributes)
        if "colors" in arrays:
            arrays["colors"] = unit_colors(arrays["colors"], whole=False)
        return arrays, corners, origins

    def _source(self, given: Element, name: str) -> Floats | None:
        source = self._document.follow(given, "source", "source")
        if source is None or (accessor := source.find("technique_common/accessor")) is None:
            return None
        if source not in self._rows:
            array = source.find("float_array")
            if array is None:  # several sources may read one
                array = self._document.follow(accessor, "source", "float_array")
            self._rows[source] = _rows(numbers(None if array is None else array.text), accessor)
        rows = self._rows[source][:, : ATTRIBUTES[name].widths[0]]
        return rows if rows.shape[1] in ATTRIBUTES[name].widths else None


def _rows(values: Floats, accessor: Element) -> Floats:
    """A <param> with no name is a number to skip, unless the exporter has named none."""
    stride = max(whole_number(accessor, "stride", 1), 1)
    parameters = accessor.findall("param")[:stride]
    columns = [column for column, own in enumerate(parameters) if own.get("name")]
    skips = bool(columns) and columns[-1] >= len(columns)
    width = columns[-1] + 1 if len(columns) > 1 else stride
    values = values[whole_number(accessor, "offset", 0) :]
    if len(values) < width:
        return np.empty((0, 3))
    rows = sliding_window_view(values, width)[::stride]
    return rows[:, columns] if skips else rows


def _inputs(mesh: Element, primitive: Element, uv_sets: UvSets) -> dict[str, tuple[Element, int]]:
    """Return the <input> and the column of indices for each attribute: of several, the first."""
    inputs: dict[str, tuple[Element, int]] = {}
    chosen: dict[str, tuple[Element, int]] = {}
    for given in primitive.iterfind("input"):
        is_vertex = given.get("semantic") == "VERTEX"
        for each in mesh.iterfind("vertices/input") if is_vertex else [given]:
            if name := _NAMES.get(each.get("semantic", "")):
                found = each, whole_number(given, "offset", 0)
                inputs.setdefault(name, found)
                for uv_name, uv_set in zip(("uvs", "uvs1"), uv_sets, strict=True):
                    if name == "uvs" and uv_set is not None and given.get("set") == uv_set:
                        chosen.setdefault(uv_name, found)
    if uv_sets[1] is not None and "uvs" in inputs:
        inputs["uvs1"] = inputs["uvs"]
    return inputs | chosen
