"""A mesh's parts by name, and an object's `hide`: its mesh without some of them. Drawing sees only what is left."""

import copy
import warnings
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np

from renderer.errors import RendererWarning, suggest
from renderer.scene.changes import geometry_key
from renderer.scene.material import frozen
from renderer.scene.mesh import ELEMENTS, Mesh, Part
from renderer.scene.placement import Bounds
from renderer.scene.scene import Object

_KEPT = 16  # meshes that have had parts taken out, so that a still scene keeps the arrays that the GPU already has
_remains: dict[Hashable, tuple[dict[str, Any], object]] = {}


def name_of(part: Part) -> str:
    """Return its name and its group, as "door/handle"; or with neither, its material."""
    return "/".join(dict.fromkeys(filter(None, (part.name, part.group)))) or part.material or "unnamed"


def parts_of(mesh: Mesh) -> list[Part]:
    """Return a mesh's parts, or none if its elements have been replaced."""
    covered = (sum(len(getattr(part, kind)) for part in mesh.parts) == len(getattr(mesh, kind)) for kind in ELEMENTS)
    return mesh.parts if all(covered) else []


def part_bounds(mesh: Mesh, names: Collection[str]) -> Bounds:
    spans = [(kind, getattr(part, kind)) for part in mesh.parts if name_of(part) in names for kind in ELEMENTS]
    vertices = [getattr(mesh, kind)[span.start : span.stop].ravel() for kind, span in spans]
    return Bounds.of_points(mesh.positions[np.concatenate([np.empty(0, np.uint32), *vertices])])


def find_triangle(obj: Object, drawn: int) -> tuple[int, str | None]:
    """Return the mesh's own number for one of the triangles that are drawn, and the name of its part."""
    hidden = set(obj.hide)
    for part in parts_of(obj.mesh):
        if name_of(part) not in hidden:
            if drawn < len(part.triangles):
                return part.triangles[drawn], name_of(part)
            drawn -= len(part.triangles)
    return drawn, None


def without_hidden_parts(obj: Object) -> Object:
    if not obj.hide:
        return obj
    key = geometry_key(obj.mesh), obj.hide
    # The arrays that the key names are kept alive beside it; see changes.py.
    kept = _remains.pop(key) if key in _remains else (_without(obj.mesh, set(obj.hide)), obj.mesh.arrays())
    values, _ = _remains[key] = kept
    if len(_remains) > _KEPT:
        del _remains[next(iter(_remains))]
    mesh = copy.copy(obj.mesh)
    vars(mesh).update(values)
    return obj.replace(mesh=mesh)


def _without(mesh: Mesh, hidden: Collection[str]) -> dict[str, Any]:
    """Return the mesh's fields that change. A hidden part stays in the list, empty, so the rest keep their numbers."""
    parts = parts_of(mesh)
    names = [name_of(part) for part in parts]
    for name in sorted(set(hidden) - set(names)):
        message = f"hide: {mesh.path.name if mesh.path else 'the mesh'} has no part '{name}'{suggest(name, names)}"
        warnings.warn(message, RendererWarning, stacklevel=2)
    shown = np.array([name not in hidden for name in names], bool)
    if shown.all():
        return {}
    values: dict[str, Any] = {}
    spans: dict[str, list[range]] = {}
    for kind in ELEMENTS:
        sizes = np.array([len(getattr(part, kind)) for part in parts])
        ends = np.cumsum(np.where(shown, sizes, 0)).tolist()
        spans[kind], kept = list(map(range, [0, *ends], ends)), shown.repeat(sizes)
        values[kind] = getattr(mesh, kind)[kept]
        if kind == "triangles" and mesh.smoothing is not None:
            values["smoothing"] = mesh.smoothing[kept]
        if kind == "triangles" and mesh.faces is not None:
            values["faces"] = np.unique(mesh.faces[kept], return_inverse=True)[1].astype(np.uint32)
    if not any(len(values[kind]) for kind in ELEMENTS):
        values["positions"] = mesh.positions[:0].copy()  # which is not drawn
    left = [part._replace(triangles=t, lines=k, points=p) for part, t, k, p in zip(parts, *spans.values(), strict=True)]
    return {name: frozen(array) for name, array in values.items()} | {"parts": left}
