"""Reading the OBJ files that `save_scene` writes, in which nothing is to be guessed or repaired.

Such a file has a `v`, `vt` and `vn` line for each vertex, in one order, and an `f` line for each
triangle. Its material names are escaped as in a URL. Comments at its top say what OBJ has no
statement for:

    #VERBATIM float32      the type of the positions
    #KEEP_WINDING          the mesh's setting of that name
    #UV1 0 1               a vertex's second texture coordinates
    #TANGENT 1 0 0 1       a vertex's tangent
    #POLYGONS 0 0 1 1 2    the polygon of each triangle, on as many lines as it takes
"""

from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from renderer.formats.obj.contents import Contents
from renderer.formats.obj.parts import make_parts, read_names
from renderer.formats.obj.statements import ELEMENTS
from renderer.formats.obj.words import Keyword
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.material import Material
from renderer.scene.mesh import ATTRIBUTES, Mesh

MARK = "#VERBATIM"
POLYGONS = "#POLYGONS"
KEEP_WINDING = "#KEEP_WINDING"
NOTED_ATTRIBUTES = {"#UV1": "uvs1", "#TANGENT": "tangents"}
NO_MATERIAL = "(null)"  # as Blender writes it; the brackets of a real name are escaped

_CORNERS = {Keyword.F: 3, Keyword.L: 2, Keyword.P: 1}


class Notes(NamedTuple):
    position_type: str
    faces: Indices | None
    attributes: dict[str, Floats]
    keep_winding: bool


def read_notes(path: Path) -> Notes | None:
    """Return what the comments at the top say, or None if it is an ordinary OBJ file."""
    with path.open(encoding="latin-1") as file:
        mark, _, position_type = file.readline(80).strip().partition(" ")
        if mark != MARK or position_type not in ("float32", "float64"):
            return None
        noted: dict[str, list[str]] = {}
        for line in takewhile(lambda line: line.startswith("#"), file):
            keyword, _, numbers = line.strip().partition(" ")
            noted.setdefault(keyword, []).append(numbers)
    try:
        faces = [np.array(line.split(), np.uint32) for line in noted.get(POLYGONS, [])]
        attributes = {
            name: np.loadtxt(noted[keyword], np.float32, ndmin=2)
            for keyword, name in NOTED_ATTRIBUTES.items()
            if any(noted.get(keyword, []))
        }
    except (ValueError, OverflowError):
        return None
    return Notes(
        position_type=position_type,
        faces=np.concatenate(faces) if faces else None,
        attributes=attributes,
        keep_winding=KEEP_WINDING in noted,
    )


def is_intact(contents: Contents, notes: Notes) -> bool:
    """Say whether the file still has the form that it was written in.

    If not, it is read as any other is.
    """
    vertices, triangles = len(contents.vectors[Keyword.V]), len(contents.elements[Keyword.F].sizes)
    if any(len(rows) not in (0, vertices) for rows in contents.vectors.values()):
        return False
    for name, rows in notes.attributes.items():
        if rows.shape != (vertices, *ATTRIBUTES[name].widths):
            return False
    for kind, (sizes, (corners, *others)) in contents.elements.items():
        indices_differ = any(other is not None and (other != corners).any() for other in others)
        if indices_differ or (sizes != _CORNERS[kind]).any():
            return False
    if any(name.keyword == "mtllib" for name in contents.names):
        return False
    if notes.faces is None:
        return True
    return len(notes.faces) == triangles and bool((notes.faces < triangles).all())


def verbatim_mesh(contents: Contents, notes: Notes) -> Mesh:
    """Its materials are blank, since the scene file holds their values."""
    corners: dict[Keyword, Any] = {
        kind: elements.columns[0] for kind, elements in contents.elements.items()
    }
    uvs, normals = contents.vectors[Keyword.VT], contents.vectors[Keyword.VN]
    arrays: dict[str, Any] = {
        "positions": contents.vectors[Keyword.V].astype(notes.position_type),
        "uvs": uvs if len(uvs) else None,
        "normals": normals if len(normals) else None,
        "colors": contents.colors,
        "triangles": corners[Keyword.F].reshape(-1, 3) - 1,
        "lines": corners[Keyword.L].reshape(-1, 2) - 1,
        "points": corners[Keyword.P] - 1,
        "faces": notes.faces,
        "smoothing": contents.smoothing,
        **notes.attributes,
    }
    runs, _ = read_names(contents.names)
    runs = [run._replace(material=_unescaped(run.material)) for run in runs]
    totals = [len(contents.elements[kind].sizes) for kind in ELEMENTS]
    starts = np.array([*(run.before for run in runs), totals])
    parts = make_parts(runs, list(starts.T))
    materials = {part.material: Material() for part in parts if part.material is not None}
    return Mesh(**arrays, parts=parts, materials=materials, keep_winding=notes.keep_winding)


def _unescaped(name: str | None) -> str | None:
    return None if name is None or name == NO_MATERIAL else unquote(name)
