"""A 3MF file's build as one Mesh, with a part for each object that it shows."""

import zipfile
import zlib
from collections.abc import Hashable, Iterable
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from renderer.errors import RendererError
from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.placing import Node, placed_mesh
from renderer.formats.models.polygons import checked_indices
from renderer.formats.models.xml_files import parse_xml, reading_as
from renderer.formats.three_mf.colors import Palette
from renderer.formats.three_mf.tables import parse_model
from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.vectors import Floats
from renderer.scene.mesh import Mesh, Part

MAX_UNPACKED_BYTES = 2 << 30


class _Key(NamedTuple):
    model: str  # its name in the archive
    object: str | None  # an id there, or None for its build
    # Of the object that holds it, which is where SolidWorks puts it.
    color: tuple[str, str] = ("nan", "0")


class _Model(NamedTuple):
    root: Element
    objects: dict[str | None, Element]  # by id
    tables: list[Floats]
    palette: Palette


def read_3mf(files: ModelFiles) -> Mesh:
    try:
        with reading_as("3MF", files), zipfile.ZipFile(files.model) as archive:
            return _Archive(archive, files).mesh()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RendererError(
            f"{files.model}: the archive is damaged, cut off or locked: {error}"
        ) from None


class _Archive:
    def __init__(self, archive: zipfile.ZipFile, files: ModelFiles) -> None:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise RendererError(
                f"{files.model}: unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB"
            )
        self._archive, self._files = archive, files
        self._members = {_plain(member.filename): member for member in archive.infolist()}
        self._models: dict[str, _Model] = {}

    def mesh(self) -> Mesh:
        return placed_mesh(_Key(self._main_model(), None), np.eye(4), self._node, self._files)

    def _main_model(self) -> str:
        if "_rels/.rels" in self._members:
            for link in parse_xml(self._archive.read(self._members["_rels/.rels"])):
                if link.get("Type", "").endswith("/3dmodel"):
                    return _plain(link.attrib["Target"])
        return "3d/3dmodel.model"

    def _model(self, name: str) -> _Model:
        if name not in self._models:
            root, tables = parse_model(self._archive.read(self._members[name]))
            objects = {found.get("id"): found for found in root.iterfind("resources/object")}
            self._models[name] = _Model(root, objects, tables, Palette(root, self._files))
        return self._models[name]

    def _node(self, key: _Key) -> Node:
        name, number, color = key
        model = self._model(name)
        if number is None:
            return Node([], _children(model.root.iterfind("build/item"), key))
        if number not in model.objects:
            raise InvalidError(f"there is no object {number!r}")
        found = model.objects[number]
        if found.find("mesh/beamlattice") is not None:
            self._files.report(f"{self._files.model}: ignored its lattices of beams")
        color = (found.attrib["pid"], found.get("pindex", "0")) if "pid" in found.attrib else color
        mesh = self._mesh(found, model, color)
        shown = [(Part(found.get("name") or number), mesh)] if mesh else []
        return Node(
            shown, _children(found.iterfind("components/component"), _Key(name, number, color))
        )

    def _mesh(self, owner: Element, model: _Model, color: tuple[str, str]) -> Mesh | None:
        vertices, triangles = (owner.findtext(f"mesh/{tag}") for tag in ("vertices", "triangles"))
        if not (vertices and triangles and len(table := model.tables[int(triangles)])):
            return None
        positions = model.tables[int(vertices)]
        corners = checked_indices(table[:, :3], len(positions), self._files)
        places = model.palette.of_corners(table, color)
        if len(model.palette.colors) == 1:
            return Mesh(positions, corners)
        corners, places, copied = split_vertices(corners.ravel(), places.ravel(), len(positions))
        return Mesh(
            with_copies(positions, copied),
            corners.reshape(-1, 3),
            colors=model.palette.colors[places],
        )


def _children(references: Iterable[Element], holder: _Key) -> list[tuple[Hashable, Floats]]:
    children: list[tuple[Hashable, Floats]] = []
    for reference in references:
        path = next(
            (value for key, value in reference.items() if key.endswith("}path")), holder.model
        )
        matrix = np.eye(4)
        if transform := reference.get("transform"):  # for row vectors, and without its last column
            matrix[:3] = np.array(transform.split(), float).reshape(4, 3).T
        key = _Key(_plain(path), reference.attrib["objectid"])
        children.append(
            (key._replace(color=holder.color) if key.model == holder.model else key, matrix)
        )
    return children


def _plain(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
