"""STL, PLY and glTF, parsed by trimesh, which is an optional extra."""

import logging
from importlib.util import find_spec
from typing import IO, Any

import numpy as np

from renderer.errors import RendererError, SettingError
from renderer.formats.interchange.embedded import Resolver, decode_pictures, unit_colors
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.pieces import indexed, join_pieces
from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats
from renderer.scene.material import Material, Texture
from renderer.scene.mesh import Mesh, Part

logging.getLogger("trimesh").addHandler(logging.NullHandler())  # or it prints tracebacks of what it got past


def read_with_trimesh(files: ModelFiles) -> Mesh:
    path, suffix = files.model, files.model.suffix.lower()
    if not find_spec("trimesh"):
        raise RendererError(f"{path}: reading {suffix} needs the 'formats' extra; run `pip install trimesh`")
    read = {".stl": _read_stl, ".ply": _read_ply}[suffix]
    with path.open("rb") as file, np.errstate(all="ignore"):
        try:
            return read(file, files)
        except SettingError as error:
            raise RendererError(f"{path}: {error}") from error
        except (RendererError, MemoryError):
            raise
        except Exception as error:  # trimesh checks little, and fails wherever a damaged file trips it
            raise RendererError(f"{path}: cannot read it as {suffix[1:].upper()}: {error!r}") from error


def _read_stl(file: IO[bytes], files: ModelFiles) -> Mesh:
    """STL's facet normals say no more than the winding does, so normals are made as for a bare OBJ."""
    from trimesh.exchange.stl import load_stl

    found = load_stl(file)
    solids = found["geometry"].values() if "geometry" in found else [found]
    pieces = [(Part(solid["metadata"].get("name", "")), Mesh(*indexed(solid["vertices"]))) for solid in solids]
    return join_pieces(pieces, files)


def _read_ply(file: IO[bytes], files: ModelFiles) -> Mesh:
    from trimesh.exchange.ply import load_ply

    resolver: Any = Resolver(files)
    try:
        found = load_ply(file, resolver=resolver, fix_texture=False)  # fixing would part vertices from their colours
    except ValueError as error:
        if "unexpected length" not in str(error):
            raise
        cause = "it is cut off, or its faces have mixed sizes, which can be read only from an ASCII PLY"
        raise RendererError(f"{files.model}: {cause}; export it triangulated") from None
    if "vertices" not in found:
        return join_pieces([], files)
    elements = found["metadata"]["_ply_raw"]
    for name, element in elements.items():
        if isinstance(data := element.get("data"), dict) and any(len(c) < element["length"] for c in data.values()):
            raise RendererError(f"{files.model}: the file is cut off inside its '{name}' elements")
    arrays: dict[str, Any] = {
        "positions": found["vertices"],
        "normals": found.get("vertex_normals"),
        "uvs": found["visual"].uv if "visual" in found else None,
        "colors": unit_colors(found.get("vertex_colors")),
    }
    if "faces" in found:
        arrays = _with_faces(arrays, found, elements["face"], files)
    elif "entities" in found:
        arrays["lines"] = np.concatenate([line.nodes for line in found["entities"]])

    image = getattr(getattr(found.get("visual"), "material", None), "image", None) if resolver.read else None
    materials = {}
    for pixels in decode_pictures([image], files).values():
        texture = Texture(pixels=pixels, path=resolver.read[0])
        materials["texture"] = Material(diffuse=(1, 1, 1), specular=(0, 0, 0), diffuse_map=texture)
    mesh = join_pieces([(Part(material=next(iter(materials), None)), Mesh(**arrays))], files)
    mesh.materials = materials
    return mesh


def _with_faces(arrays: dict[str, Any], found: dict[str, Any], element: Any, files: ModelFiles) -> dict[str, Any]:
    """Add a PLY's polygons. If they have colours or texture coordinates, each corner gets its own vertex."""
    polygons = np.asarray(found["faces"])
    count, size = polygons.shape
    corners = polygons.ravel().astype(np.int64)
    if size < 3 or corners.min() < 0 or corners.max() >= len(arrays["positions"]):
        raise RendererError(f"{files.model}: a face has fewer than 3 corners, or an index that is out of range")

    per_corner: dict[str, Floats] = {}
    if arrays["colors"] is None and (colors := unit_colors(found.get("face_colors"))) is not None:
        per_corner["colors"] = np.repeat(colors, len(corners) // len(colors), axis=0)
    if "texcoord" in element["properties"]:
        listed = element["data"]["texcoord"]
        uvs = listed["f1"] if listed.dtype.names else listed  # a binary list starts with its length
        if uvs.size == 2 * len(corners):
            per_corner["uvs"] = uvs.reshape(-1, 2)
    if per_corner:
        arrays = {name: array[corners] for name, array in arrays.items() if array is not None} | per_corner
        corners = np.arange(len(corners))
    triangles, faces = triangulate(np.ascontiguousarray(arrays["positions"]), corners, np.full(count, size))
    return arrays | {"triangles": triangles, "faces": faces}
