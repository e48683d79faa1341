"""`renderer info`: what a mesh holds, and what is wrong with it."""

import argparse
import json
import os
import warnings
from typing import TYPE_CHECKING, Any

from renderer.errors import RendererWarning, printable

if TYPE_CHECKING:
    from renderer.scene.mesh import Mesh

_FAULTS = {
    "degenerate_faces": "degenerate face{s} (no area)",
    "open_edges": "open edge{s} (the surface has holes or borders)",
    "inconsistent_edges": (
        "edge{s} with inconsistent winding (the faces on the two sides point opposite ways)"
    ),
    "non_manifold_edges": "non-manifold edge{s} (shared by more than two faces)",
}
_MOST_LISTED = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "mesh", metavar="MESH", help="a model, such as an OBJ, glTF, PLY or STL file"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")
    parser.add_argument("--strict", action="store_true", help="exit with 1 if there is any problem")
    parser.add_argument(
        "--assets",
        action="append",
        default=[],
        metavar="FOLDER",
        help="another folder that the model may read",
    )


def run(args: argparse.Namespace) -> int:
    from renderer.formats.load import load

    with warnings.catch_warnings():
        if not args.json:  # they are in the report, a few lines further down the same screen
            warnings.simplefilter("ignore", RendererWarning)
        facts = describe(load(args.mesh, assets=args.assets))
    print(json.dumps(facts, indent=2, default=str) if args.json else _as_text(facts))
    return int(args.strict and bool(facts["problems"]))


def describe(mesh: "Mesh") -> dict[str, Any]:
    """Return the facts about a mesh, as JSON can hold them."""
    import numpy as np

    from renderer.geometry.faces import area_vectors
    from renderer.geometry.normals import are_scrambled
    from renderer.geometry.topology import edge_faults
    from renderer.geometry.vectors import dot
    from renderer.scene.mesh import ATTRIBUTES

    vectors = area_vectors(mesh.positions, mesh.triangles)
    areas = np.sqrt(dot(vectors, vectors))
    face_areas = areas if mesh.faces is None else np.bincount(mesh.faces, areas)
    edges = edge_faults(mesh.positions, mesh.triangles)
    counts = [int((face_areas == 0).sum()), edges.open, edges.inconsistent, edges.non_manifold]
    faults = dict(zip(_FAULTS, counts, strict=True))
    scrambled = mesh.normals is not None and are_scrambled(
        mesh.positions, mesh.normals, mesh.triangles
    )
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
        "clips": {
            clip.name or str(number): clip.duration
            for number, clip in enumerate(mesh.rig.clips if mesh.rig else ())
        },
        "cameras": [
            next(filter(None, own.names), str(number))
            for number, own in enumerate(mesh.rig.cameras if mesh.rig else ())
        ],
        "lights": len(mesh.rig.lights) if mesh.rig else 0,
        "files": [str(path) for path in mesh.sources if os.path.exists(path)],  # noqa: PTH110
        "missing_files": [str(path) for path in mesh.sources if not os.path.exists(path)],  # noqa: PTH110
        **faults,
        "problems": [
            *mesh.problems,
            *(["the normals do not fit the surface, so new ones are made"] if scrambled else []),
            *(
                f"{n:,} {_FAULTS[key].format(s='s' if n > 1 else '')}"
                for key, n in faults.items()
                if n
            ),
        ],
    }


def _material_facts(values: dict[str, Any]) -> dict[str, Any]:
    return {
        key: str(value.path or "embedded") if key.endswith("_map") else value
        for key, value in values.items()
    }


def _as_text(facts: dict[str, Any]) -> str:
    from renderer.formats.models.model_files import listing

    low, high = facts["bounds"]
    rows = {
        key: f"{facts[key]:,}"
        for key in ("vertices", "faces", "triangles", "lines", "points", "lights")
        if facts[key]
    }
    rows["bounds"] = " to ".join(
        f"({', '.join(f'{x:.12g}' for x in corner)})" for corner in (low, high)
    )
    rows["size"] = " x ".join(f"{b - a:.6g}" for a, b in zip(low, high, strict=True))
    if facts["up"]:
        rows["up"] = facts["up"]
    rows["area"] = f"{facts['area']:.6g}"
    textures = [
        value
        for material in facts["materials"].values()
        for key, value in material.items()
        if "_map" in key
    ]
    for key, names in {**facts, "textures": dict.fromkeys(textures)}.items():
        if (
            key in ("attributes", "objects", "groups", "materials", "textures", "clips", "cameras")
            and names
        ):
            rows[key] = listing([name or '""' for name in names], _MOST_LISTED)
    rows["problems"], *more_problems = facts["problems"] or ["none"]
    lines = [facts["path"], *(f"  {label:12}{text}" for label, text in rows.items())]
    lines += [f"{'':14}{problem}" for problem in more_problems]
    return "\n".join(map(printable, lines))
