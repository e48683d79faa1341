"""A Collada scene as one Mesh in metres, with a part for each primitive of each node."""

import functools
from collections.abc import Hashable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import ColladaDocument, exactly
from renderer.formats.collada.geometry import PRIMITIVES, Geometries
from renderer.formats.collada.materials import ColladaMaterials
from renderer.formats.collada.skins import bind_shape, scene_from_positions
from renderer.formats.models.faults import TOO_SHORT, InvalidError, report_skipped
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.placing import Node, placed_mesh, scaling
from renderer.formats.models.xml_files import reading_as
from renderer.geometry.indexing import weld
from renderer.geometry.transforms import compose
from renderer.geometry.vectors import Floats, unit
from renderer.scene.combine import skinned
from renderer.scene.mesh import Axis, Mesh, Part

_NOT_READ = {"channel": "animations", "morph": "morphs", "skew": "skews"}
_UP: dict[str, Axis] = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}


_NUMBERS = {"matrix": 16, "translate": 3, "rotate": 4, "scale": 3, "lookat": 9}


class _NodeKey(NamedTuple):
    element: Element  # a node, or an instance of a geometry or of a controller
    name: str = ""  # of the node that holds such an instance


def read_collada(files: ModelFiles) -> Mesh:
    with reading_as("Collada", files):
        document = ColladaDocument(files)
        root, scene = document.main.root, _scene(document)
        ignored = [
            what for tag, what in _NOT_READ.items() if next(root.iter(tag), None) is not None
        ]
        if ignored:
            document.report("ignored", f"ignored its {listing(ignored)}")
        nodes = _Nodes(document, scene)
        mesh = placed_mesh(_NodeKey(scene), scaling(document.home(scene).meters), nodes.read, files)
        report_skipped(files, nodes.geometries.too_short, TOO_SHORT)
        mesh.materials = nodes.materials.read()
        mesh.up = _UP.get(root.findtext("asset/up_axis", "").strip().upper(), "y")
        if "sketchup" in root.findtext("asset/contributor/authoring_tool", "").lower():
            _cull_twins(mesh)
        return mesh


def _scene(document: ColladaDocument) -> Element:
    root = document.main.root
    for instance in root.iterfind("scene/instance_visual_scene"):
        if (scene := document.follow(instance, "url", "visual_scene")) is not None:
            return scene
    if (scene := root.find(".//visual_scene")) is None:  # a library of geometries
        scene = Element("visual_scene")
        scene.extend(
            Element("instance_geometry", url=each.get("id", "")) for each in root.iter("geometry")
        )
    return scene


