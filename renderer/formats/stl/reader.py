"""An STL file as a Mesh. A binary one is 80 bytes of anything, a count, and 50 bytes a triangle.

Its facet normals say no more than the winding does, so normals are made as for a bare OBJ.
"""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import Polygons, polygon_mesh
from renderer.geometry.indexing import distinct_rows
from renderer.geometry.vectors import Floats
from renderer.scene.color import srgb_from_linear
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])


def read_stl(files: ModelFiles) -> Mesh:
    if _is_text(files.model):
        from renderer.formats.stl.text import read_text

        corners, polygons = read_text(files)
    else:
        corners, colors = _read_binary(files)
        polygons = Polygons(np.arange(0), np.full(len(corners) // 3, 3, np.int32), colors)
    positions, polygons.corners = distinct_rows(corners)
    return polygon_mesh({"positions": positions}, polygons, files)


def _is_text(path: Path) -> bool:
    """A binary file may start with "solid" too."""
    with path.open("rb") as file:
        start = file.read(4096)
    count = int.from_bytes(start[80:84], "little")
    if path.stat().st_size == _HEADER_BYTES + count * _FACET.itemsize:
        return False
    has_vertex = re.search(rb"(?i)vertex\s+[-+.\dn]", start.replace(b"\0", b"")[20:])
    if has_vertex and b"\0\0\0\0" not in start[:200]:
        return True
    return len(start) > 4 and not re.search(rb"[\0-\x08]", start) and b"solid" in start.lower()


def _read_binary(files: ModelFiles) -> tuple[Floats, Floats | None]:
    """Return the position of each corner, and the colour of each triangle if there are any."""
    data = np.fromfile(files.model, np.uint8)
    if len(data) < _HEADER_BYTES:
        raise files.error("the file is cut off inside its header, or is not STL")
    header, body = data[:_HEADER_BYTES].tobytes(), data[_HEADER_BYTES:]
    stated = int.from_bytes(header[80:], "little")
    if len(body) == stated * _FACET.itemsize - 2:  # the last triangle's spare bytes are left off
        body = np.append(body, body[-50:-48] if stated > 1 else np.zeros(2, np.uint8))
    facets = body[: _count(body, stated, files) * _FACET.itemsize].view(_FACET)
    # Copied whole.
    corners = np.ndarray(len(facets), "V36", facets, 12 if len(facets) else 0, _FACET.itemsize)
    return corners.copy().view("<f4").reshape(-1, 3), _colors(header, facets["color"].copy())


def _count(body: NDArray[np.uint8], stated: int, files: ModelFiles) -> int:
    """A file that holds whole triangles only is believed over its count.

    One that was cut off seldom does.
    """
    there, spare = divmod(len(body), _FACET.itemsize)
    rest = body[stated * _FACET.itemsize :]
    if stated == there or (stated < there and not rest.any()):  # padding
        return stated
    if stated > there and spare:
        raise files.error(f"the file is cut off: it has {there:,} of its {stated:,} triangles")
    is_a_note = stated and len(rest) and (spare > 2 or (rest < 128).all())
    if is_a_note:
        files.report("faulty", f"ignored {len(rest):,} bytes after its {stated:,} triangles")
        return stated
    files.report(
        "faulty", f"it says that it has {stated:,} triangles, and has {there:,}; read those"
    )
    return there


def _colors(header: bytes, words: NDArray[np.uint16]) -> Floats | None:
    """Five bits each.

    Materialise names a colour for the whole in the header; VisCAM and SolidView do not.
    """
    _, mark, whole = header[:80].partition(b"COLOR=")
    if mark and len(whole) >= 3:
        shifts = 0, 5, 10
        has_own = (words < 0x8000) & words.any()
        plain = np.divide(list(whole[:3]), 255)
    else:
        shifts = 10, 5, 0
        has_own = words >= 0x8000
        plain = srgb_from_linear(Material.diffuse)
    if not (has_own.any() or (mark and plain.any())):
        return None
    every_color = (np.arange(0x8000)[:, None] >> shifts & 31) / 31
    palette = np.vstack([every_color, plain]).astype(np.float32)
    return palette.take(np.where(has_own, words & 0x7FFF, 0x8000), axis=0)
