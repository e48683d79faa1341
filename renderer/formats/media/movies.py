"""The frames of a video or of an animated picture. Both start again when they end."""

import bisect
import functools
import itertools
from collections.abc import Generator, Hashable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.media.ffmpeg import ONLY_THIS_FILE, imageio_ffmpeg
from renderer.formats.sources import VIDEO_SUFFIXES
from renderer.scene.changes import file_key

_MAY_BE_ANIMATED = (".gif", ".webp", ".png", ".apng")
_FORMATS = ("GIF", "WEBP", "PNG")
_NUDGE = 1e-6  # seconds; so that rounding never puts a frame's own time just before it
# A video is always decoded from the start of one of these, so a time has one picture however it
# is reached.
_SEGMENT_SECONDS = 4

FIRST_FRAME_ONLY = "a map shows only the first frame of an animated picture"


class Movie(Protocol):
    size: tuple[int, int]

    def index_at(self, time: float) -> int: ...

    def frame(self, index: int) -> NDArray[np.uint8]:
        """Return RGBA, top row first."""


def is_movie(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in _MAY_BE_ANIMATED:
        return _is_animated(path, file_key(path))
    return suffix in VIDEO_SUFFIXES


def open_movie(path: Path) -> Movie:
    return _Video(path) if path.suffix.lower() in VIDEO_SUFFIXES else _Animation(path)


@functools.lru_cache(256)
def _is_animated(path: Path, _version: Hashable) -> bool:
    try:
        if _is_still_png(path):  # which spares most runs the import of Pillow
            return False
        from PIL import Image

        with Image.open(path, formats=_FORMATS) as image:
            return bool(getattr(image, "is_animated", False))
    except Exception:  # reading it as a still picture will say what is wrong
        return False


def _is_still_png(path: Path) -> bool:
    """An animated PNG has an acTL chunk before its first IDAT."""
    with path.open("rb") as file:
        header, data_chunk, _ = file.read(1 << 16).partition(b"IDAT")
    return header.startswith(b"\x89PNG") and bool(data_chunk) and b"acTL" not in header


class _Animation:
    def __init__(self, path: Path) -> None:
        import io

        from PIL import Image

        self._path = path
        self._image = Image.open(io.BytesIO(path.read_bytes()), formats=_FORMATS)
        self.size = self._image.size
        delays = []
        for index in range(getattr(self._image, "n_frames", 1)):
            self._go_to(index)
            delays.append(self._image.info.get("duration", 0))
        # Browsers show a frame of 10 ms or less for 100.
        seconds = [(delay if delay > 10 else 100) / 1000 for delay in delays]
        self._ends = list(itertools.accumulate(seconds))

    def index_at(self, time: float) -> int:
        index = bisect.bisect_right(self._ends, (time + _NUDGE) % self._ends[-1])
        return index % len(self._ends)

    def frame(self, index: int) -> NDArray[np.uint8]:
        self._go_to(index)
        return np.asarray(self._image.convert("RGBA"))

    def _go_to(self, index: int) -> None:
        try:
            self._image.seek(index)
            self._image.load()
        except Exception as error:  # a decoder may raise anything on a damaged file
            raise RendererError(f"{self._path}: cannot read frame {index}: {error}") from None


class _Video:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._frames, facts = self._decode(segment=0, options=[])
        self._frames.close()
        self.size, self._rate = facts["size"], facts["fps"] or 30
        self._count = max(round(facts["duration"] * self._rate), 1)
        self._per_segment = max(round(_SEGMENT_SECONDS * self._rate), 1)
        self._held = -1  # the frame that was decoded last
        self._bytes = b""

    def index_at(self, time: float) -> int:
        return int((time + _NUDGE) * self._rate // 1) % self._count

    def frame(self, index: int) -> NDArray[np.uint8]:
        first = index - index % self._per_segment
        if not first <= self._held <= index:
            self._start_at(first)
        while self._held < index:
            # A file's sound may outlast its pictures, and then the last one stays.
            self._bytes, self._held = next(self._frames, self._bytes), self._held + 1
        width, height = self.size
        return np.frombuffer(self._bytes, np.uint8).reshape(height, width, 4)

    def _start_at(self, first: int) -> None:
        self._frames.close()
        even_pace = ["-r", str(self._rate)]
        self._frames, _ = self._decode(first / self._rate, even_pace)
        self._held, self._bytes = first, next(self._frames, b"")
        if not self._bytes and not first:
            raise RendererError(f"{self._path}: this video has no frames")
        if not self._bytes:
            self.frame(first - 1)

    def _decode(
        self, segment: float, options: list[str]
    ) -> tuple[Generator[Any, None, None], dict[str, Any]]:
        """Start at a segment, which is given in seconds."""
        frames = imageio_ffmpeg(self._path).read_frames(
            f"file:{self._path}",
            pix_fmt="rgba",
            bits_per_pixel=32,
            input_params=[*ONLY_THIS_FILE, "-ss", f"{segment:.6f}"],
            output_params=options,
        )
        try:
            return frames, next(frames)
        except (OSError, RuntimeError, IndexError):
            raise RendererError(f"{self._path}: not a video that ffmpeg can read") from None
