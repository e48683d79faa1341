"""A glTF file's JSON, and the bytes that it refers to."""

import binascii
import contextlib
import io
import json
import struct
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.files.signatures import impostor
from renderer.formats.files.text import decoded
from renderer.formats.models.faults import InvalidError, cause_of
from renderer.formats.models.model_files import ModelFiles

Json = dict[str, Any]

# JSON can hold a value of any type in any place. These are what Python and NumPy raise on meeting
# the wrong one.
_MISFITS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_BEST_RATIO = 2048  # rows that are all alike pack to about a 1024th


class GltfDocument:
    def __init__(
        self, files: ModelFiles, open_files: contextlib.ExitStack, content: bytes | None
    ) -> None:
        self.files, self._open_files = files, open_files
        self.error, self.report = files.error, files.report
        # Each a file, and where in it the buffer lies.
        self._buffers: dict[int, tuple[BinaryIO, range]] = {}
        self._views: dict[int, NDArray[np.uint8]] = {}
        self._file: BinaryIO = io.BytesIO(content) if content else files.model.open("rb")
        open_files.enter_context(self._file)
        self._model_size = len(content) if content else files.model.stat().st_size
        text, self._binary_chunk = self._chunks()
        try:
            self.json: Json = _parse(text)
        except (ValueError, RecursionError) as error:
            raise self.error(f"its JSON is damaged or cut off: {error}") from None

    def no_such(self, kind: str, index: object) -> RendererError:
        count = len(self.json.get(kind, ()))
        return self.error(f"it refers to {kind}[{index!r:.40}], and has {count} {kind}")

    def item(self, kind: str, index: object) -> Json:
        """Return one of the "nodes", "accessors" and so on."""
        items = self.json.get(kind, ())
        if type(index) is not int or not 0 <= index < len(items):
            raise self.no_such(kind, index)
        found: Json = items[index]
        return found

    @contextlib.contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Turn a value that is missing, or not allowed in glTF, into an error that says where."""
        try:
            yield
        except _MISFITS as error:
            cause = cause_of(error) or self._misfits or "it has a value of the wrong kind or size"
            raise self.error(f"{what} is not valid glTF: {cause}") from error

    @cached_property
    def _misfits(self) -> str:
        from renderer.formats.gltf.schema import misfits

        return "; ".join(islice(misfits(self.json), 3))

    @contextlib.contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """Do as `reading` does, for something that the model can be shown without."""
        try:
            with self.reading(what):
                yield
        except RendererError as error:
            if str(error) not in self.files.problems:
                self.files.report_unreadable(f"{error}; left out {what}")

    def view(self, index: int) -> NDArray[np.uint8]:
        """Return the bytes of a buffer view."""
        if type(index) is not int or index not in self._views:
            view = self.item("bufferViews", index)
            packing = next(filter(None, (extension(view, name) for name in MESHOPT)), None)
            data = self._bytes(packing or view, index)
            self._views[index] = _meshopt_unpacked(data, packing) if packing else data
        return self._views[index]

    def size(self) -> int:
        """Return the bytes in the file, and in those of its buffers that have been opened."""
        return self._model_size + sum(len(span) for _, span in self._buffers.values())

    def _bytes(self, view: Json, index: int) -> NDArray[np.uint8]:
        file, span = self._buffer(view["buffer"])
        start, length = view.get("byteOffset", 0), view["byteLength"]
        if start < 0 or start + length > len(span):
            raise self.error(f"it is cut off: bufferViews[{index}] lies past the end of its buffer")
        data = np.empty(length, np.uint8)
        file.seek(span.start + start)
        if file.readinto(data) < length:  # type: ignore[attr-defined]
            raise self.error("it was cut off while it was being read")
        return data

    def resource(self, uri: str) -> Path | bytes:
        """Return the file that a URI names, or the bytes that it holds."""
        if uri[:5].lower() != "data:":
            return self.files.find_uri(uri)
        kind, _, data = uri.partition(",")
        if not kind.endswith(";base64"):
            return unquote_to_bytes(data)
        digits = unquote_to_bytes(data) if "%" in data else data.encode()
        return binascii.a2b_base64(digits + b"==")  # some exporters leave out the padding

    def _buffer(self, index: int) -> tuple[BinaryIO, range]:
        if type(index) is not int or index not in self._buffers:
            buffer = self.item("buffers", index)
            if not buffer.get("uri"):
                if not self._binary_chunk:
                    raise self.error(
                        f"buffers[{index}] names no file, and there is no binary chunk"
                    )
                self._buffers[index] = self._file, self._binary_chunk
            elif isinstance(source := self.resource(buffer["uri"]), bytes):
                self._buffers[index] = io.BytesIO(source), range(len(source))
            else:
                self._buffers[index] = self._open(source, buffer.get("byteLength", 0))
        return self._buffers[index]

    def _open(self, path: Path, length: int) -> tuple[BinaryIO, range]:
        size = path.stat().st_size
        # A buffer may start anyhow.
        if size < length and (cause := impostor(path)) and "object file" not in cause:
            raise RendererError(f"{path}: {cause}")
        if len(self._buffers) >= 32:  # a process may hold only so many files open
            return io.BytesIO(path.read_bytes()), range(size)
        return self._open_files.enter_context(path.open("rb")), range(size)

    def _chunks(self) -> tuple[bytes, range]:
        """Return the JSON, and where a GLB's binary chunk lies.

        The content tells which it is, and not the suffix.
        """
        file, size = self._file, self._model_size
        header = file.read(20)
        if not header.startswith(b"glTF"):
            return header + file.read(), range(0)
        if len(header) == 20 and (version := int.from_bytes(header[4:8], "little")) != 2:
            raise self.error(f"this is glTF {version}; only glTF 2 can be read")
        if len(header) < 20 or 20 + (length := int.from_bytes(header[12:16], "little")) > size:
            raise self.error("the file is cut off inside its JSON")
        text = file.read(length)
        while len(header := file.read(8)) == 8:
            length, kind = struct.unpack("<I4s", header)
            if kind.startswith(b"BIN"):
                return text, range(file.tell(), min(file.tell() + length, size))
            file.seek(length or size, io.SEEK_CUR)
        return text, range(0)


def _parse(text: bytes) -> Any:
    try:
        return json.JSONDecoder(strict=False).decode(text.decode("utf-8-sig").rstrip("\0"))
    except UnicodeDecodeError:  # some exporters write names in the machine's own code page
        return json.loads(decoded(text).rstrip("\0"), strict=False)


def extension(owner: Json, name: str) -> Any:
    """Return what an extension adds to something, or None."""
    return (owner.get("extensions") or {}).get(name)


def _meshopt_unpacked(data: NDArray[np.uint8], packing: Json) -> NDArray[np.uint8]:
    """Return the bytes of a view that meshoptimizer has packed, as gltfpack writes them."""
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
