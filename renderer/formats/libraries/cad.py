"""STEP and IGES through OpenCASCADE, which cuts their curved surfaces into triangles."""

import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple

_BEND = 0.5  # in radians: twice the most that an edge turns from one segment to the next
_DEFLECTION = 0.01  # the most that a triangle strays from the surface, as a share of its edge

# The entities by which a STEP file can name another, and their short names.
_LINKS = (b"DOCUMENT_FILE", b"DCMFL", b"DOCUMENT_REF", b"APDCRF", b"ASSOCIATED_DOC", b"PDWAD")
_OTHER_FILE = re.compile(rb"(?i)DOCUMENT_FILE\s*\(\s*'([^']*\.ste?p)'")
_COMMENT_OR_TEXT = re.compile(rb"(?s)/\*.*?(?:\*/|\Z)|'[^']*'")
_NO_PATH = bytes.maketrans(b"/\\:$~", b"_____")
_SKIPPED = re.compile(rb"skipped node '(.+)' without")


class Tessellated(NamedTuple):
    glb: bytes  # in metres
    other_files: list[bytes]  # which hold parts of it, and are not read
    empty_parts: list[bytes]


def read(path: Path) -> Tessellated:
    # These serve trimesh, and importing it and NumPy takes longer than reading most parts.
    for unused in ("cascadio.extension", "cascadio.primitives"):
        sys.modules[unused] = ModuleType(unused)
    import cascadio

    kind: Literal["iges", "step"] = "iges" if path.suffix in (".igs", ".iges") else "step"
    text, other_files = path.read_bytes(), []
    if kind == "step" and any(map(text.upper().__contains__, _LINKS)):
        # OpenCASCADE would open any path that it names, though cascadio then drops what was read.
        other_files, text = _OTHER_FILE.findall(text), _COMMENT_OR_TEXT.sub(_without_path, text)
    with Path("log").open("wb") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
    glb = cascadio.load(text, kind, tol_linear=_DEFLECTION, tol_angular=_BEND, tol_relative=True)
    return Tessellated(glb, other_files, _SKIPPED.findall(Path("log").read_bytes()))


def _without_path(found: re.Match[bytes]) -> bytes:
    return found[0].translate(_NO_PATH) if found[0].startswith(b"'") else b" "
