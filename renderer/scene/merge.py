"""Joining placed meshes into one, which draws far faster than many small ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.kinds import Vec3
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, normal_matrix


def merged(meshes: Sequence[Mesh], matrices: Sequence[Array], tints: Sequence[Vec3] | None = None) -> Mesh:
    """Return the triangles of meshes that have normals, in world space. A linear tint multiplies vertex colours."""
    columns: dict[str, list[Any]] = {name: [] for name in ("positions", "normals", "triangles", "faces")}
    vertices = faces = 0
    for mesh, matrix in zip(meshes, matrices, strict=True):
        own_faces = np.arange(len(mesh.triangles)) if mesh.faces is None else mesh.faces
        columns["positions"].append(mesh.positions @ matrix[:3, :3].T + matrix[:3, 3])
        columns["normals"].append(np.asarray(mesh.normals) @ normal_matrix(matrix).T)
        columns["triangles"].append(
            (mesh.triangles[:, ::-1] if np.linalg.det(matrix) < 0 else mesh.triangles) + vertices
        )
        columns["faces"].append(own_faces + faces)
        vertices, faces = vertices + len(mesh.positions), faces + int(own_faces.max()) + 1
    arrays: dict[str, Any] = {name: np.concatenate(column) for name, column in columns.items()}
    if meshes[0].uvs is not None:
        arrays["uvs"] = np.concatenate([mesh.uvs for mesh in meshes if mesh.uvs is not None])
    if tints or any(mesh.colors is not None for mesh in meshes):
        tinted = [
            np.broadcast_to(
                tint if mesh.colors is None else tint * linear_from_srgb(mesh.colors[:, :3]), mesh.positions.shape
            )
            for mesh, tint in zip(meshes, np.array(tints or [(1, 1, 1)] * len(meshes)), strict=True)
        ]
        arrays["colors"] = srgb_from_linear(np.concatenate(tinted))
    return Mesh(**arrays)
