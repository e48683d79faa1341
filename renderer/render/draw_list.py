"""A scene's objects as a list of draw calls.

Whatever has not changed since the last frames is used again.
"""

import copy
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import moderngl
import numpy as np

from renderer.errors import RendererWarning
from renderer.formats.images.texture_files import with_pictures
from renderer.gpu.materials import extra_attributes, material_features
from renderer.render.cache import Keyed, key_of
from renderer.render.decals import PlacedSubmesh, decal_shifts
from renderer.scene.changes import object_keys
from renderer.scene.clearance import Clearance
from renderer.scene.kinds import Vec4
from renderer.scene.material import Material, Texture
from renderer.scene.material_variants import material_drawn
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

_NO_PARAMETERS: Mapping[str, Any] = {}
# The features that decide a surface's normal.
_OF_THE_SHAPE = "HAS_NORMAL_MAP", "HAS_HEIGHT_MAP", "RENDERER_GIVEN_TANGENTS", "RENDERER_SECOND_UVS"


@dataclass(frozen=True, eq=False, kw_only=True)
class DrawCall(Keyed):
    """One call to OpenGL: the elements of one object that share a material."""

    mesh: PreparedMesh
    submesh: Submesh
    material: Material
    shaders: Shaders
    parameters: Mapping[str, Any]  # the object's own, which may change between frames
    world_from_object: Array
    normal_matrix: Array
    mirrored: bool
    bounds: Bounds
    features: Macros  # for lib/features.glsl
    translucent: bool  # by its material
    has_windows: bool  # some material of its object lets the inside be seen
    any_diffuse_map: Texture | None  # of its object
    reflection: Hashable  # the same for calls whose lighting file gives the same answers
    instances: int = 1
    number: int = 0  # what the id pass writes
    sides: tuple[str, ...] = ("front", "back")  # the faces to draw
    indices: moderngl.Buffer | None = None  # to draw from, if not the mesh's own

    @cached_property
    def key(self) -> object:
        """The parameters are left out: they count as what a program is fed."""
        names = (
            each.name for each in fields(self) if each.name not in ("parameters", "reflection")
        )
        return key_of([getattr(self, name) for name in names])

    def culled(self) -> "DrawCall":
        """Return the call without the faces that its material hides."""
        return self._front if self.material.cull == "back" else self

    def unshaded(self) -> "DrawCall":
        """Return the call for a pass that wants only its shape, so that few programs serve all."""
        return self if self.translucent or self.shaders.files else self._shape

    @cached_property
    def _shape(self) -> "DrawCall":
        features = tuple(macro for macro in self.features if macro[0] in _OF_THE_SHAPE)
        return replace(self, features=features)

    @cached_property
    def _front(self) -> "DrawCall":
        return replace(self, sides=("front",))


class Instance:
    """An object, as it was when this was made."""

    def __init__(self, mesh: PreparedMesh, obj: Object, shaders: Shaders) -> None:
        self.mesh = mesh
        self.shaders = shaders
        self.parameters = obj.parameters or _NO_PARAMETERS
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
            with_pictures(material_drawn(obj, submesh.material)) for submesh in mesh.submeshes
        ]
        self.caps: Instance | None = None
        self._whole: Instance | None = None  # which a dragged section will need again

    def cut_open(self, obj: Object, cap_plane: Vec4 | None) -> "Instance":
        """Return it as a section shows it: with its inner walls, and with caps in a plane."""
        materials = {
            submesh.material: material
            if _chooses_cull(obj, submesh.material)
            else material.replace(cull="none")
            for submesh, material in zip(self.mesh.submeshes, self.materials, strict=True)
        }
        cut = self._with(self.mesh, materials)
        if cap_plane:
            from renderer.scene.caps import cap_mesh

            plane = np.multiply(cap_plane, (1, 1, 1, -1)) @ self.world_from_object
            caps = cap_mesh(self.mesh, plane)
            cut.caps = self._with(caps, materials) if caps else None
        return cut

    def _with(self, mesh: PreparedMesh, materials: dict[str | None, Material]) -> "Instance":
        other = copy.copy(self)
        for worked_out in ("calls", "clearance"):  # cached properties, which the copy must not keep
            vars(other).pop(worked_out, None)
        other.mesh = mesh
        other._whole = self
        other.materials = [materials[submesh.material] for submesh in mesh.submeshes]
        return other

    @cached_property
    def clearance(self) -> Clearance:
        return Clearance(self.mesh.mesh, self.world_from_object)

    @cached_property
    def calls(self) -> list[DrawCall]:
        mesh, matrix = self.mesh, self.world_from_object
        world_from_vertices = matrix @ translation(mesh.origin)
        for_normals = normal_matrix(matrix)
        mirrored = bool(np.linalg.det(matrix) < 0)
        diffuse_maps = (material.diffuse_map for material in self.materials)
        any_diffuse_map = next(filter(None, diffuse_maps), None)
        calls = []
        for submesh, material in zip(mesh.submeshes, self.materials, strict=True):
            shaders = self.shaders
            if submesh.kind != "triangles":
                shaders, material = self._without_faces(submesh, material)
            has_vertex_alpha = mesh.has_vertex_alpha and material.reads_alpha
            call = DrawCall(
                mesh=mesh,
                submesh=submesh,
                material=material,
                shaders=shaders,
                parameters=self.parameters,
                world_from_object=world_from_vertices,
                normal_matrix=for_normals,
                mirrored=mirrored,
                bounds=self.bounds,
                features=self._features(submesh, material, shaders),
                translucent=material.is_translucent or has_vertex_alpha,
                has_windows=self.has_windows,
                any_diffuse_map=any_diffuse_map,
                reflection=material if isinstance(shaders.lighting, Path) else shaders.lighting,
                instances=self.count,
            )
            calls.append(call)
        return calls + self.caps.calls if self.caps else calls

    @cached_property
    def has_windows(self) -> bool:
        if self.mesh.has_vertex_alpha or any(each.is_translucent for each in self.materials):
            return True
        return len({each.transmission > 0 for each in self.materials}) > 1  # only partly glass

    def _without_faces(self, submesh: Submesh, material: Material) -> tuple[Shaders, Material]:
        """Lines and points have no faces to shade, nor to give to a geometry shader."""
        if self.shaders.between:
            shaders = Shaders(lighting=self.shaders.lighting)
        else:
            shaders = self.shaders._replace(shading="phong")
        is_lit = submesh.kind == "points" and self.mesh.has_lit_points
        return shaders, material if is_lit else material.replace(unlit=True)

    def _features(self, submesh: Submesh, material: Material, shaders: Shaders) -> Macros:
        has_colors = self.mesh.mesh.colors is not None
        features = (*material_features(material), ("HAS_VERTEX_COLORS", has_colors))
        if shaders.between:  # such a stage would not pass the extra attributes on
            return (*features, ("RENDERER_CENTROID", False))
        return features + extra_attributes(self.mesh, submesh, material, shaders.shading)


