"""The guides that a scene asks for, as objects.

They cast no shadow and do not change the framing.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from renderer.scene import guides
from renderer.scene.mesh import Mesh
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds, normal_matrix, transform_points
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object, Scene

Model = Iterable[tuple[PreparedMesh, Array]]  # each mesh, and where it is placed

_MAX_NORMALS = 20_000  # more would hide the model


class Overlays:
    """Keeps the guides that stay still, for as long as the model does."""

    def __init__(self) -> None:
        self._bounds: Bounds | None = None  # a model that has changed has new ones
        self._still: dict[str, Object] = {}

    def objects(
        self,
        scene: Scene,
        model: Model,
        bounds: Bounds,
        origin: Array,
        lights: Sequence[PlacedLight],
    ) -> list[Object]:
        if bounds is not self._bounds:
            self._bounds, self._still = bounds, {}
        names = [name for name in ("grid", "axes", "normals") if getattr(scene, name)]
        for name in names:
            if name not in self._still:
                self._still[name] = Object(_guide(name, model, bounds, origin).freeze())
        objects = [self._still[name] for name in names]
        if scene.markers and lights:
            objects.append(Object(guides.markers(lights, bounds)))
        return objects


def _guide(name: str, model: Model, bounds: Bounds, origin: Array) -> Mesh:
    if name == "grid":
        return guides.grid(bounds, origin)
    return guides.axes(bounds) if name == "axes" else _normal_vectors(model, bounds)


def _normal_vectors(model: Model, bounds: Bounds) -> Mesh:
    placed = [(prepared.mesh, matrix) for prepared, matrix in model]
    stride = sum(len(mesh.positions) for mesh, _ in placed) // _MAX_NORMALS + 1
    positions, normals = [np.empty((0, 3))], [np.empty((0, 3))]
    for mesh, matrix in placed:
        used = np.unique(np.concatenate([mesh.triangles.ravel(), mesh.points]))[::stride]
        positions.append(transform_points(matrix, mesh.positions[used]))
        normals.append(np.asarray(mesh.normals)[used] @ normal_matrix(matrix).T)
    turned = np.concatenate(normals)
    turned /= np.maximum(np.linalg.norm(turned, axis=1, keepdims=True), 1e-30)
    return guides.normal_vectors(np.concatenate(positions), turned, bounds)
