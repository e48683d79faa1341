"""A glTF scene as one Mesh: each primitive where its nodes put it, at rest.

Its `rig` can pose it again.
"""

import contextlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from renderer.formats.gltf.accessors import Accessors
from renderer.formats.gltf.animations import read_clips
from renderer.formats.gltf.cameras_and_lights import PUNCTUAL, read_cameras, read_lights
from renderer.formats.gltf.document import MESHOPT, GltfDocument, Json
from renderer.formats.gltf.materials import MATERIAL_EXTENSIONS, VARIANTS, GltfMaterials, Variants
from renderer.formats.gltf.nodes import (
    VISIBILITY,
    read_instances,
    read_skin,
    read_tree,
    shown_nodes,
)
from renderer.formats.gltf.primitives import Primitives
from renderer.formats.gltf.specular_glossiness import SPECULAR_GLOSSINESS
from renderer.formats.gltf.textures import PICTURE_EXTENSIONS, GltfTextures
from renderer.formats.models.faults import (
    NOT_FINITE,
    TOO_SHORT,
    InvalidError,
    is_within_limit,
    nothing_left,
    report_skipped,
)
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.vertices import MAX_COORDINATE
from renderer.geometry.vectors import Floats
from renderer.scene.mesh import ARRAYS, ELEMENTS, Mesh, Nodes, Part
from renderer.scene.posing import posed_arrays
from renderer.scene.rig import Copies, NodeTree, Primitive, Rig, Skin, TreePose

MAX_VERTICES = 1 << 28  # and as many elements: a small file can place one mesh any number of times
MAX_PARTS = 1 << 22

EXTENSIONS = {
    *("KHR_texture_transform", *PICTURE_EXTENSIONS),
    *("KHR_mesh_quantization", "KHR_draco_mesh_compression", *MESHOPT),
    *MATERIAL_EXTENSIONS,
    *("EXT_mesh_gpu_instancing", VISIBILITY, PUNCTUAL, SPECULAR_GLOSSINESS, VARIANTS),
}


@dataclass
class _NodeGroup:
    """The nodes that show one primitive in the same shape."""

    primitive: Primitive
    material: str
    mesh_name: str
    instances: Floats | None
    skin: Skin | None
    places: list[int]

    @property
    def copies_at_a_place(self) -> int:
        return 1 if self.instances is None else len(self.instances)

    def copies(self) -> Copies:
        places = np.repeat(self.places, self.copies_at_a_place)
        return Copies(self.primitive, places, self.instances, self.skin)


def read_gltf(files: ModelFiles, content: bytes | None = None) -> Mesh:
    """`content` is read in place of the model's file."""
    with contextlib.ExitStack() as open_files:
        document = GltfDocument(files, open_files, content)
        with document.reading("the file"):
            return _read(document, GltfTextures(document, open_files))


