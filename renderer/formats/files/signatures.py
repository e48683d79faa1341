"""Files that are named like a model and are something else."""

from pathlib import Path

from renderer.errors import RendererError

# COFF for x86, x64, Arm and Arm64, and its large form; ELF; Mach-O; LLVM bitcode; OMF.
_OBJECT_CODE = (
    *(b"\x4c\x01", b"\x64\x86", b"\xc4\x01", b"\x64\xaa", b"\0\0\xff\xff"),
    *(b"\x7fELF", b"\xce\xfa\xed\xfe", b"\xcf\xfa\xed\xfe", b"BC\xc0\xde", b"\x80"),
)
_PAGE = "a saved web page; download the raw file"
# What a file may start with, what it then is, and the suffixes under which that start is no
# surprise. A binary STL file starts with 80 bytes of anything.
_SIGNATURES: list[tuple[tuple[bytes, ...], str, tuple[str, ...]]] = [
    (
        (b"version https://git-lfs",),
        "a Git LFS pointer; fetch the real file with `git lfs pull`",
        (),
    ),
    (
        (
            b"<!doc",
            b"<!DOCTYPE h",
            b"<!DOCTYPE H",
            b"<html",
            b"<HTML",
            b"<head",
            b"<body",
            b"<meta",
        ),
        _PAGE,
        (),
    ),
    ((b"<!", b"<?xml"), _PAGE, (".dae", ".amf")),
    (_OBJECT_CODE, "a compiler's object file, not a 3D model", (".stl", ".tga")),
    (
        (b"PK\x03\x04", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf"),
        "a compressed archive; unpack it first",
        (".stl", ".3mf", ".amf"),
    ),
    ((b"\x89PNG", b"\xff\xd8\xff"), "a picture, not a 3D model", (".png", ".jpg", ".jpeg", ".stl")),
    ((b"\0\x05\x16\x07",), "a macOS resource fork; open the file whose name lacks the '._'", ()),
    ((b"ply\n", b"ply\r"), "a PLY file; rename it to .ply", (".ply", ".stl")),
    ((b"glTF",), "a binary glTF file; rename it to .glb", (".glb", ".gltf", ".stl")),
    ((b"solid ", b"solid\n", b"solid\r"), "an STL file; rename it to .stl", (".stl",)),
    ((b"Kaydara FBX", b"; FBX"), "an FBX file; rename it to .fbx", (".fbx", ".stl")),
    ((b"BLENDER",), "a Blender file; export it as OBJ or glTF", (".stl",)),
]


def impostor(path: Path) -> str | None:
    """Say what a file is instead of what its suffix promises, if its first bytes tell."""
    with path.open("rb") as file:
        head = file.read(512)
    if not head:
        return "the file is empty"
    head = head.removeprefix("\ufeff".encode()).lstrip()
    for starts, kind, innocent in _SIGNATURES:
        if head.startswith(starts) and path.suffix.lower() not in innocent:
            return f"this is {kind}"
    return None


def refuse_impostor(path: Path) -> None:
    if cause := impostor(path):
        raise RendererError(f"{path}: {cause}")
