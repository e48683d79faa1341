"""Baking a transform into a mesh, and joining meshes into one."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.transforms import direction_matrices
from renderer.geometry.vectors import unit
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS, Mesh
from renderer.scene.placement import Array, normal_matrix, transform_points


def transformed(mesh: Mesh, matrix: Array) -> Mesh:
    """Return a mesh that looks as this one does under a 4 x 4 transform."""
    moved = copy.copy(mesh)
    moved.positions = transform_points(matrix, mesh.positions)
    if mesh.normals is not None:
        moved.normals = (mesh.normals @ normal_matrix(matrix).T).astype(np.float32)
    mirrored = np.linalg.det(matrix) < 0
    if mesh.tangents is not None:
        along = unit(matrix[:3, :3] @ mesh.tangents[:, :3].T).T
        signs = mesh.tangents[:, 3:]  # of the bitangents
        moved.tangents = np.hstack([along, -signs if mirrored else signs])
    if mirrored:  # a mirror image is wound the other way
        moved.triangles = mesh.triangles[:, ::-1]
    return moved


def skinned(mesh: Mesh, matrices: Array) -> Mesh:
    """Return a mesh whose vertices have each been moved by a 3 x 4 transform of their own."""
    moved, linear = copy.copy(mesh), matrices[:, :, :3]
    moved.positions = np.einsum("vij,vj->vi", linear, mesh.positions) + matrices[:, :, 3]
    _, normal_matrices, mirrored = direction_matrices(linear)
    if mesh.normals is not None:
        moved.normals = np.einsum("vij,vj->vi", normal_matrices, mesh.normals).astype(np.float32)
    if mirrored.mean() > 0.5:
        moved.triangles = mesh.triangles[:, ::-1]
    return moved


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """Return several meshes' vertices and elements as one mesh, with no parts or materials."""
    first_vertices = starts([len(mesh.positions) for mesh in meshes])
    arrays: dict[str, Any] = {name: _stacked(meshes, name, first_vertices) for name in ATTRIBUTES}
    for kind in ELEMENTS:
        arrays[kind] = _renumbered([getattr(mesh, kind) for mesh in meshes], first_vertices)
    if any(mesh.faces is not None for mesh in meshes):
        faces = [
            np.arange(len(mesh.triangles)) if mesh.faces is None else mesh.faces for mesh in meshes
        ]
        face_counts = [int(own.max()) + 1 if len(own) else 0 for own in faces]
        arrays["faces"] = _renumbered(faces, starts(face_counts))
    return Mesh(**arrays, keep_winding=all(mesh.keep_winding for mesh in meshes))


def starts(lengths: list[int]) -> list[int]:
    """Return where each run starts when they are laid end to end, and where the last one ends."""
    return [0, *np.cumsum(lengths).tolist()]


def _renumbered(indices: list[NDArray[Any]], firsts: list[int]) -> NDArray[Any]:
    return np.concatenate([own + first for own, first in zip(indices, firsts, strict=False)])


def _stacked(meshes: Sequence[Mesh], name: str, firsts: list[int]) -> NDArray[Any] | None:
    given = [array for mesh in meshes if (array := getattr(mesh, name)) is not None]
    if not given:
        return None
    shape = firsts[-1], max(array.shape[1] for array in given)
    dtype = np.result_type(*{array.dtype for array in given})
    stacked = np.full(shape, ATTRIBUTES[name].default, dtype)
    for mesh, first in zip(meshes, firsts, strict=False):
        if (array := getattr(mesh, name)) is not None:
            stacked[first : first + len(array), : array.shape[1]] = array
    return stacked
