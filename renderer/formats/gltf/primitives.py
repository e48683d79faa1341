"""A glTF primitive as vertices and elements in our conventions."""

import functools
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.formats.gltf.accessors import Accessors, normalized
from renderer.formats.gltf.document import GltfDocument, Json, extension
from renderer.formats.models.faults import InvalidError, finite, unusable_positions
from renderer.geometry.strips import fan_triangles, strip_triangles
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import srgb_from_linear
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS
from renderer.scene.rig import Primitive

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)

_NAMES = {"positions": "POSITION", "normals": "NORMAL", "colors": "COLOR_0", "tangents": "TANGENT"}


class Primitives:
    def __init__(self, document: GltfDocument, accessors: Accessors) -> None:
        self._document, self._accessors = document, accessors
        self._readers: Counter[int] = Counter()  # of each accessor of positions
        self.not_finite: Counter[str] = Counter()  # the elements that were left out, by kind
        self.too_short: Counter[str] = Counter()

    def read(self, given: Json, uv_sets: tuple[int, int], reads_alpha: bool) -> Primitive | None:
        """Return None if there is nothing to draw.

        `uv_sets` says which TEXCOORD sets become uvs and uvs1.
        """
        sources = given["attributes"]
        if "POSITION" not in sources:
            self._document.report("faulty", "left out primitives that have no positions")
            return None
        vertices, corners = self._stored(given)
        names = _names(uv_sets, "NORMAL" in sources, f"TEXCOORD_{uv_sets[1]}" in sources)
        self._readers[sources["POSITION"]] += 1
        is_shared = self._readers[sources["POSITION"]] > 1
        if len(corners) and (len(corners) < vertices.count or is_shared):
            # Many primitives may each use a little of one long list.
            corners = vertices.keep_only(corners)

        attributes = {
            name: vertices.floats(key, ATTRIBUTES[name].widths)
            for name, key in names.items()
            if key in sources
        }
        kind, elements = self._elements(given.get("mode", TRIANGLES), corners)
        if (bad := unusable_positions(attributes["positions"], self._document.files)) is not None:
            kept = ~bad[elements].any(axis=1)
            self.not_finite[kind] += len(elements) - int(kept.sum())
            elements = elements[kept]
            attributes["positions"] = np.where(bad[:, None], np.float32(0), attributes["positions"])
        if not len(elements):
            return None
        for name, rows in attributes.items():
            if name != "positions":
                attributes[name] = _as_ours(name, finite(rows), reads_alpha)
        targets = [self._target(target, names, vertices) for target in given.get("targets", ())]
        return Primitive(attributes, kind, elements, targets, _influences(vertices))

    def _stored(self, given: Json) -> tuple["_Vertices", Indices]:
        unpacked: dict[str, NDArray[Any]] = {}
        corners = None
        if packed := extension(given, "KHR_draco_mesh_compression"):
            unpacked, corners = self._accessors.draco(packed)
        elif "indices" in given:
            corners = self._accessors.stored(given["indices"]).reshape(-1)
        vertices = _Vertices(self._accessors, given["attributes"], unpacked)
        if corners is None:
            return vertices, np.arange(vertices.count, dtype=np.uint32)
        if corners.dtype.kind == "f":
            raise InvalidError("its indices are not whole numbers")
        corners = np.ascontiguousarray(corners, np.uint32)
        if len(corners) and (highest := corners[corners.argmax()]) >= vertices.count:
            raise self._document.error(
                f"vertex index {highest} is out of range: the primitive has {vertices.count}"
            )
        return vertices, corners

    def _elements(self, mode: int, corners: Indices) -> tuple[str, Indices]:
        if mode not in range(7):
            raise InvalidError(f"there is no mode {mode!r}")
        kind = "points" if mode == POINTS else "lines" if mode < TRIANGLES else "triangles"
        size = ELEMENTS[kind]
        is_a_list = mode in (POINTS, LINES, TRIANGLES)
        spare = len(corners) % size if is_a_list or len(corners) < size else 0
        if spare:
            self.too_short[kind] += 1
            corners = corners[:-spare]
        if is_a_list or not len(corners):
            return kind, corners.reshape(-1, size)
        if kind == "lines":
            pairs = np.stack([corners, np.roll(corners, -1)], axis=1)
            return kind, pairs if mode == LINE_LOOP else pairs[:-1]
        return kind, fan_triangles(corners) if mode == TRIANGLE_FAN else strip_triangles(corners)

    def _target(
        self, given: Json, names: dict[str, str], vertices: "_Vertices"
    ) -> dict[str, Floats]:
        target = {}
        for name, key in names.items():
            if key in given:
                # A target has no handedness for a tangent.
                widths = (3,) if name == "tangents" else ATTRIBUTES[name].widths
                target[name] = finite(vertices.floats(key, widths, given[key]))
                if name.startswith("uvs"):  # glTF counts v from the top
                    target[name] = target[name] * np.array([1, -1], np.float32)
        return target


