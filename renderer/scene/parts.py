"""A mesh's parts by name, and an object's `hide`: its mesh without some of them.

Drawing sees only what is left.
"""

import copy
import warnings
from collections.abc import Collection, Hashable, Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from renderer.errors import RendererWarning, suggest
from renderer.scene.changes import geometry_key
from renderer.scene.material import frozen
from renderer.scene.mesh import ELEMENTS, Mesh, Part
from renderer.scene.placement import Bounds
from renderer.scene.playback import posed
from renderer.scene.scene import Object

# Of each mesh, over its choices of parts, so that a still scene keeps its GPU buffers.
_TRIANGLES_KEPT = 20_000_000
_CHOICES_KEPT = 64


class _Remains(NamedTuple):
    key: Hashable  # of the whole mesh
    arrays: object  # those that the key names, which must stay alive; see changes.py
    fields: dict[str, Any]  # of the mesh, that hiding changes


_remains: WeakKeyDictionary[Mesh, dict[tuple[str, ...], _Remains]] = WeakKeyDictionary()


def name_of(part: Part) -> str:
    """Return its name and its group, as "door/handle"; or with neither, its material."""
    names = dict.fromkeys(name for name in (part.name, part.group) if name)
    return "/".join(names) or part.material or "unnamed"


def parts_of(mesh: Mesh) -> list[Part]:
    """Return a mesh's parts, or none if its elements have been replaced."""
    covered = (
        sum(len(getattr(part, kind)) for part in mesh.parts) == len(getattr(mesh, kind))
        for kind in ELEMENTS
    )
    return mesh.parts if all(covered) else []


def part_bounds(mesh: Mesh, names: Collection[str]) -> Bounds:
    spans = [
        (kind, getattr(part, kind))
        for part in mesh.parts
        if name_of(part) in names
        for kind in ELEMENTS
    ]
    vertices = [getattr(mesh, kind)[span.start : span.stop].ravel() for kind, span in spans]
    return Bounds.of_points(mesh.positions[np.concatenate([np.empty(0, np.uint32), *vertices])])


def find_triangle(obj: Object, drawn: int) -> tuple[int, str | None]:
    """Given a triangle's number among those drawn, return its number in the mesh, and its part."""
    hidden = hidden_parts(obj)
    for part in parts_of(obj.mesh):
        if name_of(part) not in hidden:
            if drawn < len(part.triangles):
                return part.triangles[drawn], name_of(part)
            drawn -= len(part.triangles)
    return drawn, None


def hidden_parts(obj: Object) -> set[str]:
    """Return the whole names of the parts that `hide` means. One that means none stays as it is."""
    wholes = set(map(name_of, obj.mesh.parts)) if obj.hide else set()
    meant = ([name] if name in wholes else _members(name, obj.mesh) or [name] for name in obj.hide)
    return {whole for names in meant for whole in names}


def hide_parts(objects: list[Object], names: Iterable[str]) -> None:
    """Hide each in the objects that have it. One that none has goes to all, to be reported."""
    for name in names:
        owners = [obj for obj in objects if _has(name, obj.mesh)]
        for obj in owners or objects:
            obj.hide = *obj.hide, name


def _has(name: str, mesh: Mesh) -> bool:
    return name in map(name_of, mesh.parts) or bool(_members(name, mesh))


def _members(name: str, mesh: Mesh) -> list[str]:
    """Return the whole names of all the parts of an object or a group in the mesh's file."""
    return [name_of(part) for part in mesh.parts if name in (part.name, part.group)]


def as_drawn(obj: Object, time: float) -> Object:
    """Return an object as its clip has it at a time, and without its hidden parts."""
    if not obj.hide:
        return posed(obj, time)
    known = _remains.setdefault(obj.mesh, {})
    mesh = copy.copy(posed(obj, time).mesh)
    key = geometry_key(mesh)
    remains = known.pop(obj.hide, None)  # and put back last, as the most recently used
    if remains is None or remains.key != key:
        remains = _Remains(key, mesh.arrays(), _without(mesh, hidden_parts(obj)))
    known[obj.hide] = remains
    if len(known) > min(2 + _TRIANGLES_KEPT // (len(mesh.triangles) + 1), _CHOICES_KEPT):
        del known[next(iter(known))]
    vars(mesh).update(remains.fields)
    return obj.replace(mesh=mesh)


def _without(mesh: Mesh, hidden: Collection[str]) -> dict[str, Any]:
    """Return the mesh's fields that change.

    A hidden part stays in the list, empty, so the rest keep their numbers.
    """
    parts = parts_of(mesh)
    names = [name_of(part) for part in parts]
    for name in sorted(set(hidden) - set(names)):
        owner = mesh.path.name if mesh.path else "the mesh"
        message = f"hide: {owner} has no part '{name}'{suggest(name, names)}"
        warnings.warn(message, RendererWarning, stacklevel=2)
    shown = np.array([name not in hidden for name in names], bool)
    if shown.all():
        return {}
    values: dict[str, Any] = {}
    spans: dict[str, list[range]] = {}
    for kind in ELEMENTS:
        sizes = np.array([len(getattr(part, kind)) for part in parts])
        ends = np.cumsum(np.where(shown, sizes, 0)).tolist()
        spans[kind] = list(map(range, [0, *ends], ends))
        kept = shown.repeat(sizes)
        values[kind] = getattr(mesh, kind)[kept]
        if kind == "triangles" and mesh.smoothing is not None:
            values["smoothing"] = mesh.smoothing[kept]
        if kind == "triangles" and mesh.faces is not None:
            values["faces"] = np.unique(mesh.faces[kept], return_inverse=True)[1].astype(np.uint32)
    if not any(len(values[kind]) for kind in ELEMENTS):
        values["positions"] = mesh.positions[:0].copy()  # which is not drawn
    left = [
        part._replace(triangles=triangles, lines=lines, points=points)
        for part, triangles, lines, points in zip(parts, *spans.values(), strict=True)
    ]
    return {name: frozen(array) for name, array in values.items()} | {"parts": left}
