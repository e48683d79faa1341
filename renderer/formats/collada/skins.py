"""A Collada skin, in the pose that the scene's nodes give its joints.

A vertex goes to the sum, over its joints, of weight x joint x inverse bind x bind shape.
"""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import ColladaDocument, exactly, numbers, whole_number
from renderer.formats.models.faults import InvalidError
from renderer.geometry.vectors import Floats


def bind_shape(skin: Element) -> Floats:
    matrix = skin.find("bind_shape_matrix")
    if matrix is None or not (matrix.text or "").strip():
        return np.eye(4)
    return exactly(16, matrix).reshape(4, 4)


def scene_from_positions(
    document: ColladaDocument,
    instance: Element,
    skin: Element,
    scene_from_node: Mapping[Element, Floats],
) -> Floats:
    """Return a 3 x 4 matrix for each position of the skin's geometry."""
    names, joint_from_shape = _joints(document, skin)
    nodes = _nodes_by_name(document, instance, scene_from_node)
    influences = _required(skin, "vertex_weights")
    counts = numbers(influences.findtext("vcount"), np.int32)
    joints, weights = _influences(document, influences)
    if counts.min(initial=0) < 0 or counts.sum() != len(joints):
        raise InvalidError("its weights are not as many as it says")
    if joints.min(initial=0) < -1 or joints.max(initial=0) >= len(names):
        raise InvalidError("a vertex names a joint that it lacks")

    # The last matrix is for the index -1, which stands for the bind shape itself.
    scene_from_shape = np.tile(np.eye(4), (len(names) + 1, 1, 1))
    for joint in np.unique(joints[joints >= 0]).tolist():
        if names[joint] not in nodes:
            raise InvalidError(f"its joint {names[joint]!r} is not in the scene")
        scene_from_shape[joint] = scene_from_node[nodes[names[joint]]] @ joint_from_shape[joint]

    vertices = np.arange(len(counts)).repeat(counts)
    totals = np.bincount(vertices, weights, len(counts))
    blended = np.zeros((len(counts), 3, 4))
    for row, column in np.ndindex(3, 4):
        terms = weights * scene_from_shape[joints, row, column]
        blended[:, row, column] = np.bincount(vertices, terms, len(counts)) / totals
    blended[totals <= 0] = np.eye(4)[:3]
    return np.asarray(blended @ bind_shape(skin))


def _joints(document: ColladaDocument, skin: Element) -> tuple[list[str], Floats]:
    """Return their names, and their inverse bind matrices."""
    joints = _required(skin, "joints")
    named = _source(document, _required(joints, "input[@semantic='JOINT']"))
    names = (named.findtext("Name_array") or named.findtext("IDREF_array", "")).split()
    bound = _source(document, _required(joints, "input[@semantic='INV_BIND_MATRIX']"))
    return names, exactly(16 * len(names), _required(bound, "float_array")).reshape(-1, 4, 4)


def _influences(document: ColladaDocument, influences: Element) -> tuple[Floats, Floats]:
    """Return the joint and the weight of each, one vertex's after another."""
    joint, weight = (_required(influences, f"input[@semantic='{s}']") for s in ("JOINT", "WEIGHT"))
    width = max(whole_number(own, "offset", 0) for own in influences.iterfind("input")) + 1
    table = numbers(influences.findtext("v"), np.int32)
    table = table[: len(table) // width * width].reshape(-1, width)
    weights = numbers(_source(document, weight).findtext("float_array"))
    chosen = table[:, whole_number(weight, "offset", 0)]
    if chosen.min(initial=0) < 0 or chosen.max(initial=-1) >= len(weights):
        raise InvalidError("a vertex names a weight that it lacks")
    return table[:, whole_number(joint, "offset", 0)], weights[chosen]


def _nodes_by_name(
    document: ColladaDocument, instance: Element, placed: Mapping[Element, Floats]
) -> dict[str | None, Element]:
    """A joint is named by a sid under a <skeleton>. Exporters also use ids, and other nodes."""
    roots = (document.find("node", own.text, own) for own in instance.iterfind("skeleton"))
    below = [node for root in roots if root is not None for node in root.iter("node")]
    nodes: dict[str | None, Element] = {}
    for candidates in (below, placed):
        for attribute in ("sid", "id", "name"):
            for node in candidates:
                if node in placed:
                    nodes.setdefault(node.get(attribute), node)
    return nodes


def _source(document: ColladaDocument, given: Element) -> Element:
    if (source := document.follow(given, "source", "source")) is None:
        raise InvalidError(f"its source {given.get('source')!r} is not in the file")
    return source


def _required(owner: Element, path: str) -> Element:
    if (found := owner.find(path)) is None:
        raise InvalidError(f"its <{owner.tag}> has no {path}")
    return found
