"""A 3MF file's build as one Mesh in millimetres, with a part for each object that it shows."""

import math
import zipfile
import zlib
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.names import unused_name
from renderer.formats.models.placing import Node, placed_mesh, scaling
from renderer.formats.models.polygons import checked_indices
from renderer.formats.models.xml_files import reading_as
from renderer.formats.three_mf.markup import MarkupElement, listed, parse_markup
from renderer.formats.three_mf.package import Package, plain_name
from renderer.formats.three_mf.palette import Palette, TextureUse
from renderer.formats.three_mf.slicers import Slicer, is_cura_tool
from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh, Part

_MILLIMETERS = {
    "micron": 1e-3,
    "millimeter": 1,
    "centimeter": 10,
    "meter": 1000,
    "inch": 25.4,
    "foot": 304.8,
}
# Words in the namespaces of those that are read, or whose loss is reported where it happens.
_KNOWN_EXTENSIONS = ("/core/", "production", "material", "beamlattice", "boolean", "displacement")
_ENCRYPTED = b"%3McF"


class _ObjectKey(NamedTuple):
    model: str  # its name in the archive
    object: str | None  # an id there, or None for its build
    # A group and a place in it. SolidWorks puts them on the object that holds this one.
    color: tuple[float, float] = (math.nan, 0)
    name: str | None = None  # likewise, for slicers


class _Model(NamedTuple):
    root: MarkupElement
    objects: dict[str | None, MarkupElement]  # by id
    palette: Palette
    millimeters: float  # in its unit


def read_3mf(files: ModelFiles) -> Mesh:
    try:
        with reading_as("3MF", files), zipfile.ZipFile(files.model) as archive:
            return _Build(Package(archive, files)).mesh()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise files.error(f"the archive is damaged, cut off or locked: {error}") from None