@functools.lru_cache(64)
def _names(uv_sets: tuple[int, int], has_normals: bool, has_second_set: bool) -> dict[str, str]:
    """Return glTF's name for each of our attributes."""
    second_set = uv_sets[1] if has_second_set or uv_sets[1] == 1 else 0
    names = _NAMES | {"uvs": f"TEXCOORD_{uv_sets[0]}", "uvs1": f"TEXCOORD_{second_set}"}
    if not has_normals:  # then tangents are to be ignored
        del names["tangents"]
    return names


class _Vertices:
    """The attributes of one primitive."""

    def __init__(
        self, accessors: Accessors, sources: Json, unpacked: dict[str, NDArray[Any]]
    ) -> None:
        self._accessors, self.sources, self._unpacked = accessors, sources, unpacked
        positions = unpacked["POSITION"] if unpacked else accessors.stored(sources["POSITION"])
        self.count = len(positions)
        self._used: Indices | None = None

    def keep_only(self, corners: Indices) -> Indices:
        """Forget the vertices that are not among some corners, and return those renumbered."""
        self._used, renumbered = np.unique(corners, return_inverse=True)
        return renumbered.astype(np.uint32)

    def floats(self, key: str, widths: tuple[int, ...], accessor: int | None = None) -> Floats:
        index = self.sources[key] if accessor is None else accessor
        is_unpacked = key in self._unpacked and accessor is None
        rows = self._unpacked[key] if is_unpacked else self._accessors.stored(index)
        if len(rows) < self.count or rows.shape[1] not in widths:
            raise InvalidError(
                f"its {key} is {len(rows)} x {rows.shape[1]}, for {self.count} vertices"
            )
        rows = rows[: self.count] if self._used is None else rows[self._used]
        if key == "COLOR_0" and rows.dtype.kind == "u":  # whether or not the exporter says so
            return normalized(rows)
        return self._accessors.floats(index, rows)


def _as_ours(name: str, rows: Floats, reads_alpha: bool) -> Floats:
    if name == "colors":  # glTF's are linear
        alpha = rows[:, 3 : 4 if reads_alpha else 3]
        return np.hstack([srgb_from_linear(rows[:, :3]), alpha.clip(0, 1)])
    if name.startswith("uvs"):  # glTF counts v from the top
        rows = rows.copy()
        np.subtract(1, rows[:, 1], out=rows[:, 1])
    return rows


def _influences(vertices: _Vertices) -> tuple[Indices, Floats] | None:
    sets = 0
    while f"JOINTS_{sets}" in vertices.sources and f"WEIGHTS_{sets}" in vertices.sources:
        sets += 1
    if not sets:
        return None
    joints, weights = (
        finite(np.hstack([vertices.floats(f"{key}_{number}", (4,)) for number in range(sets)]))
        for key in ("JOINTS", "WEIGHTS")
    )
    weights[weights.sum(axis=1) <= 0] = np.eye(4 * sets)[0]
    joints = np.where(weights > 0, joints, 0).astype(np.intp)
    return joints, weights / weights.sum(axis=1, keepdims=True)
