"""A mesh of the caps that a section leaves, with the parts and materials of the one that is cut."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from renderer.geometry.caps import Shells, caps_of, shells_of
from renderer.scene.mesh import Mesh, Part
from renderer.scene.parts import parts_of
from renderer.scene.placement import Array
from renderer.scene.prepared import PreparedMesh

_shells: WeakKeyDictionary[PreparedMesh, Shells] = WeakKeyDictionary()  # for as a plane is dragged


def cap_mesh(prepared: PreparedMesh, plane: Array) -> PreparedMesh | None:
    """The plane is in the mesh's own coordinates. Return None if it cuts no closed piece.

    A model does not say what is inside it, so a cap has the colour of one point of its piece.
    """
    mesh, length = prepared.mesh, np.linalg.norm(plane[:3])
    if not (len(mesh.triangles) and length):
        return None
    if prepared not in _shells:
        _shells[prepared] = shells_of(mesh.positions, mesh.triangles)
    caps = caps_of(mesh.positions, _shells[prepared], plane / length)
    if not caps:
        return None
    caps.sort(key=lambda cap: cap.sample)  # and so by part
    samples = np.array([cap.sample for cap in caps])
    vertices = [len(cap.positions) for cap in caps]
    triangles = [len(cap.triangles) for cap in caps]
    firsts = np.cumsum([0, *vertices[:-1]])
    closed = Mesh(
        positions=np.concatenate([cap.positions for cap in caps]),
        triangles=np.concatenate(
            [cap.triangles + at for cap, at in zip(caps, firsts, strict=True)]
        ),
        normals=np.tile(plane[:3] / length, (sum(vertices), 1)),
        faces=np.arange(len(caps)).repeat(triangles),
        parts=_parts(mesh, samples.repeat(triangles)),
        keep_winding=True,
    )
    for name in mesh.attributes().keys() & {"uvs", "uvs1", "colors"}:
        at_centers = getattr(mesh, name)[mesh.triangles[samples]].mean(axis=1)
        setattr(closed, name, at_centers.repeat(vertices, axis=0))
    capping = PreparedMesh(closed)
    capping.is_a_cap = True
    return capping


def _parts(mesh: Mesh, samples: Array) -> list[Part]:
    """Return a part for each of the mesh's, so that they have the same numbers."""
    whole = Part(material=next(iter(mesh.spans_by_material("triangles"))))
    parts = parts_of(mesh) or [whole._replace(triangles=range(len(mesh.triangles)))]
    ends = np.searchsorted(samples, np.cumsum([len(part.triangles) for part in parts])).tolist()
    return [
        Part(part.name, part.group, part.material, triangles=range(*span))
        for part, span in zip(parts, pairwise([0, *ends]), strict=True)
    ]
