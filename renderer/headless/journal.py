"""What each picture in a folder was made from, so that `resume` can tell which to keep.

It lies in the user's cache, and the folder holds pictures alone. Without it they are only drawn
again.
"""

import contextlib
import functools
import json
import os
from pathlib import Path

from platformdirs import user_cache_path
from xxhash import xxh3_128, xxh3_128_hexdigest

from renderer.bundled import SHADERS
from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing
from renderer.glsl.source import is_stock


class Journal:
    """A line for each picture that is written: its name, its fingerprint and its checksum.

    The last one counts.
    """

    def __init__(self, folder: Path) -> None:
        name = xxh3_128_hexdigest(os.fsencode(os.path.realpath(folder)))
        cache = os.environ.get("RENDERER_CACHE") or user_cache_path("renderer", appauthor=False)
        self.path = Path(cache, "resume", f"{name}.jsonl").absolute()
        self.is_writable = True
        self._entries: dict[str, tuple[str, str]] = {}
        try:
            self._read_and_compact()
        except (OSError, RendererError):
            self.is_writable = False

    def fingerprint_of(self, picture: Path) -> str | None:
        """Return the fingerprint that a picture was made with, unless the file has changed."""
        fingerprint, checksum = self._entries.get(picture.name, (None, None))
        with contextlib.suppress(OSError):
            if fingerprint and picture.is_file() and _checksum(picture.read_bytes()) == checksum:
                return fingerprint
        return None

    def record(self, picture: Path, data: bytes, fingerprint: str) -> None:
        with contextlib.suppress(OSError), self.path.open("a", encoding="ascii") as file:
            file.write(_line(picture.name, fingerprint, _checksum(data)))

    def _read_and_compact(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        lines = self.path.read_bytes().splitlines()
        for line in lines:
            with contextlib.suppress(ValueError, TypeError):  # a line that a kill has cut off
                name, fingerprint, checksum = json.loads(line)
                self._entries[name] = fingerprint, checksum
        if len(lines) > len(self._entries):
            text = "".join(_line(name, *entry) for name, entry in self._entries.items())
            with replacing(self.path) as scratch:
                scratch.write_text(text, "ascii")


def _line(*fields: str) -> str:
    return json.dumps(fields) + "\n"


def _checksum(picture: bytes) -> str:
    """Hash a picture together with the renderer, since other code may draw another."""
    digest = xxh3_128(_own_code())
    digest.update(picture)
    return digest.hexdigest()


@functools.cache
def _own_code() -> bytes:
    files = [*Path(__file__).parents[1].rglob("*.py"), *filter(is_stock, SHADERS.rglob("*"))]
    code = b"".join(path.read_bytes() for path in sorted(files) if path.is_file())
    return xxh3_128(code).digest()
