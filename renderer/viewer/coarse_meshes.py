"""Coarse copies of heavy meshes, drawn in their place while the view moves."""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from renderer.geometry.simplify import simplify
from renderer.render.resolved import ResolvedFrame
from renderer.scene.mesh import Mesh, Part
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object, Scene

# That all the coarse meshes of a window may hold.
_ELEMENTS_IN_SOFTWARE, _ELEMENTS_ON_A_GPU = 24_000, 3_000_000
_WORTH_IT = 2000  # elements in one mesh


class CoarseMeshes:
    def __init__(self) -> None:
        # None while it is being made.
        self._meshes: WeakKeyDictionary[PreparedMesh, Mesh | None] = WeakKeyDictionary()

    def objects(self, scene: Scene, frame: ResolvedFrame, panes: int) -> list[Object]:
        """Return a scene's objects with the coarse meshes that are ready, and start making the
        others.
        """
        meshes = {number: instance.mesh for number, instance in frame.draw_list.instances.items()}
        allowed = _ELEMENTS_IN_SOFTWARE if frame.gpu.is_software else _ELEMENTS_ON_A_GPU
        share = allowed / max(panes * sum(map(_elements, meshes.values())), 1)
        objects = list(scene.objects)
        if share > 0.5:
            return objects
        heavy = {
            number: prepared
            for number, prepared in meshes.items()
            if _elements(prepared) > _WORTH_IT and not prepared.is_a_pose
        }
        if new := set(heavy.values()) - set(self._meshes):
            self._meshes.update(dict.fromkeys(new))
            threading.Thread(target=self._make, args=(new, share), daemon=True).start()
        for number, prepared in heavy.items():
            if mesh := self._meshes[prepared]:
                full = objects[number - 1].mesh
                mesh.materials = full.materials
                mesh.path = full.path
                mesh.rig = full.rig
                objects[number - 1] = objects[number - 1].replace(mesh=mesh, hide=())
        return objects

    def _make(self, meshes: set[PreparedMesh], share: float) -> None:
        for prepared in meshes:
            self._meshes[prepared] = coarse(prepared.mesh, share)


def coarse(mesh: Mesh, share: float) -> Mesh | None:
    """Return a mesh with about that share of the triangles or points, or None if nothing of it
    would be left.
    """
    arrays = {name: array for name, array in mesh.attributes().items() if name != "positions"}
    if not len(mesh.triangles):
        points = mesh.points[:: round(1 / share)]
        thinned = {name: array[points] for name, array in arrays.items()}
        return Mesh(mesh.positions[points], **thinned).freeze() if len(points) else None  # type: ignore[arg-type]
    wanted = max(round(share * len(mesh.triangles)), _WORTH_IT // 4)
    positions, arrays, triangles, kept = simplify(mesh.positions, mesh.triangles, arrays, wanted)
    old_spans = [(part.triangles.start, part.triangles.stop) for part in mesh.parts]
    spans = np.searchsorted(kept, old_spans).tolist()
    parts = [
        Part(material=part.material, triangles=range(*span))
        for part, span in zip(mesh.parts, spans, strict=True)
    ]
    return Mesh(positions, triangles, **arrays, parts=parts).freeze() if len(kept) else None  # type: ignore[arg-type]


def _elements(prepared: PreparedMesh) -> int:
    return len(prepared.mesh.triangles) or len(prepared.mesh.points)
