"""Bytes into text, for formats that never say which encoding they use."""

import codecs
import contextlib

# The mark of little-endian UTF-32 starts with that of UTF-16, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}


def encoding_of(sample: bytes) -> str:
    """Return the first likely codec that can read some text.

    A few short names are too little to tell code pages apart by, so any is taken for Windows-1252.
    """
    marked = [encoding for mark, encoding in _MARKS.items() if sample.startswith(mark)]
    for encoding in (*marked, "utf_8", "cp1252"):
        with contextlib.suppress(UnicodeError):
            sample.decode(encoding)
            return encoding
    return "latin_1"  # which fits any bytes


def decoded(data: bytes) -> str:
    """Return a whole file as text."""
    return data.decode(encoding_of(data)).removeprefix("\ufeff")
