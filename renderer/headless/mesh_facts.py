"""What a mesh holds, and what is wrong with it."""

import os
from typing import Any

import numpy as np

from renderer.geometry.faces import area_vectors
from renderer.geometry.normals import are_scrambled
from renderer.geometry.topology import edge_faults
from renderer.geometry.vectors import dot
from renderer.scene.mesh import ATTRIBUTES, Mesh
from renderer.scene.rig import Rig

_FAULTS = {
    "degenerate_faces": "degenerate face{s} (no area)",
    "open_edges": "open edge{s} (the surface has holes or borders)",
    "inconsistent_edges": (
        "edge{s} with inconsistent winding (the faces on the two sides point opposite ways)"
    ),
    "non_manifold_edges": "non-manifold edge{s} (shared by more than two faces)",
}


def describe(mesh: Mesh) -> dict[str, Any]:
    """Return the facts about a mesh, as JSON can hold them."""
    vectors = area_vectors(mesh.positions, mesh.triangles)
    areas = np.sqrt(dot(vectors, vectors))
    face_areas = areas if mesh.faces is None else np.bincount(mesh.faces, areas)
    edges = edge_faults(mesh.positions, mesh.triangles)
    faults = {
        "degenerate_faces": int((face_areas == 0).sum()),
        "open_edges": edges.open,
        "inconsistent_edges": edges.inconsistent,
        "non_manifold_edges": edges.non_manifold,
    }
    return {
        "path": str(mesh.path),
        "vertices": len(mesh.positions),
        "faces": len(face_areas),
        "triangles": len(mesh.triangles),
        "lines": len(mesh.lines),
        "points": len(mesh.points),
        "area": float(areas.sum()),
        # By way of text, so that a float32 shows as the 0.1 that the file has and not as
        # 0.10000000149.
        "bounds": [
            [float(str(x)) for x in corner] for corner in mesh.bounds().astype(mesh.positions.dtype)
        ],
        "up": mesh.up,
        "attributes": [
            name
            for name in mesh.arrays()
            if name in (*ATTRIBUTES, "smoothing") and name != "positions"
        ],
        "objects": list(dict.fromkeys(part.name for part in mesh.parts if part.name)),
        "groups": list(dict.fromkeys(part.group for part in mesh.parts if part.group)),
        "materials": {
            name: _material_facts(vars(material)) for name, material in mesh.materials.items()
        },
        **_rig_facts(mesh.rig),
        "files": [str(path) for path in mesh.sources if os.path.exists(path)],  # noqa: PTH110
        "missing_files": [str(path) for path in mesh.sources if not os.path.exists(path)],  # noqa: PTH110
        **faults,
        "problems": _problems(mesh, faults),
    }


def _rig_facts(rig: Rig | None) -> dict[str, Any]:
    if rig is None:
        return {"clips": {}, "cameras": [], "variants": [], "lights": 0}
    return {
        "clips": {clip.name or str(number): clip.duration for number, clip in enumerate(rig.clips)},
        "cameras": [
            next(filter(None, camera.names), str(number))
            for number, camera in enumerate(rig.cameras)
        ],
        "variants": [variant.name for variant in rig.variants],
        "lights": len(rig.lights),
    }


def _problems(mesh: Mesh, faults: dict[str, int]) -> list[str]:
    problems: list[str] = list(mesh.problems)
    if mesh.normals is not None and are_scrambled(mesh.positions, mesh.normals, mesh.triangles):
        problems.append("the normals do not fit the surface, so new ones are made")
    for key, count in faults.items():
        if count:
            words = _FAULTS[key].format(s="s" if count > 1 else "")
            problems.append(f"{count:,} {words}")
    return problems


def _material_facts(values: dict[str, Any]) -> dict[str, Any]:
    return {
        key: str(value.path or "embedded") if key.endswith("_map") else value
        for key, value in values.items()
    }