class _Build:
    def __init__(self, package: Package) -> None:
        self._package, self._slicer = package, Slicer(package)
        self._main = package.main_model()
        self._models: dict[str, _Model] = {}
        self._materials: dict[str, Material] = {}
        self._material_names: dict[tuple[str, TextureUse], str] = {}

    def mesh(self) -> Mesh:
        to_millimeters = scaling(self._model(self._main).millimeters)
        mesh = placed_mesh(
            _ObjectKey(self._main, None), to_millimeters, self._node, self._package.files
        )
        mesh.materials, mesh.up = self._materials, "z"
        return mesh

    def _model(self, name: str) -> _Model:
        if name not in self._models:
            if (data := self._package.read(name)).startswith(_ENCRYPTED):
                raise InvalidError(f"its model {name!r} is encrypted")
            root = parse_markup(data)
            self._slicer.check_colors(data)
            for prefix in root.attributes.get("requiredextensions", "").split():
                namespace = root.attributes.get(f"xmlns:{prefix}", prefix)
                if not any(word in namespace for word in _KNOWN_EXTENSIONS):
                    self._package.report(
                        "ignored", f"ignored the extension {namespace}, which it requires"
                    )
            if (unit := root.attributes.get("unit", "millimeter")) not in _MILLIMETERS:
                self._package.report(
                    "faulty", f"took its unknown unit {unit[:40]!r} for millimetres"
                )
            objects = {own.attributes.get("id"): own for own in root.all("resources", "object")}
            palette = Palette(root, self._package.files)
            self._models[name] = _Model(root, objects, palette, _MILLIMETERS.get(unit, 1))
        return self._models[name]

    def _node(self, key: _ObjectKey) -> Node:
        model = self._model(key.model)
        if key.object is None:
            if not (items := list(model.root.all("build", "item"))):
                raise InvalidError("its build has no items; a sliced file holds only G-code")
            return Node([], self._children(items, key))
        if key.object not in model.objects:
            raise InvalidError(f"there is no object {key.object!r}")
        number, found = key.object, model.objects[key.object]
        if is_cura_tool(found):
            return Node([], [])
        if group := listed(found, "pid"):
            key = key._replace(color=(group[0], [*listed(found, "pindex"), 0][0]))
        in_main = number if key.model == self._main else ""  # a slicer's notes are of these
        name = found.attributes.get("name") or self._slicer.name(in_main) or key.name
        unprinted = self._slicer.unprinted_components(in_main)
        components = [
            own
            for own in found.all("components", "component")
            if own.attributes.get("objectid") not in unprinted
        ]
        shown = list(self._pieces(found, key, name or number))
        children = self._children([*components, *self._operands(found)], key._replace(name=name))
        if not (shown or children or unprinted):
            holds = next((own.tag.split()[-1] for own in found.children if " " in own.tag), None)
            cause = f"is a {holds}" if holds else "has no triangles"
            self._package.report(
                "ignored", f"left out the object {name or number!r}, which {cause}"
            )
        return Node(shown, children)

    def _operands(self, found: MarkupElement) -> Iterator[MarkupElement]:
        """Yield what stands for a boolean shape: its base, and whatever is added to that."""
        for shape in found.all("booleanshape"):
            yield shape
            if (operation := shape.attributes.get("operation", "union")) == "union":
                yield from shape.all("boolean")
            else:
                self._package.report(
                    "ignored", f"an object is shown without its boolean {operation[:40]}"
                )

    def _children(
        self, links: Iterable[MarkupElement], holder: _ObjectKey
    ) -> list[tuple[Hashable, Floats]]:
        children: list[tuple[Hashable, Floats]] = []
        for link in links:
            paths = (path for key, path in link.attributes.items() if key.split(":")[-1] == "path")
            model = plain_name(next(paths, "")) or holder.model
            key = _ObjectKey(model, link.attributes["objectid"], name=holder.name)
            units = self._model(model).millimeters / self._model(holder.model).millimeters
            if model == holder.model:
                key = key._replace(color=holder.color)
            children.append((key, _transform(link) @ scaling(units)))
        return children

    def _pieces(
        self, found: MarkupElement, key: _ObjectKey, name: str
    ) -> Iterator[tuple[Part, Mesh]]:
        files, palette = self._package.files, self._model(key.model).palette
        for mesh in (*found.all("mesh"), *found.all("displacementmesh")):
            if mesh.tag == "displacementmesh":
                self._package.report("ignored", "ignored its displacement maps")
            positions, triangles = mesh.table("vertices"), mesh.table("triangles")
            if key.object and key.model == self._main:
                triangles = self._slicer.printed_triangles(key.object, triangles)
            if len(beams := mesh.table("beamlattice", "beams")):
                self._package.report("ignored", "its lattices of beams are drawn as lines")
                lines = checked_indices(beams, len(positions), files)
                yield Part(name), Mesh(positions, lines=lines)
            if not len(triangles):
                continue
            corners = checked_indices(triangles[:, :3], len(positions), files)
            places = palette.of_corners(triangles, key.color)
            if len(palette.colors) == 1:
                yield Part(name), Mesh(positions, corners)
            else:
                for paint, piece in _painted(positions, corners, places, palette):
                    yield Part(name, material=paint and self._material(key.model, paint)), piece

    def _material(self, model: str, paint: TextureUse) -> str:
        from renderer.formats.three_mf.textures import textured_material

        if (model, paint) not in self._material_names:
            name = unused_name(f"texture {paint.texture}", self._materials)
            self._material_names[model, paint] = name
            self._materials[name] = textured_material(self._package, self._model(model).root, paint)
        return self._material_names[model, paint]


def _painted(
    positions: Floats, corners: Indices, places: Indices, palette: Palette
) -> Iterator[tuple[TextureUse | None, Mesh]]:
    """Yield a mesh for each texture, given the place in the palette of each corner."""
    numbers = palette.paint_numbers[places[:, 0]]
    distinct = np.flatnonzero(np.bincount(numbers)).tolist()
    for number in distinct:
        own_positions, own_corners, own_places = positions, corners.ravel(), places.ravel()
        if len(distinct) > 1:
            used, own_corners = np.unique(corners[numbers == number].ravel(), return_inverse=True)
            own_positions, own_places = positions[used], places[numbers == number].ravel()
        own_corners, keys, copied = split_vertices(own_corners, own_places, len(own_positions))
        paint = palette.paints[number]
        mesh = Mesh(
            with_copies(own_positions, copied),
            own_corners.reshape(-1, 3),
            colors=palette.colors[keys],
            uvs=palette.uvs[keys] if paint else None,
        )
        yield paint, mesh


def _transform(link: MarkupElement) -> Floats:
    """It is written for row vectors, and without its last column."""
    matrix = np.eye(4)
    if numbers := listed(link, "transform"):
        if len(numbers) != 12:
            raise InvalidError(f"a transform has {len(numbers)} numbers, and needs 12")
        matrix[:3] = np.reshape(numbers, (4, 3)).T
    return matrix
