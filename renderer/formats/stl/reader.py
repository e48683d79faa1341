"""An STL file as a Mesh.

Its facet normals say no more than the winding does, so normals are made as for a bare OBJ.
"""

import re
from pathlib import Path

import numpy as np

from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import Polygons, polygon_mesh
from renderer.formats.stl.binary import FACET, HEADER_BYTES, read_binary
from renderer.geometry.indexing import distinct_rows
from renderer.scene.mesh import Mesh


def read_stl(files: ModelFiles) -> Mesh:
    if _is_text(files.model):
        from renderer.formats.stl.text import read_text

        corners, polygons = read_text(files)
    else:
        corners, colors = read_binary(files)
        polygons = Polygons(np.arange(0), np.full(len(corners) // 3, 3, np.int32), colors)
    positions, polygons.corners = distinct_rows(corners)
    return polygon_mesh({"positions": positions}, polygons, files)


def _is_text(path: Path) -> bool:
    """A binary file may start with "solid" too."""
    with path.open("rb") as file:
        start = file.read(4096)
    if path.stat().st_size == HEADER_BYTES + FACET.itemsize * int.from_bytes(
        start[80:84], "little"
    ):
        return False
    if (
        re.search(rb"(?i)vertex\s+[-+.\dn]", start.replace(b"\0", b"")[20:])
        and b"\0\0\0\0" not in start[:200]
    ):
        return True
    return len(start) > 4 and not re.search(rb"[\0-\x08]", start) and b"solid" in start.lower()
