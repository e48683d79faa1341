"""Accessors: typed arrays in a buffer, which may be interleaved, sparse, normalised or packed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.formats.gltf.document import GltfDocument, Json
from renderer.formats.models.faults import InvalidError
from renderer.geometry.vectors import Floats, Indices

MAX_ROWS = 1 << 28
# An accessor with no buffer is all zeros, and a small file could make it any length. A real one is
# a morph target, as long as some list of vertices that does take room, even when it is packed.
_EMPTY_ROWS, _EMPTY_ROWS_PER_BYTE = 1 << 16, 4

_TYPES: dict[int, np.dtype[Any]] = {
    5120: np.dtype("<i1"),
    5121: np.dtype("<u1"),
    5122: np.dtype("<i2"),
    5123: np.dtype("<u2"),
    5124: np.dtype("<i4"),
    5125: np.dtype("<u4"),
    5126: np.dtype("<f4"),
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    def __init__(self, document: GltfDocument) -> None:
        self._document = document
        self._rows: dict[int, NDArray[Any]] = {}

    def stored(self, index: int) -> NDArray[Any]:
        """Return count x width numbers, of the type that they are stored in."""
        if type(index) is not int or index not in self._rows:
            self._rows[index] = self._read(self._document.item("accessors", index), index)
        return self._rows[index]

    def floats(self, index: int, stored: NDArray[Any] | None = None) -> Floats:
        """Return the numbers that an accessor means, or that some of its `stored` rows do."""
        rows = self.stored(index) if stored is None else stored
        if rows.dtype.kind == "f" or not self._document.item("accessors", index).get("normalized"):
            return np.ascontiguousarray(rows, np.float32)
        return normalized(rows)

    def draco(self, packed: Json) -> tuple[dict[str, NDArray[Any]], Indices | None]:
        """Return a primitive's attributes by name, as stored, and its triangles' corners."""
        import DracoPy

        data = self._document.view(packed["bufferView"]).tobytes()
        try:
            found = DracoPy.decode(data)
        except Exception as error:  # it has no class of its own for a damaged stream
            raise InvalidError("its Draco data is damaged") from error
        by_id = {attribute["unique_id"]: attribute["data"] for attribute in found.attributes}
        attributes = {
            name: by_id[id_].reshape(len(by_id[id_]), -1)
            for name, id_ in packed["attributes"].items()
        }
        if not isinstance(found, DracoPy.DracoMesh):  # a point cloud
            return attributes, None
        return attributes, np.ravel(found.faces).astype(np.uint32)

    def _read(self, accessor: Json, index: int) -> NDArray[Any]:
        count, dtype, width = accessor["count"], _type(accessor), _WIDTHS.get(accessor["type"])
        if width is None:
            raise InvalidError(f"accessors[{index}] is of type {accessor['type']!r}")
        if count > MAX_ROWS:
            raise self._document.error(
                f"an accessor of {count:,} rows is over the limit of {MAX_ROWS:,}"
            )
        if "bufferView" in accessor:
            rows = self._in_view(accessor, count, width, dtype, index)
        elif count <= _EMPTY_ROWS or count <= _EMPTY_ROWS_PER_BYTE * self._document.size():
            rows = np.zeros((count, width), dtype)
        else:
            raise InvalidError(
                f"accessors[{index}] counts {count:,} rows, and has no data for them"
            )
        if sparse := accessor.get("sparse"):
            indices, changes = sparse["indices"], sparse["count"]
            changed = self._in_view(indices, changes, 1, _type(indices), index)
            if changed.dtype.kind != "u" or (changed >= count).any():
                raise InvalidError(f"accessors[{index}] has sparse indices that are out of range")
            rows = rows.copy() if "bufferView" in accessor else rows
            rows[changed[:, 0]] = self._in_view(sparse["values"], changes, width, dtype, index)
        return rows

    def _in_view(
        self, where: Json, count: int, width: int, dtype: np.dtype[Any], index: int
    ) -> NDArray[Any]:
        data, start = self._document.view(where["bufferView"]), where.get("byteOffset", 0)
        row = width * dtype.itemsize
        stride = self._document.json["bufferViews"][where["bufferView"]].get("byteStride") or row
        if start < 0 or stride < row or (count and start + stride * (count - 1) + row > len(data)):
            raise self._document.error(f"accessors[{index}] does not fit in its buffer view")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))


def normalized(rows: NDArray[Any]) -> Floats:
    """Return whole numbers as fractions of their type's largest."""
    return np.asarray(np.maximum(rows / np.float32(np.iinfo(rows.dtype).max), -1), np.float32)


def _type(accessor: Json) -> np.dtype[Any]:
    if accessor["componentType"] not in _TYPES:
        raise InvalidError(f"there is no componentType {accessor['componentType']!r}")
    return _TYPES[accessor["componentType"]]
