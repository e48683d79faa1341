"""Words into numbers, by Apache Arrow's parser, which is two to three times as quick as NumPy's.

An Arrow array of strings is a run of bytes and the offsets that cut it up. So a block of text is
one already, with no copy: its items are the words and the gaps between them, and the gaps are
marked null. nanoarrow can wrap those buffers but has no parser, and arro3 is the other way round.
"""

import ctypes
from typing import Any

import nanoarrow
import numpy as np
from arro3.core import Array, ArrayReader
from nanoarrow.c_array import allocate_c_array
from numpy.typing import NDArray

_STRINGS = nanoarrow.c_schema(nanoarrow.large_string())
_TYPES: dict[type, Any] = {
    np.float64: nanoarrow.c_schema(nanoarrow.float64()),
    np.int32: nanoarrow.c_schema(nanoarrow.int32()),
}
_EVERY_OTHER_BIT = 0b01010101
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


class _Stream(ctypes.Structure):
    """The start of ArrowArrayStream, as Arrow's C stream interface lays it out."""

    _fields_ = (("get_schema", _CALLBACK), ("get_next", _CALLBACK))


def parse_numbers(
    text: memoryview, edges: NDArray[np.intp], dtype: type
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Return the value of each word, and whether it is a number at all.

    `edges` holds the start and the end of each word in turn.
    """
    if not len(edges):
        return np.empty(0, dtype), np.empty(0, bool)
    items = len(edges) - 1
    present = np.full(items // 8 + 1, _EVERY_OTHER_BIT, np.uint8)
    buffers = [present, edges.astype(np.int64, copy=False), text]
    strings = nanoarrow.c_array_from_buffers(
        _STRINGS, items, buffers, null_count=items // 2, validation_level="none"
    )
    parsed = _cast(Array(strings), _TYPES[dtype]).view()
    values: NDArray[Any] = np.frombuffer(parsed.buffer(1), dtype, items)[::2]
    if parsed.null_count == items // 2:
        return values, np.ones(len(values), bool)
    bits = np.unpackbits(
        np.frombuffer(parsed.buffer(0), np.uint8), count=items + 1, bitorder="little"
    )
    return values, bits.view(np.uint16) != 0


def _cast(strings: Array, schema: object) -> Any:
    """Do as `Array.cast` does, but let go of the interpreter lock, so that blocks parse together.

    A stream casts each array as it is asked for, and ctypes lets go of the lock for the length of a
    call. Every public way holds it, and on two cores makes a load take a quarter longer.
    """
    stream = nanoarrow.c_array_stream(ArrayReader.from_arrays(strings.field, [strings]), schema)
    parsed = allocate_c_array(stream.get_schema())
    if code := _Stream.from_address(stream._addr()).get_next(stream._addr(), parsed._addr()):
        raise OSError(code, "Arrow could not convert the numbers")
    return parsed
