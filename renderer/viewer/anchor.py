"""A point that stays on its triangle while the model is moved or plays a clip."""

from typing import NamedTuple

import numpy as np

from renderer.render.inspect.probe import Probe
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, transform_points, world_from_object
from renderer.scene.playback import posed
from renderer.scene.scene import Scene


class Anchor(NamedTuple):
    probe: Probe  # as it was clicked
    mesh: Mesh
    corners: Array | None  # of its triangle then

    @classmethod
    def at(cls, probe: Probe, scene: Scene) -> "Anchor":
        return cls(probe, scene.objects[probe.object].mesh, triangle_of(probe, scene))

    def position(self, scene: Scene) -> Array:
        """Return where it is now. On a mesh that has been replaced, it stays where it was."""
        clicked = self.probe.position
        corners = triangle_of(self.probe, scene)
        if self.corners is None or corners is None:
            return clicked
        if scene.objects[self.probe.object].mesh is not self.mesh:
            return clicked
        A, B, C = self.corners
        (b, c), *_ = np.linalg.lstsq(np.transpose([B - A, C - A]), clicked - A)
        return np.asarray(clicked + np.array([1 - b - c, b, c]) @ (corners - self.corners))


def triangle_of(probe: Probe, scene: Scene) -> Array | None:
    """Return the corners of the probed triangle in the world, before any vertex shader."""
    if probe.triangle is None or probe.object >= len(scene.objects):
        return None
    obj = scene.objects[probe.object]
    mesh = posed(obj, scene.with_time().time).mesh
    if probe.triangle >= len(mesh.triangles):
        return None
    return transform_points(world_from_object(obj), mesh.positions[mesh.triangles[probe.triangle]])