class _Nodes:
    def __init__(self, document: ColladaDocument, scene: Element) -> None:
        self._document, self._scene = document, scene
        self.geometries, self.materials = Geometries(document), ColladaMaterials(document)
        self._primitive = functools.cache(self.geometries.read)
        self._subnodes = functools.cache(lambda node: list(self._find_subnodes(node)))
        self._poses: dict[_NodeKey, Floats] = {}  # of the skins, as a matrix for each position
        if next(document.main.root.iter("instance_controller"), None) is not None:
            self._pose_skins()

    def read(self, key: _NodeKey) -> Node:
        element = key.element
        if element.tag in ("instance_geometry", "instance_controller"):
            return Node(self._shown(key), [])
        children: list[tuple[Hashable, Floats]] = [
            (own, self._node_from_geometry(own.element))
            for own in _instances(element)
            if own not in self._poses
        ]
        children += [(_NodeKey(node), matrix) for node, matrix in self._subnodes(element)]
        if element is self._scene:  # a skin goes where its joints are, whatever node holds it
            children += [(own, np.eye(4)) for own in self._poses]
        return Node([], children)

    def _find_subnodes(self, node: Element) -> Iterator[tuple[Element, Floats]]:
        for child in node:
            if child.tag == "node":
                yield child, _parent_from(child)
            elif child.tag == "instance_node" and (found := self._find(child, "node")) is not None:
                yield found, self._change_of_unit(child, found) @ _parent_from(found)

    def _pose_skins(self) -> None:
        scene_from_node, waiting = {self._scene: np.eye(4)}, [self._scene]
        while waiting:
            for child, matrix in self._subnodes(parent := waiting.pop()):
                if child not in scene_from_node:
                    scene_from_node[child] = scene_from_node[parent] @ matrix
                    waiting.append(child)
        for key in (own for node in scene_from_node for own in _instances(node)):
            if (skin := self._geometry(key.element)[1]) is not None:
                try:
                    pose = scene_from_positions(self._document, key.element, skin, scene_from_node)
                    self._poses[key] = pose
                except InvalidError as error:
                    self._document.report(
                        "faulty", f"a skin is shown as it was bound, since {error}"
                    )

    def _shown(self, key: _NodeKey) -> list[tuple[Part, Mesh]]:
        geometry, _ = self._geometry(key.element)
        if geometry is None:
            return []
        group = geometry.get("name") or geometry.get("id") or ""
        if (mesh := geometry.find("mesh")) is None:
            self._document.report(
                "ignored", f"left out the geometry {group!r}, which is not a mesh"
            )
            return []
        bindings = {own.get("symbol"): own for own in key.element.iter("instance_material")}
        shown = []
        for primitive in (child for child in mesh if child.tag in PRIMITIVES):
            symbol = primitive.get("material")
            material, uv_sets = self.materials.use(primitive, bindings.get(symbol))
            if found := self._primitive(mesh, primitive, uv_sets):
                piece, positions = found
                if key in self._poses:
                    if positions.max() >= len(self._poses[key]):
                        raise InvalidError(f"the skin of {group!r} has too few weights")
                    piece = skinned(piece, self._poses[key][positions])
                shown.append((Part(key.name, group, material), piece))
        return shown

    def _geometry(self, instance: Element) -> tuple[Element | None, Element | None]:
        """Return what an instance shows, and its skin. A skin may lie over a morph."""
        link, attribute, skin = instance, "url", None
        for _ in range(2 if instance.tag == "instance_controller" else 0):
            controller = self._document.follow(link, attribute, "controller")
            if controller is not None and (over := controller.find("*[@source]")) is not None:
                link, attribute = over, "source"
                skin = over if over.tag == "skin" else skin
        return self._find(link, "geometry", attribute), skin

    def _node_from_geometry(self, instance: Element) -> Floats:
        geometry, skin = self._geometry(instance)
        if skin is not None:
            return bind_shape(skin)
        return np.eye(4) if geometry is None else self._change_of_unit(instance, geometry)

    def _change_of_unit(self, link: Element, target: Element) -> Floats:
        return scaling(self._document.home(target).meters / self._document.home(link).meters)

    def _find(self, link: Element, tag: str, attribute: str = "url") -> Element | None:
        if (found := self._document.follow(link, attribute, tag)) is None:
            self._document.report(
                "faulty", f"left out the {tag} {link.get(attribute)!r}, which is not in the file"
            )
        return found


def _instances(node: Element) -> list[_NodeKey]:
    name = node.get("name") or node.get("id") or ""
    tags = "instance_geometry", "instance_controller"
    return [_NodeKey(child, name) for child in node if child.tag in tags]


def _cull_twins(mesh: Mesh) -> None:
    """Hide the backs of materials whose faces have twins, which would fight over each pixel.

    SketchUp writes each face twice, back to back, with a material for each side.
    """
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


def _parent_from(node: Element) -> Floats:
    matrix = np.eye(4)
    for step in node:
        if step.tag in _NUMBERS and (step.text or "").strip():
            matrix = matrix @ _transform(step.tag, exactly(_NUMBERS[step.tag], step))
    return matrix


def _transform(kind: str, values: Floats) -> Floats:
    matrix = np.eye(4)
    if kind == "matrix":
        matrix[:3] = values.reshape(4, 4)[:3]
    elif kind == "translate":
        matrix[:3, 3] = values
    elif kind == "scale":
        matrix[:3, :3] *= values
    elif kind == "rotate" and values[3] and values[:3].any():
        axis = values[:3] / np.linalg.norm(values[:3])
        half_angle = np.radians(values[3]) / 2
        quaternion = np.append(axis * np.sin(half_angle), np.cos(half_angle))
        matrix = compose(np.zeros((1, 3)), quaternion[None], np.ones((1, 3)))[0]
    elif kind == "lookat":
        eye, target, up = values.reshape(3, 3)
        back = eye - target
        right = np.cross(up, back)
        matrix[:3, :3] = unit(np.column_stack([right, np.cross(back, right), back]))
        matrix[:3, 3] = eye
    return matrix
