"""What a model's file holds besides its triangles: the tree of nodes that places them, clips,
cameras, lights and material variants.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from renderer.geometry.transforms import compose, root_from_nodes
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.clips import Clip
from renderer.scene.lights import Light

ALL_CLIPS = "all"


class MaterialVariant(NamedTuple):
    name: str
    swaps: dict[str, str]  # a material's name, by the name of the one that it replaces


class Pose(NamedTuple):
    model_from_place: Floats  # places x 4 x 4
    weights: dict[int, Floats]  # of the morph targets, by node


class NodeTree(NamedTuple):
    """A place is a node's position in the tree.

    A node that is the child of several others has several.
    """

    nodes: Indices  # the node at each place
    parents: Indices  # the place above each place, or -1
    properties: dict[str, Floats]  # "translation", "rotation" and "scale", a row for each node
    matrices: dict[int, Floats]  # of the nodes that give one instead
    weights: dict[int, Floats]

    def pose(self, clip: Clip | None = None, time: float = 0) -> Pose:
        properties, weights = (
            {path: rows.copy() for path, rows in self.properties.items()},
            dict(self.weights),
        )
        for channel in clip.channels if clip else ():
            changed = weights if channel.path == "weights" else properties[channel.path]
            changed[channel.node] = channel.at(time)
        parent_from_node = compose(
            properties["translation"], properties["rotation"], properties["scale"]
        )
        if self.matrices:
            parent_from_node[list(self.matrices)] = list(self.matrices.values())
        return Pose(root_from_nodes(parent_from_node[self.nodes], self.parents), weights)


class Primitive(NamedTuple):
    """Vertices and elements in their own space, under the names that a Mesh has for them."""

    attributes: dict[str, Floats]
    kind: str  # "triangles", "lines" or "points"
    elements: Indices  # a row for each
    targets: list[dict[str, Floats]]  # what each morph target adds to the attributes
    # For each vertex, some of a skin's joints and their weights.
    influences: tuple[Indices, Floats] | None


class Skin(NamedTuple):
    joints: Indices  # places
    joint_from_mesh: Floats  # the inverse bind matrices


class Copies(NamedTuple):
    """A primitive, and where its copies are. In the mesh they lie one after another."""

    primitive: Primitive
    places: Indices
    place_from_copy: Floats | None = None  # for each copy, if a node holds several
    skin: Skin | None = None


class ModelCamera(NamedTuple):
    """It looks down its node's -Z."""

    names: tuple[str, ...]  # its own, and its node's
    place: int
    projection: str
    size: float  # the vertical field of view in degrees, or else half of the height that it shows
    near: float | None
    far: float | None


@dataclass(eq=False, repr=False)
class Rig:
    tree: NodeTree
    copies: list[Copies]  # empty if there are no clips to pose them by
    clips: list[Clip]
    cameras: list[ModelCamera]
    lights: list[tuple[int, Light]]  # each with its place, in whose space it is
    center: Floats  # of the model at rest
    variants: Sequence[MaterialVariant] = ()

    @cached_property
    def all_clips(self) -> Clip:
        """The clips, played together. Where several change one property, the last one wins."""
        channels = [channel for clip in self.clips for channel in clip.channels]
        return Clip(ALL_CLIPS, channels, max(clip.duration for clip in self.clips))

    def __repr__(self) -> str:
        return (
            f"<Rig: {len(self.clips)} clips, {len(self.cameras)} cameras, "
            f"{len(self.lights)} lights>"
        )