def _read(document: GltfDocument, textures: GltfTextures) -> Mesh:
    _check_header(document)
    accessors, materials = Accessors(document), GltfMaterials(document, textures)
    with document.reading("a node"):
        tree, shown = read_tree(document)
        nodes = shown_nodes(document, tree, shown)
    pose = tree.pose()
    variants = Variants(document, materials)
    groups = _Placer(document, accessors, variants, tree, pose).groups(nodes)

    copies = [group.copies() for group in groups]
    arrays = posed_arrays(tree, copies, pose, ARRAYS)
    if not is_within_limit(arrays["positions"]):
        raise document.error(f"its nodes put a position over the limit of {MAX_COORDINATE:g}")
    parts = _parts(groups, nodes)
    mesh = Mesh(**arrays, parts=parts, materials=materials.read(), keep_winding=True, up="y")
    primitives = (group.primitive for group in groups)
    if any(own.kind == "triangles" and "normals" not in own.attributes for own in primitives):
        # Normals that the file lacks are flat.
        mesh.smoothing = np.zeros(len(mesh.triangles), np.uint32)

    mesh.nodes = _nesting(groups, nodes, tree)

    clips, cameras, lights = [], read_cameras(document, nodes), []
    with document.optional("its animations"):
        clips = read_clips(document, accessors)
    with document.optional("its lights"):
        lights = read_lights(document, nodes)
    if clips or cameras or lights or variants.found:
        sample = mesh.positions[:: len(mesh.positions) // 4096 + 1].astype(float)
        mesh.rig = Rig(
            tree=tree,
            copies=copies if clips else [],
            clips=clips,
            cameras=cameras,
            lights=lights,
            center=(sample.min(0) + sample.max(0)) / 2,
            variants=variants.found,
        )
    return mesh


def _check_header(document: GltfDocument) -> None:
    given = document.json
    likely_version = "1" if isinstance(given.get("meshes"), dict) else "2"
    version = str(given.get("asset", {}).get("version", likely_version))
    if not version.startswith("2"):
        raise document.error(f"this is glTF {version[:20]}; only glTF 2 can be read")
    required = [name for name in given.get("extensionsRequired", ()) if name not in EXTENSIONS]
    if packed := [name for name in required if "compression" in name]:
        raise document.error(
            f"its geometry is packed by {listing(packed)}; export it plain, or with Draco"
        )
    undeclared = (
        name
        for owner in (given, *given.get("materials", ()))
        for name in owner.get("extensions") or ()
    )
    used = dict.fromkeys([*given.get("extensionsUsed", ()), *required, *undeclared])
    if ignored := [name for name in used if name not in EXTENSIONS]:
        document.report("ignored", f"ignored the glTF extensions {listing(ignored, 40)}")


class _Placer:
    """Finds which primitives the nodes show. Each is read once."""

    def __init__(
        self,
        document: GltfDocument,
        accessors: Accessors,
        variants: Variants,
        tree: NodeTree,
        pose: TreePose,
    ) -> None:
        self._document, self._accessors, self._variants = document, accessors, variants
        self._primitives = Primitives(document, accessors)
        self._tree = tree
        self._is_finite = np.asarray(np.isfinite(pose.model_from_place).all(axis=(1, 2))).tolist()
        self._groups: dict[tuple[int, int | None], _NodeGroup] = {}
        self._meshes: dict[int, list[tuple[Primitive, str]]] = {}
        self._skins: dict[int, Skin] = {}
        self._vertices = self._elements = self._parts = 0

    def groups(self, nodes: list[Json]) -> list[_NodeGroup]:
        # The nodes that do nothing but show a mesh go together.
        alike: dict[tuple[int, int | None], list[int]] = {}
        for place, node in enumerate(nodes):
            if "mesh" in node:
                has_more = "skin" in node or "extensions" in node
                is_plain = self._is_finite[place] and not has_more
                alike.setdefault((node["mesh"], None if is_plain else place), []).append(place)
        for places in alike.values():
            self._place(nodes[places[0]], places)
        report_skipped(self._document.files, self._primitives.not_finite, NOT_FINITE)
        report_skipped(self._document.files, self._primitives.too_short, TOO_SHORT)
        if not self._groups:
            raise nothing_left(self._document.files)
        for group in self._groups.values():
            group.places.sort()
        return sorted(self._groups.values(), key=lambda group: group.places[0])

    def _place(self, node: Json, places: list[int]) -> None:
        """Show at some places what a node does."""
        name = str(self._document.item("meshes", node["mesh"]).get("name", ""))
        instances, lost = self._instances(node, places[0])
        for primitive, material in self._mesh(node["mesh"]):
            if lost:
                self._primitives.not_finite[primitive.kind] += lost * len(primitive.elements)
            if instances is not None and not len(instances):
                continue
            self._count(primitive, len(places), 1 if instances is None else len(instances))
            is_skinned = "skin" in node and instances is None
            skin = self._skin(node["skin"], primitive) if is_skinned else None
            if skin or primitive.targets or instances is not None:  # its shape is the node's own
                for place in places:
                    own = _NodeGroup(primitive, material, name, instances, skin, [place])
                    self._groups[id(primitive), place] = own
            else:
                shared = _NodeGroup(primitive, material, name, None, None, [])
                self._groups.setdefault((id(primitive), None), shared).places += places

    def _instances(self, node: Json, place: int) -> tuple[Floats | None, int]:
        """Return a node's instances, and how many copies are lost to transforms not finite."""
        instances = read_instances(node, self._accessors)
        if not self._is_finite[place]:
            return np.empty((0, 4, 4)), 1 if instances is None else len(instances)
        if instances is None:
            return None, 0
        usable = np.isfinite(instances).all(axis=(1, 2))
        return instances[usable], int((~usable).sum())

    def _mesh(self, index: int) -> list[tuple[Primitive, str]]:
        if index not in self._meshes:
            self._meshes[index] = []
            with self._document.reading(f"meshes[{index}]"):
                for given in self._document.item("meshes", index).get("primitives", ()):
                    material, uv_sets, reads_alpha = self._variants.use(given)
                    if primitive := self._primitives.read(given, uv_sets, reads_alpha):
                        self._meshes[index].append((primitive, material))
        return self._meshes[index]

    def _skin(self, index: int, primitive: Primitive) -> Skin | None:
        if primitive.influences:
            with self._document.optional(f"skins[{index}]"):
                if index not in self._skins:
                    given = self._document.item("skins", index)
                    self._skins[index] = read_skin(given, self._accessors, self._places)
                joints, skin = primitive.influences[0], self._skins[index]
                if joints.min() < 0 or joints.max() >= len(skin.joints):
                    raise InvalidError("a vertex names a joint that it lacks")
                return skin
        return None

    @cached_property
    def _places(self) -> dict[int, int]:
        """The first place of each node."""
        return {node: place for place, node in reversed(list(enumerate(self._tree.nodes.tolist())))}

    def _count(self, primitive: Primitive, places: int, copies_at_a_place: int) -> None:
        self._vertices += places * copies_at_a_place * len(primitive.attributes["positions"])
        self._elements += places * copies_at_a_place * len(primitive.elements)
        self._parts += places
        if max(self._vertices, self._elements) > MAX_VERTICES or self._parts > MAX_PARTS:
            limits = f"{MAX_VERTICES:,} vertices, as many elements, or {MAX_PARTS:,} primitives"
            raise self._document.error(f"what its nodes place is over the limit of {limits}")


def _parts(groups: list[_NodeGroup], nodes: list[Json]) -> list[Part]:
    """Each primitive of each node is a part, with the node's name, and the mesh's as its group."""
    names = [str(node.get("name", "")) for node in nodes]
    parts: list[Part] = []
    ends = dict.fromkeys(ELEMENTS, 0)
    for group in groups:
        kind = group.primitive.kind
        size = group.copies_at_a_place * len(group.primitive.elements)
        spans = {other: range(end, end) for other, end in ends.items()}
        for place in group.places:
            spans[kind] = range(ends[kind], ends[kind] + size)
            parts.append(Part(names[place], group.mesh_name, group.material, *spans.values()))
            ends[kind] += size
    return parts


def _nesting(groups: list[_NodeGroup], nodes: list[Json], tree: NodeTree) -> Nodes:
    parts: dict[int, list[int]] = {}
    places = (place for group in groups for place in group.places)  # in the order of the parts
    for number, place in enumerate(places):
        parts.setdefault(place, []).append(number)
    names = [str(node.get("name", "")) for node in nodes]
    return Nodes(names, tree.parents[: len(nodes)].tolist(), parts)
