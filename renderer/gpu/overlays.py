"""The guides that a scene asks for, as objects. They cast no shadow and do not change the framing."""

from collections.abc import Callable, Sequence

import numpy as np

from renderer.gpu.stage import Stage
from renderer.scene import guides
from renderer.scene.lights import Light
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, normal_matrix
from renderer.scene.scene import Object, Scene


def overlay_objects(scene: Scene, stage: Stage, lights: Sequence[Light], world_from_view: Array) -> list[Object]:
    objects = []
    for name, make in _STILL.items():
        if getattr(scene, name) and (stage.objects or name != "normals"):
            if name not in stage.guides:
                stage.guides[name] = Object(make(stage).freeze())
            objects.append(stage.guides[name])
    if scene.markers and lights:
        objects.append(Object(guides.markers(lights, world_from_view, stage.bounds)))
    return objects


def _normal_vectors(stage: Stage) -> Mesh:
    stride = sum(len(placed.shape.mesh.positions) for placed in stage.merged) // _MAX_NORMALS + 1
    positions, normals = [], []
    for placed in stage.merged:
        mesh, matrix = placed.shape.mesh, placed.matrix
        used = np.unique(np.concatenate([mesh.triangles.ravel(), mesh.points]))[::stride]
        positions.append(mesh.positions[used] @ matrix[:3, :3].T + matrix[:3, 3])
        normals.append(np.asarray(mesh.normals)[used] @ normal_matrix(matrix).T)
    turned = np.concatenate(normals)
    turned /= np.maximum(np.linalg.norm(turned, axis=1, keepdims=True), 1e-30)
    return guides.normal_vectors(np.concatenate(positions), turned, stage.bounds)


_MAX_NORMALS = 20_000  # more would hide the model
_STILL: dict[str, Callable[[Stage], Mesh]] = {
    "grid": lambda stage: guides.grid(stage.bounds),
    "axes": lambda stage: guides.axes(stage.bounds),
    "normals": _normal_vectors,
}
