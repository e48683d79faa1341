"""Cutting a text file into blocks of whole statements, and rewriting irregular text as regular.

In regular text every statement follows a line feed directly and has one line to itself. No rewrite
changes the count of lines, so an error still names the line that an editor shows.
"""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.files.progress import Progress
from renderer.formats.files.text import encoding_of

BLOCK_BYTES = 768 << 10
MAX_LINE_BYTES = 64 << 20

_WIDE = ("utf_16", "utf_32")
_JOINED = b"\v"  # stands where a backslash joined two lines: a blank that still counts as a line
# A comment or a name may end in a backslash too, so a line that starts a statement is never joined
# on.
_CONTINUATION = rb"(?i)\\[ \t]*\r?\n(?![ \t]*(?:v[tn]?|[fglops]|usemtl|mtllib)\s|\Z)"
_FALSE_CONTINUATION = rb"\\(?=[ \t]*\r?\n)"
_INDENT = rb"\n[\x00-\x09\x0c\x0e-\x20]+"
_MICROSOFT_NAN = rb"(?i)1[.,]#(?:IND|INF|[QS]NAN)\d*|nan\(\w*\)"


def block_bytes(size: int) -> int:
    """Return how much of a file to take at a time.

    A thread needs ten times that, so a smaller file gets less.
    """
    if size <= BLOCK_BYTES:
        return BLOCK_BYTES
    return min(max(size // 20, BLOCK_BYTES // 2), BLOCK_BYTES)


def read_blocks(path: Path, progress: Progress | None = None, start: int = 0) -> Iterator[bytes]:
    """Yield a file from `start`, in blocks that start and end with a line feed.

    UTF-16 comes as UTF-8.
    """
    size = path.stat().st_size
    # glibc hands freed memory straight back to the system, and pays for it again with the next
    # block, until it has seen one large allocation freed. This one is never touched, and saves a
    # sixth of the time.
    np.empty(8 * block_bytes(size), np.uint8)
    with path.open("rb") as file:
        encoding = None if start else encoding_of(file.read(256))
        file.seek(start)
        # Keywords and numbers are the same bytes in every other encoding, so only names need
        # decoding.
        stream: Any = (
            codecs.EncodedFile(file, "utf-8", encoding, "replace") if encoding in _WIDE else file
        )
        rest = b""
        while data := stream.read(block_bytes(size)):
            if cut := _after_last_statement(data):
                ending = b"" if data[cut - 1] == ord("\n") else b"\n"
                yield b"".join([b"\n", rest, memoryview(data)[:cut], ending])
                rest = b""
            rest += data[cut:]
            if len(rest) > MAX_LINE_BYTES:
                raise RendererError(
                    f"{path}: a line is over the limit of {MAX_LINE_BYTES >> 20} MiB"
                )
            if progress:
                progress(min(file.tell() / max(size, 1), 1))
        if rest:
            yield b"\n" + rest + b"\n"


def _after_last_statement(data: bytes) -> int:
    """Return the offset just past the last line end that surely ends a statement, or 0."""
    ending, end = (b"\n", len(data)) if b"\n" in data else (b"\r", len(data) - 1)
    while (end := data.rfind(ending, 0, end)) >= 0:
        if data[max(end - 80, 0) : end].rstrip(b" \t\r\n\0")[-1:] not in (b"\\", b""):
            break
    return end + 1


def regular(text: bytes, keep_indents: bool = False) -> bytes:
    """Rewrite a block as regular text.

    Each rewrite is first ruled out by a test that costs next to nothing.
    """
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if b"\r" in text:
        chars = np.frombuffer(text, np.uint8)
        if ((chars[:-1] == ord("\r")) & (chars[1:] != ord("\n"))).any():
            text = re.sub(rb"\r\r?\n", b"\n", text).replace(b"\r", b"\n")
    if b"\xef" in text:
        text = text.replace(codecs.BOM_UTF8, b"")  # files that were joined together have several
    if b"\xc2" in text:
        # As text copied from a web page has.
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    if b"\\" in text:
        text = re.sub(_FALSE_CONTINUATION, b"", re.sub(_CONTINUATION, _JOINED, text))
    may_have_nan = b"#" in text and (b".#" in text or b",#" in text)
    if may_have_nan or (b"(" in text and b"nan(" in text):
        text = re.sub(_MICROSOFT_NAN, b"nan", text)
    if keep_indents:
        return text
    chars = np.frombuffer(text, np.uint8)
    starts_blank = (chars[:-1] == ord("\n")) & (chars[1:] <= ord(" "))
    if starts_blank.any() and not np.isin(chars[1:][starts_blank], list(b"\r\n")).all():
        text = re.sub(_INDENT, b"\n", text)
    return text


def count_lines(text: bytes, end: int) -> int:
    """Return how many of the file's lines start in `text[:end]` of a regular block."""
    return text.count(b"\n", 0, end) + text.count(_JOINED, 0, end)
