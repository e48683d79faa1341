"""A scene's objects as a list of draws. Whatever has not changed since the last frames is used again."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import moderngl
import numpy as np

from renderer.glsl.program import Macros, Shaders
from renderer.gpu.changes import material_key, object_keys
from renderer.gpu.shapes import Run, Shape
from renderer.gpu.textures import has_alpha, with_pixels
from renderer.scene.material import Material
from renderer.scene.merge import merged
from renderer.scene.placement import Array, Bounds, normal_matrix, placed_bounds, translation, world_from_object
from renderer.scene.scene import Object, Scene

_MERGE_FROM = 16  # small objects of one kind
_MERGE_AT_MOST = 4096  # into one mesh
_SMALL = 4096  # triangles


@dataclass(eq=False)
class Draw:
    """One call to OpenGL: the elements of one object that share a material."""

    shape: Shape
    run: Run
    material: Material
    shaders: Shaders
    parameters: Mapping[str, Any]  # the object's own
    world_from_mesh: Array
    normal_matrix: Array
    mirrored: bool
    bounds: Bounds
    features: Macros  # for lib/features.glsl
    translucent: bool  # by its material
    has_windows: bool  # some material of its object is translucent, so the inside can be seen
    bindings: dict[Hashable, Any] = field(default_factory=dict)  # see surfaces.py


class Placed:
    """An object, as it was when this was made."""

    def __init__(self, shape: Shape, obj: Object, shaders: Shaders) -> None:
        self.shape, self.shaders, self.parameters = shape, shaders, obj.parameters or {}
        self.matrix = world_from_object(obj)
        self.bounds = placed_bounds(shape.points, shape.bounds, self.matrix)
        self.materials = [_snapshot(obj.material_named(run.material)) for run in shape.runs]

    @cached_property
    def draws(self) -> list[Draw]:
        shape, draws = self.shape, []
        pose = self.matrix @ translation(shape.origin), normal_matrix(self.matrix), bool(np.linalg.det(self.matrix) < 0)
        windows = any(_is_translucent(shape, material) for material in self.materials)
        for run, material in zip(shape.runs, self.materials, strict=True):
            shaders = self.shaders
            if run.kind != "triangles":  # they have no faces to shade, nor to give a geometry shader
                shaders = Shaders(lighting=shaders.lighting) if shaders.geom else shaders._replace(shading="phong")
                material = material if run.kind == "points" and shape.lit_points else material.replace(unlit=True)
            look = _features(shape, material), _is_translucent(shape, material), windows
            draws.append(Draw(shape, run, material, shaders, self.parameters, *pose, self.bounds, *look))
        return draws

    @cached_property
    def likeness(self) -> Hashable:
        """What objects must share to be merged, or None if this one cannot be."""
        shape, shaders = self.shape, self.shaders
        if len(shape.runs) != 1 or shape.runs[0].kind != "triangles" or shape.runs[0].size > _SMALL:
            return None
        material = self.materials[0]
        if not shaders.is_stock or self.parameters or _is_translucent(shape, material) or max(material.diffuse) > 1:
            return None
        # Kd travels as a vertex colour, except under flat shading, which applies those after the lighting.
        material = material if shaders.shading == "flat" else material.replace(diffuse=1)
        return shaders, material_key(material), shape.mesh.uvs is None


@dataclass(eq=False)
class Stage:
    key: object
    objects: dict[int, Placed]  # the visible ones, by their number in the scene, from 1
    merged: list[Placed]  # the same triangles in fewer objects
    bounds: Bounds
    guides: dict[str, Object] = field(default_factory=dict)  # kept here by overlays.py

    @cached_property
    def draws(self) -> list[Draw]:
        return [draw for placed in self.merged for draw in placed.draws]

    @cached_property
    def origin(self) -> Array:
        return self.bounds.local_origin()

    @cached_property
    def moves_vertices(self) -> bool:
        """Whether a user's shader may put the geometry somewhere else than `bounds`."""
        return any(placed.shaders.vert for placed in self.merged)


