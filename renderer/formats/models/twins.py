"""Faces that are written twice, back to back, with a material for each side, as by SketchUp."""

import numpy as np

from renderer.geometry.indexing import weld
from renderer.scene.mesh import Mesh


def cull_twins(mesh: Mesh) -> None:
    """Hide the backs of the materials whose faces have twins, which would fight over each pixel."""
    if not len(mesh.triangles):
        return
    corners = weld(mesh.positions)[mesh.triangles].astype(np.int64)
    # Rolling the corners keeps the product of these steps' signs, and reversing them changes it.
    winding = np.sign(corners - np.roll(corners, 1, axis=1)).prod(axis=1)
    places = weld(np.sort(corners, axis=1).astype(float))
    fronts, backs = (np.bincount(places, winding == way)[places] for way in (1, -1))
    has_twin = (fronts > 0) & (backs > 0)
    for name, spans in mesh.spans_by_material("triangles").items():
        own = np.concatenate([has_twin[span.start : span.stop] for span in spans])
        if name is not None and own.mean() > 0.9:  # a few may be cut along another diagonal
            mesh.materials[name].cull = "back"