def _chooses_cull(obj: Object, name: str | None) -> bool:
    """Say whether it is the user who sets a material's `cull`, and not the model's file."""
    layers = obj.material, obj.materials.get(name) if name is not None else None
    return any("cull" in vars(layer) for layer in layers if layer)


@dataclass(eq=False)
class DrawList:
    key: object  # equal for as long as the scene's objects would draw the same
    instances: dict[int, Instance]  # the visible objects, by their number in the scene, from 1
    bounds: Bounds
    shaders: set[Shaders]  # every choice of them among the instances

    @cached_property
    def calls(self) -> list[DrawCall]:
        return [call for instance in self.instances.values() for call in self.calls_of(instance)]

    def calls_of(self, instance: Instance) -> list[DrawCall]:
        """Return an object's calls, as they are drawn among the others."""
        lifted = self._lifted
        return [lifted.get(call, call) for call in instance.calls] if lifted else instance.calls

    @cached_property
    def _lifted(self) -> dict[DrawCall, DrawCall]:
        """Each decal's call, moved off the sheet that it lies in."""
        calls = [
            call
            for instance in self.instances.values()
            if instance.has_windows
            for call in instance.calls
            if call.translucent and call.submesh.kind == "triangles"
        ]
        surfaces = [
            PlacedSubmesh(call.mesh, call.submesh, call.world_from_object, call.normal_matrix)
            for call in calls
        ]
        lifted = {}
        for number, shift in decal_shifts(surfaces, self.bounds.radius).items():
            call = calls[number]
            moved = translation(shift) @ call.world_from_object
            lifted[call] = replace(call, world_from_object=moved)
        return lifted

    @cached_property
    def origin(self) -> Array:
        return self.bounds.local_origin()

    @cached_property
    def moves_vertices(self) -> bool:
        """Whether a user's shader may put the geometry somewhere else than `bounds`."""
        return any(shaders.vert or shaders.between for shaders in self.shaders)

    def clearance(self, eye: Array, limit: float, lens: float = 0) -> float:
        """Return the distance from a lens of some radius to the nearest surface, up to `limit`."""
        instances = list(self.instances.values())
        lows, highs = self._boxes
        limit += lens
        near = np.flatnonzero(((lows < eye + limit) & (highs > eye - limit)).all(axis=1))
        surfaces = [instances[index] for index in near]
        surfaces += [each.caps for each in surfaces if each.caps]
        distances = (surface.clearance.around(eye, limit) for surface in surfaces)
        distance = min(distances, default=limit) - lens
        # A guess, since only the shader knows. Any less, and open space would need logarithmic
        # depth, which rules out multisampling.
        return distance / 8 if self.moves_vertices else distance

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
        key = shaders, list(visible), keys, scene.section and (scene.section, scene.section_caps)
        found = next((draw_list for draw_list in self._live if draw_list.key == key), None)
        if found is None:
            instances = {
                number: self._instance(obj, (shaders, *own), scene)
                for (number, obj), own in zip(visible.items(), keys, strict=True)
                if len(obj.mesh.positions)
            }
            bounds = Bounds.around([instance.bounds for instance in instances.values()])
            choices = {instance.shaders for instance in instances.values()}
            found = DrawList(key, instances, bounds, choices)
            self._live.add(found)
        self._recent = [found, *(other for other in self._recent if other is not found)][:2]
        return found

    def _instance(
        self, obj: Object, key: tuple[Shaders, Hashable, Hashable], scene: Scene
    ) -> Instance:
        if (instance := self._instances.get(key)) is None:
            _, mesh_key, _ = key
            if (mesh := self._meshes.get(mesh_key)) is None:
                mesh = PreparedMesh(obj.mesh, obj.crease, obj.recompute_normals)
                mesh.is_a_pose = obj.animation is not None
                self._meshes[mesh_key] = mesh
            instance = self._instances[key] = Instance(mesh, obj, Shaders.of(scene, obj))
        return self._cut_open(instance, obj, scene) if scene.section else instance

    def _cut_open(self, whole: Instance, obj: Object, scene: Scene) -> Instance:
        """An object that the plane misses stays the same as that moves."""
        assert scene.section
        heights = whole.bounds.corners @ np.multiply(scene.section, (1, 1, 1, -1))
        is_capped = scene.section_caps and heights.min() < 0 < heights.max()
        key = id(whole), scene.section if is_capped else None
        if (cut := self._instances.get(key)) is None:
            cut = self._instances[key] = whole.cut_open(obj, key[1])
        return cut
