"""A library's description of a model as a Mesh."""

import functools
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from renderer.formats.files.text import decoded
from renderer.formats.libraries.description import (
    IndexedValues,
    MaterialDescription,
    MeshDescription,
    ModelDescription,
    TextureDescription,
)
from renderer.formats.models.faults import TOO_SHORT, finite, report_skipped
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.names import unused_name
from renderer.formats.models.placing import join_placed
from renderer.formats.models.polygons import check_corners
from renderer.formats.models.surfaces import (
    UnreadMap,
    UnreadMaterial,
    gloss_of,
    materials_of,
    screen_color,
)
from renderer.formats.models.vertices import vertices_of_corners
from renderer.geometry.indexing import ranges, weld
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import srgb_from_linear
from renderer.scene.material import highlight_of
from renderer.scene.mesh import ATTRIBUTES, Mesh, Part


def mesh_from(model: ModelDescription, files: ModelFiles) -> Mesh:
    if model.left_out:
        files.report("ignored", f"ignored its {listing(list(dict.fromkeys(model.left_out)))}")
    too_short: Counter[str] = Counter()
    pieces_of = functools.cache(lambda shape: _pieces(model.meshes[shape], too_short, files))
    names: dict[int, str] = {}
    surfaces: dict[str, UnreadMaterial] = {}

    def material(number: int) -> str:
        if number not in names:
            names[number] = unused_name(_text(model.materials[number].name) or "material", surfaces)
            surfaces[names[number]] = _surface(model.materials[number], model.is_linear, files)
        return names[number]

    placed = []
    for name, shape, numbers, rows in model.placements:
        matrix = np.vstack([rows[:3], (0, 0, 0, 1)])
        for slot, piece in pieces_of(shape).items():
            material_name = material(numbers[slot]) if slot < len(numbers) else None
            part = Part(
                name=_text(name), group=_text(model.meshes[shape].name), material=material_name
            )
            placed.append((part, piece, matrix))
    report_skipped(files, too_short, TOO_SHORT)
    mesh = join_placed(placed, files)
    mesh.materials, mesh.up = materials_of(surfaces, files), model.up
    if mesh.colors is not None and model.is_linear:
        mesh.colors = srgb_from_linear(mesh.colors).astype(np.float32)
    return mesh


def _pieces(shape: MeshDescription, too_short: Counter[str], files: ModelFiles) -> dict[int, Mesh]:
    """Return a mesh for the faces of each material."""
    if "positions" not in shape.attributes:
        return {}
    columns = {name: _unpacked(name, column) for name, column in shape.attributes.items()}
    columns = {name: own for name, own in columns.items() if _is_usable(name, own[0])}
    if shape.faces is None:
        starts = np.arange(0, len(columns["positions"][1]), 3)
        sizes = np.full(len(starts), 3)
    else:
        starts, sizes = np.frombuffer(shape.faces, np.uint32).reshape(-1, 2).T.astype(np.intp)
    check_corners(sizes, files)
    too_short["triangles"] += int((sizes < 3).sum())
    slots = np.frombuffer(shape.slots, np.uint32) if shape.slots else np.zeros(len(sizes), int)

    pieces = {}
    for slot in np.unique(slots[sizes >= 3]).tolist():
        chosen = (slots == slot) & (sizes >= 3)
        own = slice(None) if chosen.all() else ranges(starts[chosen], sizes[chosen])
        arrays, corners, _ = vertices_of_corners(
            {name: (rows, indices[own]) for name, (rows, indices) in columns.items()}
        )
        triangles, faces = triangulate(finite(arrays["positions"]), corners, sizes[chosen])
        pieces[slot] = Mesh(**arrays, triangles=triangles, faces=faces)
    return pieces


def _unpacked(name: str, column: IndexedValues) -> tuple[Floats, Indices]:
    """Libraries repeat a value for each corner that has it. Here, equal ones share an index."""
    rows = np.frombuffer(column.values, column.type).reshape(-1, column.width)
    rows = rows[:, : ATTRIBUTES[name].widths[0]]
    if name != "positions":
        rows = finite(rows.astype(np.float32))
    indices = weld(rows).take(np.frombuffer(column.indices, np.uint32), mode="clip")
    return (rows.clip(0, 1) if name == "colors" else rows), indices


def _is_usable(name: str, rows: Floats) -> bool:
    """Modelling programs keep a set of colours that nobody has painted, all black or all white."""
    if name == "colors":
        return bool(rows.any() and rows.min() < 1)
    return rows.shape[1] in ATTRIBUTES[name].widths


def _surface(given: MaterialDescription, is_linear: bool, files: ModelFiles) -> UnreadMaterial:
    values: dict[str, Any] = gloss_of(given.shininess)
    values |= {key: float(np.nan_to_num(own).clip(0, 1)) for key, own in given.values.items()}
    if "roughness" in given.values:
        values |= highlight_of(values["roughness"])
    for key, color in given.colors.items():
        if color is not None:
            values[key] = screen_color(srgb_from_linear(color) if is_linear else color)
    sources = {key: _source(picture, files) for key, picture in given.pictures.items()}
    maps = {
        key: UnreadMap(source, given.pictures[key].settings or {})
        for key, source in sources.items()
        if source
    }
    if "diffuse_map" in sources and not any(values.get("diffuse", ())):
        values.pop("diffuse", None)  # if the picture is missing, grey shows more than black
    return UnreadMaterial(values, maps)


def _source(picture: TextureDescription, files: ModelFiles) -> Path | bytes | None:
    if picture.content:
        return picture.content
    names = [decoded(name) for name in picture.names]
    for name in names:
        if path := files.find(name, files.folder):
            return path
    if names:
        files.report_missing("the texture", names[0], files.folder, str(files.model))
    return None


def _text(name: str) -> str:
    return name if name.isascii() else decoded(name.encode(errors="surrogateescape"))
