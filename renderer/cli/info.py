"""`renderer info`: what a mesh holds, and what is wrong with it."""

import argparse
import json
import warnings
from typing import Any

from renderer.errors import RendererWarning, printable

_LISTED = "attributes", "objects", "groups", "materials", "textures", "clips", "cameras", "variants"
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
    from renderer.headless.mesh_facts import describe

    with warnings.catch_warnings():
        if not args.json:  # they are in the report, a few lines further down the same screen
            warnings.simplefilter("ignore", RendererWarning)
        facts = describe(load(args.mesh, assets=args.assets))
    print(json.dumps(facts, indent=2, default=str) if args.json else _as_text(facts))
    return int(args.strict and bool(facts["problems"]))


def _as_text(facts: dict[str, Any]) -> str:
    from renderer.formats.models.model_files import listing

    low, high = facts["bounds"]
    rows = {
        key: f"{facts[key]:,}"
        for key in ("vertices", "faces", "triangles", "lines", "points", "lights")
        if facts[key]
    }
    corners = (", ".join(f"{x:.12g}" for x in corner) for corner in (low, high))
    rows["bounds"] = " to ".join(f"({corner})" for corner in corners)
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
        if key in _LISTED and names:
            rows[key] = listing([name or '""' for name in names], _MOST_LISTED)
    rows["problems"], *more_problems = facts["problems"] or ["none"]
    lines = [facts["path"], *(f"  {label:12}{text}" for label, text in rows.items())]
    lines += [f"{'':14}{problem}" for problem in more_problems]
    return "\n".join(map(printable, lines))
