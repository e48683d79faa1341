"""Files that are named like a model and are something else."""

import re
from pathlib import Path

from renderer.errors import RendererError

# What a file starts with, what it is, and the suffixes under which that start means nothing.
_SIGNATURES = [
    (rb"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`", ()),
    (
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|body|meta|\?xml)",
        "a saved web page; download the raw file",
        (),
    ),
    # COFF for x86, x64, Arm and Arm64; its large form; ELF; Mach-O; LLVM bitcode; OMF.
    (
        rb"\x4c\x01|\x64\x86|\xc4\x01|\x64\xaa|\0\0\xff\xff|\x7fELF|[\xce\xcf]\xfa\xed\xfe|BC\xc0\xde|\x80[\s\S]\0",
        "a compiler's object file, not a 3D model",
        (".stl",),
    ),
    (rb"PK\x03\x04|\x1f\x8b|Rar!|7z\xbc\xaf", "a compressed archive; unpack it first", (".stl",)),
    (rb"\x89PNG|\xff\xd8\xff", "a picture, not a 3D model", (".png", ".jpg", ".jpeg", ".stl")),
    (rb"\0\x05\x16\x07", "a macOS resource fork; open the file whose name lacks the '._'", ()),
    (rb"ply\r?\n", "a PLY file; rename it to .ply", (".ply", ".stl")),
    (rb"glTF", "a binary glTF file; rename it to .glb", (".glb", ".stl")),
    (rb"solid[^\n]*\n\s*facet", "an STL file; rename it to .stl", (".stl",)),
]


def impostor(path: Path) -> str | None:
    """Say what a file is instead of what its suffix promises, if its first bytes tell."""
    with path.open("rb") as file:
        head = file.read(512)
    if not head:
        return "the file is empty"
    for signature, kind, innocent in _SIGNATURES:
        if path.suffix.lower() not in innocent and re.match(signature, head):
            return f"this is {kind}"
    return None


def refuse_impostor(path: Path) -> None:
    if cause := impostor(path):
        raise RendererError(f"{path}: {cause}")
