"""Bytes into text, for formats that never say which encoding they use."""

from charset_normalizer import from_bytes

# A few short names are too little to tell more code pages apart by. Latin-1 fits any bytes.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def encoding_of(sample: bytes) -> str:
    """Return the name of the codec that reads some text best."""
    return from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"))[0].encoding


def decoded(data: bytes) -> str:
    """Return a whole file as text."""
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
