"""A short text that changes whenever anything that decides a picture does."""

import contextlib
import dataclasses
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128, xxh3_128_hexdigest

from renderer.scene.mesh import Mesh
from renderer.scene.settings import Settings


class Fingerprints:
    """Takes the fingerprints of one run, and hashes what they share only once."""

    def __init__(self) -> None:
        self._files: dict[tuple[Path, int, int], str] = {}
        # By id: the read-only ones of the last fingerprint.
        self._arrays: dict[int, tuple[NDArray[Any], str]] = {}

    def of(self, settings: object, files: Iterable[Path]) -> str:
        """Return the fingerprint of any nest of values and scenes, and of some files."""
        earlier, self._arrays = self._arrays, {}
        meshes: dict[Mesh, int] = {}

        def plain(value: Any) -> object:
            if isinstance(value, Settings):
                return type(value).__name__, vars(value)
            if isinstance(value, Mesh):  # one that is placed many times is described once
                if value in meshes:
                    return meshes[value]
                meshes[value] = len(meshes)
                return [getattr(value, field.name) for field in dataclasses.fields(value)]
            if not isinstance(value, np.ndarray):
                return repr(value)
            known = earlier.get(id(value)) or self._arrays.get(id(value))
            digest = known[1] if known else _of_array(value)
            if not value.flags.writeable:
                self._arrays[id(value)] = value, digest  # held, so that no other takes its id
            return digest

        contents = sorted((str(path), self._of_file(path)) for path in files)
        return xxh3_128_hexdigest(json.dumps([settings, contents], default=plain).encode())

    def _of_file(self, path: Path) -> str:
        with contextlib.suppress(OSError, ValueError):
            if path.is_file():
                status = path.stat()
                version = path, status.st_mtime_ns, status.st_size
                if version not in self._files:
                    with path.open("rb") as file:
                        self._files[version] = hashlib.file_digest(file, xxh3_128).hexdigest()
                return self._files[version]
        return "missing"


def _of_array(array: NDArray[Any]) -> str:
    return f"{array.dtype} {array.shape} {xxh3_128_hexdigest(np.ascontiguousarray(array).data)}"
