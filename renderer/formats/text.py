"""Bytes into text, for formats that never say which encoding they use."""

import contextlib
import unicodedata

_CODE_PAGES = ("cp1252", "cp1251", "cp932", "gb18030", "cp949")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *_CODE_PAGES)


def encoding_of(sample: bytes) -> str:
    """Return the encoding of some text: a form of Unicode, or a Windows code page."""
    if sample.isascii() and b"\0" not in sample:
        return "utf-8"  # spares most models the import
    import chardet

    return (chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8").lower()


def spellings(name: str) -> set[bytes]:
    """Return the bytes that a name may have been written as, whatever its letter case.

    A short name reads well in several code pages, so two names are the same if they share a spelling.
    """
    name = unicodedata.normalize("NFC", name)
    if name.isascii():
        return {name.lower().encode()}
    found = set()
    for encoding in ("utf-8", "cp1250", "cp950", *_CODE_PAGES):
        for form in (name, name.lower()):
            with contextlib.suppress(UnicodeError):
                found.add(form.encode(encoding, "surrogateescape").lower())
    return found
