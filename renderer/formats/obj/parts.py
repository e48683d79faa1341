"""The `o`, `g` and `usemtl` statements, as runs of elements."""

from typing import NamedTuple

import numpy as np

from renderer.formats.files.text import encoding_of
from renderer.formats.models.names import clean_name, unquoted
from renderer.formats.obj.statements import Name
from renderer.geometry.indexing import ranges, run_starts
from renderer.geometry.vectors import Indices
from renderer.scene.mesh import Mesh, Part

# Every frame looks over the parts for a change. Past this many, parts with the same names are
# brought together.
MAX_SCATTERED_PARTS = 1000


class Run(NamedTuple):
    name: str
    group: str
    material: str | None  # as `usemtl` gave it
    before: list[int]  # how many faces, lines and points statements come before it


def read_names(names: list[Name]) -> tuple[list[Run], list[str]]:
    """Return the runs that the names divide a file into, and what its `mtllib` statements say."""
    texts = dict.fromkeys(name.text for name in names)
    encoding = encoding_of(b"\n".join(texts))
    cleaned = {text: clean_name(text.decode(encoding)) for text in texts}
    runs, libraries = [Run("", "", None, [0, 0, 0])], []
    for keyword, text, before in names:
        name, group, material, _ = runs[-1]
        if keyword == "mtllib":
            libraries.append(cleaned[text])
        elif keyword == "o":
            runs.append(Run(unquoted(cleaned[text]), "", material, before))
        elif keyword == "g":
            runs.append(Run(name, unquoted(cleaned[text]), material, before))
        else:
            runs.append(Run(name, group, unquoted(cleaned[text]), before))
    return runs, list(dict.fromkeys(libraries))


def make_parts(runs: list[Run], starts: list[Indices]) -> list[Part]:
    """Return the runs that hold anything.

    `starts` gives, for triangles, lines and points, where each run begins.
    """
    parts: list[Part] = []
    edges = np.stack(starts, axis=1).tolist()
    for run, start, stop in zip(runs, edges, edges[1:], strict=False):
        if start != stop:
            if parts and parts[-1][:3] == run[:3]:
                start = [span.start for span in parts.pop()[3:]]
            parts.append(Part(*run[:3], *map(range, start, stop)))
    return parts


def gather_parts(mesh: Mesh) -> None:
    """Reorder the elements of a file that changes material every few faces, to draw it quickly."""
    alike: dict[tuple[str, str, str | None], list[Part]] = {}
    for part in mesh.parts:
        alike.setdefault(part[:3], []).append(part)
    if len(mesh.parts) - len(alike) <= MAX_SCATTERED_PARTS:
        return
    starts = []
    for elements in ("triangles", "lines", "points"):
        spans = [getattr(part, elements) for parts in alike.values() for part in parts]
        lengths = np.array([len(span) for span in spans])
        order = ranges(np.array([span.start for span in spans]), lengths)
        starts.append(np.append(0, np.cumsum(lengths))[np.cumsum([0, *map(len, alike.values())])])
        setattr(mesh, elements, getattr(mesh, elements)[order])
        if elements == "triangles":
            if mesh.smoothing is not None:
                mesh.smoothing = mesh.smoothing[order]
            if mesh.faces is not None:
                mesh.faces = np.cumsum(run_starts(mesh.faces[order]), dtype=np.uint32) - 1
    mesh.parts = make_parts([Run(*names, []) for names in alike], starts)
