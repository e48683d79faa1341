"""The tree of nodes, and the skins and instances that they hold."""

import numpy as np

from renderer.formats.gltf.accessors import MAX_ROWS, Accessors
from renderer.formats.gltf.document import GltfDocument, Json, extension
from renderer.formats.models.faults import InvalidError, finite
from renderer.geometry.transforms import compose
from renderer.geometry.vectors import Floats
from renderer.scene.rig import NodeTree, Skin

MAX_PLACES = 1 << 21  # nodes that share children can make a tree of any size

VISIBILITY = "KHR_node_visibility"
AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def read_tree(document: GltfDocument) -> tuple[NodeTree, int]:
    """Return the tree, and how many of its first places are in the scene.

    The others may still be a skin's joints.
    """
    if not document.json.get("nodes"):  # a library of meshes
        meshes = range(len(document.json.get("meshes", ())))
        document.json |= {"nodes": [{"mesh": number} for number in meshes], "scenes": []}
    given = document.json["nodes"]
    below = {number: node["children"] for number, node in enumerate(given) if node.get("children")}
    children = {child for own in below.values() for child in own}
    orphans = [number for number in range(len(given)) if number not in children]
    roots = _scene_roots(document) or orphans

    nodes: list[int] = []
    parents: list[int] = []
    _walk(document, below, roots, nodes, parents)
    below_roots = {node for node, parent in zip(nodes, parents, strict=True) if parent >= 0}
    if below_roots.intersection(roots):  # some exporters list every node as a root
        nodes, parents = [], []
        _walk(document, below, [root for root in roots if root not in below_roots], nodes, parents)
    shown, placed = len(nodes), set(nodes)
    _walk(document, below, [node for node in orphans if node not in placed], nodes, parents)

    properties = {path: _property(given, path) for path in AT_REST}
    weights = _weights(given, document.json.get("meshes", ()))
    tree = NodeTree(
        nodes=np.array(nodes, np.intp),
        parents=np.array(parents, np.intp),
        properties=properties,
        matrices=_matrices(given),
        weights=weights,
    )
    return tree, shown


def shown_nodes(document: GltfDocument, tree: NodeTree, count: int) -> list[Json]:
    """Return the node at each of the first places.

    One that is hidden, or is below one that is, has lost its mesh and its light.
    """
    nodes = [document.json["nodes"][node] for node in tree.nodes[:count].tolist()]
    hidden: set[int] = set()
    for place, parent in enumerate(tree.parents[:count].tolist()):  # a parent comes first
        node = nodes[place]
        if parent in hidden or (extension(node, VISIBILITY) or {}).get("visible") is False:
            hidden.add(place)
            nodes[place] = {key: node[key] for key in node.keys() - {"mesh", "extensions"}}
    if hidden and not any("mesh" in node for node in nodes):
        raise document.error(f"{VISIBILITY} hides every mesh, so there is nothing to show")
    return nodes


def _property(given: list[Json], path: str) -> Floats:
    """Return every node's translation, rotation or scale."""
    rows = np.tile(np.array(AT_REST[path], float), (len(given), 1))
    own = {number: node[path] for number, node in enumerate(given) if path in node}
    rows[list(own)] = np.array(list(own.values()), float).reshape(len(own), rows.shape[1])
    return rows


def _matrices(given: list[Json]) -> dict[int, Floats]:
    """Return the matrix of each node that has one."""
    numbers = [number for number, node in enumerate(given) if "matrix" in node]
    by_columns = np.array([given[number]["matrix"] for number in numbers], float)
    matrices = by_columns.reshape(len(numbers), 4, 4).mT
    # Some exporters write an identity matrix beside the properties that they mean.
    differs = (matrices != np.eye(4)).any(axis=(1, 2))
    return {numbers[row]: matrices[row] for row in np.flatnonzero(differs).tolist()}


def _scene_roots(document: GltfDocument) -> list[int]:
    if not document.json.get("scenes"):
        return []
    scene = document.item("scenes", document.json.get("scene", 0))
    return list(dict.fromkeys(scene.get("nodes", ())))


def _walk(
    document: GltfDocument,
    below: dict[int, list[int]],
    roots: list[int],
    nodes: list[int],
    parents: list[int],
) -> None:
    """Add a place for each node at or below some roots, depth first."""
    count = len(document.json["nodes"])
    waiting = [(root, -1, 0) for root in reversed(roots)]
    while waiting:
        node, parent, depth = waiting.pop()
        if type(node) is not int or not 0 <= node < count:
            raise document.no_such("nodes", node)
        if depth > count:
            raise document.error("its nodes form a loop")
        if len(nodes) + len(waiting) >= MAX_PLACES:
            raise document.error(f"its tree is over the limit of {MAX_PLACES:,} nodes")
        if node in below:
            waiting += [(child, len(nodes), depth + 1) for child in reversed(below[node])]
        nodes.append(node)
        parents.append(parent)


def _weights(given: list[Json], meshes: list[Json]) -> dict[int, Floats]:
    """Return the weights of morph targets by node: its own, or else its mesh's."""
    of_meshes = {number: mesh.get("weights") for number, mesh in enumerate(meshes)}
    found = enumerate(node.get("weights") or of_meshes.get(node.get("mesh", -1)) for node in given)
    return {
        number: finite(np.array(weights, float).ravel()) for number, weights in found if weights
    }


def read_skin(given: Json, accessors: Accessors, places: dict[int, int]) -> Skin:
    """`places` gives the place of each node."""
    if not given["joints"] or any(node not in places for node in given["joints"]):
        raise InvalidError("its joints are not nodes")
    joints = np.array([places[node] for node in given["joints"]])
    if "inverseBindMatrices" not in given:
        return Skin(joints, np.tile(np.eye(4), (len(joints), 1, 1)))
    matrices = finite(accessors.floats(given["inverseBindMatrices"])[: len(joints)])
    return Skin(joints, matrices.reshape(len(joints), 4, 4).mT.astype(float))


def read_instances(node: Json, accessors: Accessors) -> Floats | None:
    """Return node-from-instance for each of the copies that a node holds, if it holds several."""
    sources = (extension(node, "EXT_mesh_gpu_instancing") or {}).get("attributes")
    if not sources:
        return None
    count = len(accessors.stored(next(iter(sources.values()))))
    if count > MAX_ROWS >> 4:
        raise InvalidError(f"{count:,} instances is over the limit of {MAX_ROWS >> 4:,}")
    properties = []
    for path, at_rest in AT_REST.items():
        key = path.upper()
        rows = accessors.floats(sources[key]) if key in sources else np.array(at_rest)
        properties.append(np.broadcast_to(rows, (count, len(at_rest))).astype(float))
    return compose(*properties)
