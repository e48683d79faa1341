"""What a model's file holds besides its triangles.

That is the tree of nodes that places them, animation clips, cameras, lights and material variants.
Values between keyframes are as appendix C of the glTF 2.0 specification gives them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from renderer.geometry.transforms import compose, root_from_nodes, slerp
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.lights import Light

ALL_CLIPS = "all"


class AnimationChannel(NamedTuple):
    """How one property of one node changes."""

    node: int
    path: str  # "translation", "rotation", "scale" or "weights"
    interpolation: str  # "STEP", "LINEAR" or "CUBICSPLINE"
    times: Floats  # of the keyframes, in seconds
    # Keyframes x 1 x numbers; a spline's are x 3: the slope coming in, the value, the slope going
    # out.
    values: Floats

    def at(self, time: float) -> Floats:
        """Before the first keyframe and after the last, the value stays as it is there."""
        values = self.values[:, self.values.shape[1] // 2]
        after = int(np.searchsorted(self.times, time, side="right"))
        before = max(after - 1, 0)
        if after in (0, len(values)) or self.interpolation == "STEP":
            return np.asarray(values[before])
        span = self.times[after] - self.times[before]
        t = float((time - self.times[before]) / span)
        a, b = values[before], values[after]
        if self.interpolation == "CUBICSPLINE":
            leaving, arriving = span * self.values[before, 2], span * self.values[after, 0]
            return _hermite(a, leaving, b, arriving, t)
        return slerp(a, b, t) if self.path == "rotation" else np.asarray((1 - t) * a + t * b)


class Clip(NamedTuple):
    """One animation of a model, such as a walk."""

    name: str
    channels: list[AnimationChannel]
    duration: float  # the time of its last keyframe


def _hermite(a: Floats, slope_a: Floats, b: Floats, slope_b: Floats, t: float) -> Floats:
    rise = 3 * t**2 - 2 * t**3
    return np.asarray(
        (1 - rise) * a + rise * b + (t**3 - 2 * t**2 + t) * slope_a + (t**3 - t**2) * slope_b
    )


class MaterialVariant(NamedTuple):
    name: str
    swaps: dict[str, str]  # a material's name, by the name of the one that it replaces


class TreePose(NamedTuple):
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

    def pose(self, clip: Clip | None = None, time: float = 0) -> TreePose:
        properties = {path: rows.copy() for path, rows in self.properties.items()}
        weights = dict(self.weights)
        for channel in clip.channels if clip else ():
            changed = weights if channel.path == "weights" else properties[channel.path]
            changed[channel.node] = channel.at(time)
        parent_from_node = compose(
            properties["translation"], properties["rotation"], properties["scale"]
        )
        if self.matrices:
            parent_from_node[list(self.matrices)] = list(self.matrices.values())
        return TreePose(root_from_nodes(parent_from_node[self.nodes], self.parents), weights)


class Primitive(NamedTuple):
    """Vertices and elements in their own space, under the names that a Mesh has for them."""

    attributes: dict[str, Floats]
    kind: str  # "triangles", "lines" or "points"
    elements: Indices  # a row for each
    targets: list[dict[str, Floats]]  # what each morph target adds; colours are linear here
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
    """The animation clips, cameras, lights and material variants of a model's file."""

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
