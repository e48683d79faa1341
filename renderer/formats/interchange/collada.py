"""What trimesh would pass over in a Collada file: it is put in a form that trimesh reads, or else reported."""

import io
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

import numpy as np
import trimesh
from trimesh.exchange.dae import load_collada

from renderer.errors import RendererError
from renderer.formats.images.reader import allow_large_pictures
from renderer.formats.interchange.objects import from_placed
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.scene.mesh import Mesh

_NOT_READ = {"animation": "animations", "lines": "lines", "linestrips": "lines", "morph": "morphs", "spline": "splines"}
_NUMERIC = ("float_array", "float", "color", "matrix", "translate", "rotate", "scale")
_Y_UP_FROM = {
    "Z_UP": [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]],
    "X_UP": [[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]],
}


def read_collada(files: ModelFiles) -> Mesh:
    root = ElementTree.parse(files.model).getroot()
    if ignored := dict.fromkeys(what for tag, what in _NOT_READ.items() if root.find(f".//{{*}}{tag}") is not None):
        files.report(f"{files.model}: ignored its {listing(list(ignored))}")
    _unskin(root)
    _tidy(root)
    allow_large_pictures()
    found = _load(root, files)
    if _lost_geometry(root, found):  # pycollada drops a geometry whose material it cannot read
        _drop_broken_materials(root, files)
        found = _load(root, files)
        if lost := _lost_geometry(root, found):
            files.report_skipped(str(files.model), f"the geometry {listing(lost)}, which has no faces that can be read")

    upright = np.array(_Y_UP_FROM.get((root.findtext("{*}asset/{*}up_axis") or "").strip(), np.eye(4)))
    materials: dict[int, Any] = {}  # trimesh gives each primitive a copy, which shares the original's values
    placed = []
    for node in found["graph"]:
        given = found["geometry"][node["geometry"]]
        if visual := given["visual"]:
            visual.material = materials.setdefault(id(visual.material._data), visual.material)
        placed.append((node["geometry"], upright @ node["matrix"], trimesh.Trimesh(**given, process=False)))
    return from_placed(placed, files)


def _load(root: ElementTree.Element, files: ModelFiles) -> Any:
    resolver: Any = SimpleNamespace(get=lambda name: _picture_bytes(name, files))
    return load_collada(io.BytesIO(ElementTree.tostring(root)), resolver=resolver)  # type: ignore[no-untyped-call]


def _lost_geometry(root: ElementTree.Element, found: Any) -> list[str]:
    wanted = dict.fromkeys(each.get("url", "").lstrip("#") for each in root.iterfind(".//{*}instance_geometry"))
    return [repr(name) for name in wanted if name not in found["geometry"]]


def _drop_broken_materials(root: ElementTree.Element, files: ModelFiles) -> None:
    import collada

    materials = collada.Collada(io.BytesIO(ElementTree.tostring(root)), ignore=[collada.DaeError]).materials
    broken = _remove(root, "instance_material", lambda found: found.get("target", "").lstrip("#") not in materials)
    if names := dict.fromkeys(repr(found.get("target", "").lstrip("#")) for found in broken):
        files.report(f"{files.model}: cannot read the materials {listing(list(names))}")


def _tidy(root: ElementTree.Element) -> None:
    """Mend decimal commas. Cameras and lights are not used, and a faulty one would take its node with it."""
    for found in root.iter():
        if found.text and found.tag.rpartition("}")[2] in _NUMERIC:
            found.text = found.text.replace(",", ".")
    for tag in ("instance_camera", "instance_light"):
        _remove(root, tag, lambda found: True)


def _remove(root: ElementTree.Element, tag: str, test: Callable[[Any], bool]) -> list[ElementTree.Element]:
    removed = []
    for parent in root.findall(f".//{{*}}{tag}/.."):
        for found in filter(test, parent.findall(f"{{*}}{tag}")):
            parent.remove(found)
            removed.append(found)
    return removed


def _picture_bytes(name: str, files: ModelFiles) -> bytes:
    """trimesh hides whatever goes wrong with a picture, so it is noted here first."""
    from PIL import Image

    path = files.find_uri(name.removeprefix("file://"))
    try:
        Image.open(path).close()
    except Exception as error:  # a decoder may raise anything on a damaged file
        files.report(f"{path}: cannot read the picture")
        raise RendererError(str(path)) from error
    return path.read_bytes()


def _unskin(root: ElementTree.Element) -> None:
    """Put the mesh of each skin, as it was bound, in place of its controller."""
    namespace = root.tag.removesuffix("COLLADA")
    controllers = {f"#{found.get('id')}": found for found in root.iterfind(".//{*}controller")}
    for parent in root.findall(".//{*}instance_controller/.."):
        for instance in parent.findall("{*}instance_controller"):
            url, matrix = instance.get("url", ""), None
            for _ in range(2):  # a skin may lie over a morph
                if url in controllers and (over := controllers[url].find("*[@source]")) is not None:
                    url, matrix = over.get("source", ""), matrix or over.findtext("{*}bind_shape_matrix")
            parent.remove(instance)
            node = ElementTree.SubElement(parent, f"{namespace}node")
            if matrix:
                ElementTree.SubElement(node, f"{namespace}matrix").text = matrix
            ElementTree.SubElement(node, f"{namespace}instance_geometry", url=url).extend(instance)
