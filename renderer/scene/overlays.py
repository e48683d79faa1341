"""The guides that a scene asks for, as objects.

They cast no shadow and do not change the framing.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from renderer.bundled import SHADERS
from renderer.scene import guides
from renderer.scene.mesh import Mesh
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds, normal_matrix, transform_points
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders

Model = Iterable[tuple[PreparedMesh, Array]]  # each mesh, and where it is placed

_MAX_NORMALS = 20_000  # more would hide the model


class Overlays:
    """Keeps the guides that stay still, for as long as the model does."""

    def __init__(self) -> None:
        self._bounds: Bounds | None = None  # a model that has changed has new ones
        self._still: dict[object, Object] = {}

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
        objects = []
        for name in ("grid", "axes"):
            if getattr(scene, name):
                if name not in self._still:
                    mesh = guides.grid(bounds, origin) if name == "grid" else guides.axes(bounds)
                    self._still[name] = Object(mesh.freeze())
                objects.append(self._still[name])
        if scene.normals:
            objects += self._normals(scene, model, bounds)
        if scene.markers and lights:
            objects.append(Object(guides.markers(lights, bounds)))
        return objects

    def _normals(self, scene: Scene, model: Model, bounds: Bounds) -> list[Object]:
        """A vertex shader that writes the normals draws its own, so that its mistakes show."""
        visible = [obj for obj in scene.objects if obj.visible]
        shaders = [_normal_writer(scene, obj) for obj in visible]
        key = "normals", *shaders
        if key not in self._still:
            stock = [placed for placed, vert in zip(model, shaders, strict=True) if not vert]
            self._still[key] = Object(_normal_vectors(stock, bounds).freeze())
        own = [
            _through_shader(scene, obj, vert, bounds)
            for obj, vert in zip(visible, shaders, strict=True)
            if vert
        ]
        return own if all(shaders) else [self._still[key], *own]


def _normal_writer(scene: Scene, obj: Object) -> Path | None:
    """Return an object's vertex shader, if it writes `v_Normal` as the stock ones do."""
    shaders, mesh = Shaders.of(scene, obj), obj.mesh
    # Guides are drawn as a scene of their own, which has no folders to include from.
    if not shaders.vert or scene.include or shaders.between or len(mesh.lines) or len(mesh.points):
        return None
    try:
        return shaders.vert if b"lib/vertex.glsl" in shaders.vert.read_bytes() else None
    except OSError:  # drawing reports it
        return None


def _through_shader(scene: Scene, obj: Object, vert: Path, bounds: Bounds) -> Object:
    strokes = {
        "guide_Length": guides.NORMAL_LENGTH * bounds.radius,
        "guide_Stride": len(obj.mesh.triangles) // _MAX_NORMALS + 1,
    }
    return obj.replace(
        vert=vert,
        geom=SHADERS / "guides" / "normal_vectors.geom",
        frag=SHADERS / "guides" / "normal_vectors.frag",
        parameters=scene.parameters | obj.parameters | strokes,
        defines=scene.defines | obj.defines,
        bind=scene.bind | obj.bind,
    )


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
