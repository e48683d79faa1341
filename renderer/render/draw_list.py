"""A scene's objects as a list of draw calls.

Whatever has not changed since the last frames is used again.
"""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakSet, WeakValueDictionary

import moderngl
import numpy as np

from renderer.errors import RendererWarning
from renderer.formats.images.texture_files import with_pictures
from renderer.gpu.materials import extra_attributes, material_features
from renderer.scene.changes import object_keys
from renderer.scene.clearance import Clearance
from renderer.scene.material import Material, Texture
from renderer.scene.parts import as_drawn
from renderer.scene.placement import (
    Array,
    Bounds,
    normal_matrix,
    placed_bounds,
    translation,
    world_from_object,
)
from renderer.scene.playback import steady_bounds
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Macros, Shaders


class DrawCall(NamedTuple):
    """One call to OpenGL: the elements of one object that share a material."""

    mesh: PreparedMesh
    submesh: Submesh
    material: Material
    shaders: Shaders
    parameters: Mapping[str, Any]  # the object's own
    world_from_object: Array
    normal_matrix: Array
    mirrored: bool
    bounds: Bounds
    features: Macros  # for lib/features.glsl
    translucent: bool  # by its material
    # Some material of its object is translucent, or glass, so the inside can be seen.
    has_windows: bool
    any_diffuse_map: Texture | None  # of its object
    instances: int = 1
    number: int = 0  # what the id pass writes
    sides: tuple[str, ...] = ("front", "back")  # the faces to draw
    indices: moderngl.Buffer | None = None  # to draw from, if not the mesh's own

    def culled(self) -> "DrawCall":
        """Return the call without the faces that its material hides."""
        return self._replace(sides=("front",)) if self.material.cull == "back" else self


class Instance:
    """An object, as it was when this was made."""

    def __init__(self, mesh: PreparedMesh, obj: Object, shaders: Shaders) -> None:
        self.mesh, self.shaders, self.parameters = mesh, shaders, obj.parameters or {}
        self.count = obj.instances if shaders.vert or shaders.between else 1
        if self.count < obj.instances:
            message = (
                "instances: drew only one, "
                "since it takes a vertex shader of your own to place them apart"
            )
            warnings.warn(message, RendererWarning, stacklevel=1)
        self.world_from_object = world_from_object(obj)
        self.bounds = placed_bounds(mesh.points, mesh.bounds, self.world_from_object)
        if obj.animation is not None:
            self.bounds = steady_bounds(obj, self.bounds)
        self.materials = [
            with_pictures(obj.material_named(submesh.material)) for submesh in mesh.submeshes
        ]

    @cached_property
    def clearance(self) -> Clearance:
        return Clearance(self.mesh.mesh, self.world_from_object)

    @cached_property
    def calls(self) -> list[DrawCall]:
        mesh, matrix = self.mesh, self.world_from_object
        pose = (
            matrix @ translation(mesh.origin),
            normal_matrix(matrix),
            bool(np.linalg.det(matrix) < 0),
            self.bounds,
        )
        has_windows = mesh.has_vertex_alpha or any(
            material.is_translucent for material in self.materials
        )
        # Glass shows no other glass.
        has_windows |= len({material.transmission > 0 for material in self.materials}) > 1
        any_map = next(
            (material.diffuse_map for material in self.materials if material.diffuse_map), None
        )
        calls = []
        for submesh, material in zip(mesh.submeshes, self.materials, strict=True):
            shaders = self.shaders
            # They have no faces to shade, nor to give a geometry shader.
            if submesh.kind != "triangles":
                shaders = (
                    Shaders(lighting=shaders.lighting)
                    if shaders.between
                    else shaders._replace(shading="phong")
                )
                lit = submesh.kind == "points" and mesh.has_lit_points
                material = material if lit else material.replace(unlit=True)
            features = (
                *material_features(material),
                ("HAS_VERTEX_COLORS", mesh.mesh.colors is not None),
            )
            if not shaders.between:  # such a stage would not pass them on
                features += extra_attributes(mesh, submesh, material)
            look = (
                features,
                material.is_translucent or (mesh.has_vertex_alpha and material.reads_alpha),
                has_windows,
                any_map,
            )
            calls.append(
                DrawCall(
                    mesh, submesh, material, shaders, self.parameters, *pose, *look, self.count
                )
            )
        return calls


@dataclass(eq=False)
class DrawList:
    key: object  # equal for as long as the scene's objects would draw the same
    instances: dict[int, Instance]  # the visible objects, by their number in the scene, from 1
    bounds: Bounds
    shaders: set[Shaders]  # every choice of them among the instances

    @cached_property
    def calls(self) -> list[DrawCall]:
        return [call for instance in self.instances.values() for call in instance.calls]

    @cached_property
    def origin(self) -> Array:
        return self.bounds.local_origin()

    @cached_property
    def moves_vertices(self) -> bool:
        """Whether a user's shader may put the geometry somewhere else than `bounds`."""
        return any(shaders.vert or shaders.between for shaders in self.shaders)

    def clearance(self, eye: Array, limit: float) -> float:
        """Return the distance from the eye to the nearest surface, or `limit` if that is less."""
        instances, (lows, highs) = list(self.instances.values()), self._boxes
        near = np.flatnonzero(((lows < eye + limit) & (highs > eye - limit)).all(axis=1))
        distance = min(
            (instances[index].clearance.around(eye, limit) for index in near), default=limit
        )
        # A guess, since only the shader knows.
        return distance / 16 if self.moves_vertices else distance

    @cached_property
    def _boxes(self) -> Array:
        corners = [
            (instance.bounds.low, instance.bounds.high) for instance in self.instances.values()
        ]
        return np.reshape(corners, (-1, 2, 3)).swapaxes(0, 1)


class DrawLists:
    def __init__(self) -> None:
        self._recent: list[DrawList] = []
        self._live: WeakSet[DrawList] = WeakSet()  # those, and any that a frame still holds
        self._meshes: WeakValueDictionary[Hashable, PreparedMesh] = WeakValueDictionary()
        self._instances: WeakValueDictionary[Hashable, Instance] = WeakValueDictionary()

    def of(self, scene: Scene) -> DrawList:
        visible = {
            number: as_drawn(obj, scene.time)
            for number, obj in enumerate(scene.objects, 1)
            if obj.visible
        }
        shaders, keys = Shaders.of(scene), object_keys(list(visible.values()))
        key = shaders, list(visible), keys
        found = next((draw_list for draw_list in self._live if draw_list.key == key), None)
        if found is None:
            instances = {
                number: self._instance(obj, (shaders, *own), scene)
                for (number, obj), own in zip(visible.items(), keys, strict=True)
                if len(obj.mesh.positions)
            }
            bounds = Bounds.around([instance.bounds for instance in instances.values()])
            found = DrawList(
                key, instances, bounds, {instance.shaders for instance in instances.values()}
            )
            self._live.add(found)
        self._recent = [found, *(other for other in self._recent if other is not found)][:2]
        return found

    def _instance(
        self, obj: Object, key: tuple[Shaders, Hashable, Hashable], scene: Scene
    ) -> Instance:
        if (instance := self._instances.get(key)) is None:
            if (mesh := self._meshes.get(key[1])) is None:
                mesh = self._meshes[key[1]] = PreparedMesh(
                    obj.mesh, obj.crease, obj.recompute_normals
                )
                mesh.is_a_pose = obj.animation is not None
            instance = self._instances[key] = Instance(mesh, obj, Shaders.of(scene, obj))
        return instance
