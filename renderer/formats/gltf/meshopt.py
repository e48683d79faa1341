"""Buffer views that are packed by meshoptimizer, as gltfpack and glTF Transform write them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.formats.models.faults import InvalidError

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_BEST_RATIO = 2048  # rows that are all alike pack to about a 1024th


def unpacked(data: NDArray[np.uint8], packing: dict[str, Any]) -> NDArray[np.uint8]:
    """Return the bytes of the view, given its packed bytes and what the extension says of them."""
    from meshopt import decode_gltf_buffer

    count, stride = packing["count"], packing["byteStride"]
    if count * stride > _BEST_RATIO * len(data):
        raise InvalidError(f"{len(data):,} bytes of meshopt data cannot hold {count:,} rows")
    try:
        rows = decode_gltf_buffer(
            data.tobytes(), count, stride, packing["mode"], packing.get("filter")
        )
    except (ValueError, RuntimeError) as error:
        raise InvalidError("its meshopt data is damaged") from error
    return np.frombuffer(rows, np.uint8)
