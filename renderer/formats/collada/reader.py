"""A Collada scene as one Mesh, with a part for each primitive of each node, turned so that
Y is up.
"""

import functools
from collections.abc import Hashable
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import Document, numbers
from renderer.formats.collada.geometry import PRIMITIVES, Geometries
from renderer.formats.collada.materials import Materials
from renderer.formats.models.faults import TOO_SHORT, report_skipped
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.placing import Node, placed_mesh
from renderer.formats.models.xml_files import reading_as
from renderer.geometry.transforms import compose
from renderer.geometry.vectors import Floats, unit
from renderer.scene.mesh import Mesh, Part

_NOT_READ = {"animation": "animations", "morph": "morphs", "spline": "splines", "skew": "skews"}
_Y_UP_FROM = {
    "Z_UP": [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]],
    "X_UP": [[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]],
}


def read_collada(files: ModelFiles) -> Mesh:
    with reading_as("Collada", files):
        document = Document(files)
        root, nodes = document.root, _Nodes(document)
        if ignored := [
            what for tag, what in _NOT_READ.items() if root.find(f".//{tag}") is not None
        ]:
            document.report(f"ignored its {listing(ignored)}")
        upright = np.array(
            _Y_UP_FROM.get((root.findtext("asset/up_axis") or "").strip(), np.eye(4)), float
        )
        mesh = placed_mesh((_scene(document), ""), upright, nodes.read, files)
        report_skipped(files, nodes.geometries.too_short, TOO_SHORT)
        mesh.materials = nodes.materials.read()
        return mesh


def _scene(document: Document) -> Element:
    for instance in document.root.iterfind("scene/instance_visual_scene"):
        if (scene := document.find("visual_scene", instance.get("url"))) is not None:
            return scene
    if (scene := document.root.find(".//visual_scene")) is None:  # a library of geometries
        scene = Element("visual_scene")
        scene.extend(
            Element("instance_geometry", url=each.get("id", ""))
            for each in document.root.iter("geometry")
        )
    return scene


class _Nodes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.geometries, self.materials = Geometries(document), Materials(document)
        self._primitive = functools.cache(self.geometries.read)

    def read(self, key: tuple[Element, str]) -> Node:
        """Take a node, or an instance of a geometry with the name of the node that holds it."""
        element, name = key
        if element.tag in ("instance_geometry", "instance_controller"):
            return Node(self._shown(element, name), [])
        name = element.get("name") or element.get("id") or ""
        children: list[tuple[Hashable, Floats]] = []
        for child in element:
            if child.tag in ("instance_geometry", "instance_controller"):
                children.append(((child, name), self._geometry(child)[1]))
            elif child.tag == "node":
                children.append(((child, ""), _parent_from(child)))
            elif (
                child.tag == "instance_node"
                and (node := self._find("node", child.get("url"))) is not None
            ):
                children.append(((node, ""), _parent_from(node)))
        return Node([], children)

    def _shown(self, instance: Element, name: str) -> list[tuple[Part, Mesh]]:
        geometry, _ = self._geometry(instance)
        if geometry is None or (mesh := geometry.find("mesh")) is None:
            return []
        bindings = {
            binding.get("symbol"): binding for binding in instance.iter("instance_material")
        }
        shown = []
        for primitive in (child for child in mesh if child.tag in PRIMITIVES):
            material, uv_set = self.materials.use(bindings.get(primitive.get("material")))
            if found := self._primitive(mesh, primitive, uv_set):
                shown.append(
                    (Part(name, geometry.get("name") or geometry.get("id") or "", material), found)
                )
        return shown

    def _geometry(self, instance: Element) -> tuple[Element | None, Floats]:
        """Return what an instance shows, and its transform. A skin is shown as it was bound."""
        url, matrix = instance.get("url"), np.eye(4)
        # A skin may lie over a morph.
        for _ in range(2 if instance.tag == "instance_controller" else 0):
            controller = self._document.find("controller", url)
            if controller is not None and (over := controller.find("*[@source]")) is not None:
                url = over.get("source")
                if bound := over.findtext("bind_shape_matrix"):
                    matrix = numbers(bound).reshape(4, 4)
        return self._find("geometry", url), matrix

    def _find(self, tag: str, url: str | None) -> Element | None:
        if (found := self._document.find(tag, url)) is None:
            self._document.report(f"left out the {tag} {url!r}, which is not in the file")
        return found


def _parent_from(node: Element) -> Floats:
    matrix = np.eye(4)
    for step in node:
        if (
            step.tag in ("matrix", "translate", "rotate", "scale", "lookat")
            and (step.text or "").strip()
        ):
            matrix = matrix @ _transform(step.tag, numbers(step.text))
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
        axis, half_angle = values[:3] / np.linalg.norm(values[:3]), np.radians(values[3]) / 2
        quaternion = np.append(axis * np.sin(half_angle), np.cos(half_angle))
        matrix = compose(np.zeros((1, 3)), quaternion[None], np.ones((1, 3)))[0]
    elif kind == "lookat":
        eye, target, up = values.reshape(3, 3)
        right = np.cross(up, back := eye - target)
        matrix[:3, :3], matrix[:3, 3] = (
            unit(np.column_stack([right, np.cross(back, right), back])),
            eye,
        )
    return matrix
