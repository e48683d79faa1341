"""Joining many small objects into one mesh, which draws far faster."""

import math
from collections.abc import Hashable
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawCall, DrawList, Instance
from renderer.scene.changes import material_key
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.combine import joined, transformed
from renderer.scene.placement import translation
from renderer.scene.prepared import PreparedMesh
from renderer.scene.scene import Object
from renderer.scene.shaders import Shaders

_MERGE_FROM = 16  # small objects of one kind
_MERGE_AT_MOST = 4096  # into one mesh
_SMALL = 4096  # triangles
# Radii of an object; so far from a mesh's origin, float32 holds it to a ten-thousandth of its size.
_REACH = 1024


class _Merged(NamedTuple):
    mergeable: set[Shaders]
    instances: list[Instance]  # which stay in `_joined` for as long as they are held here
    calls: list[DrawCall]


class Merger:
    def __init__(self, gpu: Gpu) -> None:
        self._programs = gpu.programs
        self._merged: WeakKeyDictionary[DrawList, _Merged] = WeakKeyDictionary()
        self._joined: WeakValueDictionary[tuple[Instance, ...], Instance] = WeakValueDictionary()
        self._likeness: WeakKeyDictionary[Instance, Hashable] = WeakKeyDictionary()
        self._last: set[Instance] = set()

    def calls(self, draw_list: DrawList) -> list[DrawCall]:
        if len(draw_list.instances) < _MERGE_FROM:
            self._last = set()
            return draw_list.calls
        # Any other shader might tell one object from another, or from the merged mesh.
        traits_of = self._programs.traits_of
        mergeable = {shaders for shaders in draw_list.shaders if traits_of(shaders).only_reflects}
        merged = self._merged.get(draw_list)
        if merged is None or merged.mergeable != mergeable:
            instances = self._merge(list(draw_list.instances.values()), mergeable)
            calls = [call for each in instances for call in draw_list.calls_of(each)]
            merged = self._merged[draw_list] = _Merged(mergeable, instances, calls)
        return merged.calls

    def _merge(self, instances: list[Instance], mergeable: set[Shaders]) -> list[Instance]:
        groups: dict[Hashable, list[Instance]] = {}
        for instance in instances:
            if instance not in self._likeness:
                self._likeness[instance] = _likeness(instance)
            likeness = self._likeness[instance] if instance.shaders in mergeable else None
            # Those that have just changed are kept apart, so that one that moves does not rebuild
            # the rest every frame.
            key = likeness or id(instance), instance in self._last
            groups.setdefault(key, []).append(instance)
        self._last = set(instances)
        result = []
        for group in groups.values():
            if len(group) < _MERGE_FROM:
                result += group
            else:
                result += [
                    self._join(group[at : at + _MERGE_AT_MOST])
                    for at in range(0, len(group), _MERGE_AT_MOST)
                ]
        return result

    def _join(self, group: list[Instance]) -> Instance:
        if (whole := self._joined.get(tuple(group))) is None:
            whole = self._joined[tuple(group)] = _as_one(group)
        return whole


def _likeness(instance: Instance) -> Hashable:
    """Return what objects must share to be merged, or None if this one cannot be."""
    submesh, *others = instance.mesh.submeshes
    material = instance.materials[0]
    if others or submesh.kind != "triangles" or submesh.size > _SMALL or instance.parameters:
        return None
    if instance.caps:
        return None
    if material.is_translucent or instance.mesh.has_vertex_alpha or max(material.diffuse) > 1:
        return None
    material = material.replace(extras={}, diffuse=1 if _is_tinted(instance) else material.diffuse)
    mesh = instance.mesh.mesh
    kind_of_mesh = mesh.uvs is None, mesh.uvs1 is None, mesh.tangents is None, mesh.keep_winding
    return instance.shaders, material_key(material), kind_of_mesh, _neighborhood(instance)


def _is_tinted(instance: Instance) -> bool:
    """Kd travels as a vertex colour, but flat shading would apply that after the lighting."""
    return instance.shaders.shading != "flat"


def _neighborhood(instance: Instance) -> tuple[float, ...]:
    """Return the nearest point of a grid that is fine enough for an object to be measured from."""
    spacing = 2.0 ** math.floor(math.log2(_REACH * instance.bounds.radius))
    return tuple(
        round(coordinate / spacing) * spacing for coordinate in instance.bounds.center.tolist()
    )


def _as_one(group: list[Instance]) -> Instance:
    first, origin = group[0], np.array(_neighborhood(group[0]))
    meshes = [
        transformed(each.mesh.mesh, translation(-origin) @ each.world_from_object) for each in group
    ]
    mesh, material = joined(meshes), first.materials[0]
    if _is_tinted(first):
        counts = [len(own.positions) for own in meshes]
        tints = np.repeat([each.materials[0].diffuse for each in group], counts, axis=0)
        if mesh.colors is not None:
            tints = tints * linear_from_srgb(mesh.colors[:, :3])
        mesh.colors = srgb_from_linear(tints)
        material = material.replace(diffuse=1)
    whole = Object(mesh, material=material, translate=origin)
    return Instance(PreparedMesh(mesh), whole, first.shaders)
