"""Coarse copies of heavy meshes, drawn in their place while the view moves."""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from renderer.geometry.simplify import simplify
from renderer.gpu.shapes import Shape
from renderer.gpu.shot import Shot
from renderer.scene.mesh import Mesh, Part
from renderer.scene.scene import Object

_ELEMENTS_IN_SOFTWARE, _ELEMENTS_ON_A_GPU = 24_000, 3_000_000  # that all the stand-ins of a window may hold
_WORTH_IT = 2000  # elements in one mesh


class StandIns:
    def __init__(self) -> None:
        self._meshes: WeakKeyDictionary[Shape, Mesh | None] = WeakKeyDictionary()  # None while it is being made

    def objects(self, shot: Shot, panes: int) -> list[Object]:
        """Return a shot's objects with the stand-ins that are ready, and start making the others."""
        shapes = {number: placed.shape for number, placed in shot.stage.objects.items()}
        allowed = _ELEMENTS_IN_SOFTWARE if shot.gpu.is_software else _ELEMENTS_ON_A_GPU
        share = allowed / max(panes * sum(map(_elements, shapes.values())), 1)
        objects = list(shot.scene.objects)
        if share > 0.5:
            return objects
        heavy = {number: shape for number, shape in shapes.items() if _elements(shape) > _WORTH_IT}
        if new := set(heavy.values()) - set(self._meshes):
            self._meshes.update(dict.fromkeys(new))
            threading.Thread(target=self._make, args=(new, share), daemon=True).start()
        for number, shape in heavy.items():
            if mesh := self._meshes[shape]:
                mesh.materials = objects[number - 1].mesh.materials
                objects[number - 1] = objects[number - 1].replace(mesh=mesh)
        return objects

    def _make(self, shapes: set[Shape], share: float) -> None:
        for shape in shapes:
            self._meshes[shape] = coarse(shape.mesh, share)


def coarse(mesh: Mesh, share: float) -> Mesh | None:
    """Return a mesh with about that share of the triangles or points, or None if nothing of it would be left."""
    arrays = {name: array for name, array in mesh.arrays().items() if name in ("normals", "uvs", "colors")}
    if not len(mesh.triangles):
        points = mesh.points[:: round(1 / share)]
        thinned = {name: array[points] for name, array in arrays.items()}
        return Mesh(mesh.positions[points], **thinned).freeze() if len(points) else None  # type: ignore[arg-type]
    positions, arrays, triangles, kept = simplify(
        mesh.positions, mesh.triangles, arrays, max(round(share * len(mesh.triangles)), _WORTH_IT // 4)
    )
    starts = np.searchsorted(kept, [(part.triangles.start, part.triangles.stop) for part in mesh.parts]).tolist()
    parts = [
        Part(material=part.material, triangles=range(*span)) for part, span in zip(mesh.parts, starts, strict=True)
    ]
    return Mesh(positions, triangles, **arrays, parts=parts).freeze() if len(kept) else None  # type: ignore[arg-type]


def _elements(shape: Shape) -> int:
    return len(shape.mesh.triangles) or len(shape.mesh.points)
