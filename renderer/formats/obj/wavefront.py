"""Taking over a `pywavefront.Wavefront`, with whatever the program has changed in it."""

from pathlib import Path
from typing import Any

import numpy as np

from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.placing import join_pieces
from renderer.formats.mtl.maps import MapStatement
from renderer.formats.mtl.materials import Definition, make_materials
from renderer.geometry.indexing import distinct_rows
from renderer.scene.mesh import Mesh, Part

# A vertex format such as "T2F_N3F_V3F" lists these, in the order in which they are interleaved.
_FIELDS = {"T2F": "uvs", "C3F": "colors", "N3F": "normals", "V3F": "positions"}
_MAPS = {
    "texture": "diffuse_map",
    "texture_specular_color": "specular_map",
    "texture_specular_highlight": "shininess_map",
    "texture_alpha": "opacity_map",
    "texture_bump": "bump",
}


def from_wavefront(wavefront: Any, files: ModelFiles) -> Mesh:
    """Return a Mesh with a part for each material, which is how pywavefront groups triangles."""
    owners: dict[str, list[str]] = {}
    for owner in wavefront.mesh_list:
        for material in owner.materials:
            owners.setdefault(material.name, []).append(owner.name or "")
    pieces = []
    for name, material in wavefront.materials.items():
        if len(material.vertices):
            names = owners.get(material.name, [])
            owner_name = names[0] if len(names) == 1 else ""
            part = Part(name=owner_name, material=None if material.is_default else name)
            pieces.append((part, _triangles(material)))
    if not pieces:
        positions = np.array([vertex[:3] for vertex in wavefront.vertices], np.float64)
        pieces.append((Part(), Mesh(positions)))

    mesh = join_pieces(pieces, files)
    definitions = {
        name: _definition(held, files)
        for name, held in wavefront.materials.items()
        if not held.is_default
    }
    used = {part.material for part in mesh.parts}
    mesh.materials = make_materials(definitions, used, files, coloured=mesh.colors is not None)
    return mesh


def _triangles(material: Any) -> Mesh:
    fields = material.vertex_format.split("_")
    ends = np.cumsum([int(field[1]) for field in fields])
    interleaved = np.array(material.vertices, np.float64).reshape(-1, ends[-1])
    vertices, corners = distinct_rows(interleaved)
    columns = np.split(vertices, ends[:-1], axis=1)
    arrays: dict[str, Any] = {
        _FIELDS[field]: column for field, column in zip(fields, columns, strict=True)
    }
    return Mesh(**arrays, triangles=corners.reshape(-1, 3))


def _definition(material: Any, files: ModelFiles) -> Definition:
    values: dict[str, Any] = {"shininess": material.shininess, "opacity": material.transparency}
    for key in ("diffuse", "specular", "emissive"):
        values[key] = tuple(max(channel, 0) for channel in getattr(material, key)[:3])
    # Pywavefront's 0 also stands for a file that gave none.
    values["illum"] = material.illumination_model or 2
    maps = {
        key: _map(texture, files)
        for name, key in _MAPS.items()
        if (texture := getattr(material, name))
    }
    return Definition(values, maps, {})


def _map(texture: Any, files: ModelFiles) -> MapStatement:
    options = texture.options
    settings = {
        "scale": options.s[:2],
        "offset": options.o[:2],
        "strength": options.bm,
        "clamp": options.clamp == "on",
    }
    return MapStatement(
        str(Path(texture.path).absolute()), files.folder, str(files.model), settings
    )
