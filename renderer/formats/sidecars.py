"""Files for meshes and textures that no file holds. Each is named by its contents, so none replaces another."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from renderer.formats.atomic import replacing
from renderer.formats.pictures import encode_picture
from renderer.scene.mesh import Mesh

_EXACT = "%.17g"


def write_pixels(pixels: NDArray[Any], folder: Path) -> Path:
    return _write(encode_picture(pixels[:, :, 0] if pixels.shape[2] == 1 else pixels), folder, "texture", ".png")


def write_mesh(mesh: Mesh, folder: Path) -> Path:
    """Write an OBJ file. Its materials are only named; the scene file holds their values."""
    mesh = mesh if mesh.smoothing is None else mesh.with_normals()
    library = "".join(f"newmtl {name}\n" for name in mesh.materials).encode()
    header = f"mtllib {_write(library, folder, 'materials', '.mtl').name}\n" if library else ""
    return _write((header + _obj_text(mesh)).encode(), folder, "mesh", ".obj")


def _obj_text(mesh: Mesh) -> str:
    """Return a mesh's vertices and elements as OBJ statements."""
    text = io.StringIO()

    def write(keyword: str, rows: NDArray[Any] | None, item: str, repeat: int = 1) -> None:
        if rows is not None and len(rows):
            np.savetxt(text, rows.repeat(repeat, axis=1), keyword + f" {item}" * rows.shape[1])

    write("v", mesh.positions if mesh.colors is None else np.hstack([mesh.positions, mesh.colors]), _EXACT)
    write("vt", mesh.uvs, _EXACT)
    write("vn", mesh.normals, _EXACT)
    corner = "/".join(["%d", "%d" * (mesh.uvs is not None), "%d" * (mesh.normals is not None)]).rstrip("/")
    for kind, keyword, item in (("triangles", "f", corner), ("lines", "l", "%d"), ("points", "p", "%d")):
        for material, spans in mesh.spans_by_material(kind).items():
            text.write(f"usemtl {material or ''}\n" * bool(mesh.materials))
            for span in spans:
                write(keyword, getattr(mesh, kind)[span].reshape(len(span), -1) + 1, item, item.count("%"))
    return text.getvalue()


def _write(data: bytes, folder: Path, stem: str, suffix: str) -> Path:
    path = folder / f"{stem}-{xxh3_64_hexdigest(data)}{suffix}"
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return path