class Stages:
    def __init__(self, ctx: moderngl.Context, merge: bool, kept: int = 2) -> None:
        self._ctx, self._merge, self._kept = ctx, merge, kept
        self._recent: list[Stage] = []
        self._live: WeakSet[Stage] = WeakSet()  # those, and any that a caller's Shot still holds
        self._shapes: WeakValueDictionary[Hashable, Shape] = WeakValueDictionary()
        self._placed: WeakValueDictionary[Hashable, Placed] = WeakValueDictionary()

    def of(self, scene: Scene) -> Stage:
        visible = {number: obj for number, obj in enumerate(scene.objects, 1) if obj.visible}
        shaders, keys = Shaders.of(scene), object_keys(list(visible.values()))
        key = shaders, list(visible), keys
        stage = next((stage for stage in self._live if stage.key == key), None)
        if stage is None:
            placed = {
                number: self._place(obj, (shaders, *own), scene)
                for (number, obj), own in zip(visible.items(), keys, strict=True)
                if len(obj.mesh.positions)
            }
            objects = list(placed.values())
            bounds = Bounds.around([each.bounds for each in objects])
            stage = Stage(key, placed, self._merged(objects) if self._merge else objects, bounds)
            self._live.add(stage)
        self._recent = [stage, *(other for other in self._recent if other is not stage)][: self._kept]
        return stage

    def _place(self, obj: Object, key: tuple[Shaders, Hashable, Hashable], scene: Scene) -> Placed:
        if (placed := self._placed.get(key)) is None:
            if (shape := self._shapes.get(key[1])) is None:
                shape = self._shapes[key[1]] = Shape(self._ctx, obj.mesh, obj.crease, obj.recompute_normals)
            placed = self._placed[key] = Placed(shape, obj, Shaders.of(scene, obj))
        return placed

    def _merged(self, objects: list[Placed]) -> list[Placed]:
        if len(objects) < _MERGE_FROM:
            return objects
        groups: dict[Hashable, list[Placed]] = {}
        # Those that have just changed are kept apart, so that one that moves does not rebuild the rest every frame.
        settled = {placed for stage in self._recent[:1] for placed in stage.objects.values()}
        for placed in objects:
            groups.setdefault((placed.likeness or id(placed), placed in settled), []).append(placed)
        result = []
        for group in groups.values():
            if len(group) < _MERGE_FROM:
                result += group
            else:
                result += [self._join(group[at : at + _MERGE_AT_MOST]) for at in range(0, len(group), _MERGE_AT_MOST)]
        return result

    def _join(self, group: list[Placed]) -> Placed:
        if (joined := self._placed.get(tuple(group))) is None:
            shaders, material = group[0].shaders, group[0].materials[0]
            tints = None if shaders.shading == "flat" else [placed.materials[0].diffuse for placed in group]
            mesh = merged([placed.shape.mesh for placed in group], [placed.matrix for placed in group], tints)
            obj = Object(mesh, material=material.replace(diffuse=1 if tints else material.diffuse))
            joined = self._placed[tuple(group)] = Placed(Shape(self._ctx, mesh), obj, shaders)
        return joined


def _snapshot(material: Material) -> Material:
    """Return a copy whose textures all have their pixels."""
    return material.replace(**{name: with_pixels(texture) for name, texture in material.maps().items()})


def _diffuse_has_alpha(material: Material) -> bool:
    texture = material.diffuse_map
    return texture is not None and has_alpha(texture.pixels)


def _is_translucent(shape: Shape, material: Material) -> bool:
    return bool(material.opacity < 1 or material.opacity_map or _diffuse_has_alpha(material) or shape.has_vertex_alpha)


def _features(shape: Shape, material: Material) -> Macros:
    features = {f"HAS_{name.upper()}": True for name in material.maps()} | {
        "HAS_DIFFUSE_ALPHA": _diffuse_has_alpha(material),
        "HAS_VERTEX_COLORS": shape.mesh.colors is not None,
        "HAS_AMBIENT_COLOR": material.ambient is not None,
        "HAS_SPECULAR_COLOR": any(material.specular),
        "HAS_EMISSIVE_COLOR": any(material.emissive),
        "IS_UNLIT": material.unlit,
    }
    return tuple(sorted(features.items()))
