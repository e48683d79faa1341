"""A rig's primitives as one mesh's arrays.

Each is morphed, and then moved by its node or by its skin's joints.
"""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np

from renderer.geometry.chunks import in_threads
from renderer.geometry.transforms import direction_matrices
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.mesh import ATTRIBUTES, ELEMENTS
from renderer.scene.rig import Copies, NodeTree, Primitive, TreePose

_MOVED = ("positions", "normals", "tangents")
_ROWS = 1 << 14  # moved at a time: they fit the cache, and are too few for BLAS to wake its threads
_FAR = 16  # of its own widths from the origin, past which float32 would blur a model


class _Transforms(NamedTuple):
    """A row for each copy of a primitive, or for each vertex of a skin."""

    positions: Floats  # each 3 x 3 acts on row vectors
    tangents: Floats
    normals: Floats
    offsets: Floats
    mirrored: Floats

    @classmethod
    def of(cls, matrices: Floats, position_type: type) -> "_Transforms":
        linear = matrices[:, :3, :3]
        *directions, mirrored = direction_matrices(linear)
        points, tangents, normals = (
            np.ascontiguousarray(each.mT, np.float32) for each in (linear, *directions)
        )
        offsets: Floats = matrices[:, None, :3, 3].astype(position_type)
        return cls(points, tangents, normals, offsets, mirrored)


def posed_arrays(
    tree: NodeTree, all_copies: list[Copies], pose: TreePose, names: Collection[str]
) -> dict[str, Any]:
    """Return those of the mesh's attributes and elements that are named."""
    model_from_copy = _model_from_copies(all_copies, pose)
    if len(model_from_copy) == 1 and _is_as_stored(all_copies[0], model_from_copy[0]):
        primitive = all_copies[0].primitive
        elements = primitive.elements.ravel() if primitive.kind == "points" else primitive.elements
        stored = primitive.attributes | {primitive.kind: elements}
        return {name: rows for name, rows in stored.items() if name in names}

    position_type = _position_type(all_copies, model_from_copy)
    rigid = _Transforms.of(model_from_copy, position_type)
    arrays = _allocate(all_copies, names, position_type)

    def write(copies: Copies, first_copy: int, first_vertex: int, first_element: int) -> None:
        primitive, places, _, skin = copies
        if skin and primitive.influences:
            by_joint = pose.model_from_place[skin.joints] @ skin.joint_from_mesh
            model_from_mesh = _blend(by_joint, primitive)
            transforms, own = _Transforms.of(model_from_mesh, position_type), slice(None)
            mirrored = [transforms.mirrored.mean() > 0.5]
        else:
            transforms, own = rigid, slice(first_copy, first_copy + len(places))
            mirrored = rigid.mirrored[own].tolist()
        for name, rows in primitive.attributes.items():
            if name in arrays:
                if primitive.targets:
                    rows = _morphed(primitive, name, pose.weights.get(tree.nodes[places[0]], ()))
                end = first_vertex + len(places) * len(rows)
                out = arrays[name][first_vertex:end, : rows.shape[1]]
                if name in _MOVED:
                    _write_moved(name, rows, transforms, own, out)
                else:
                    out.reshape(-1, *rows.shape)[:] = rows
        if primitive.kind in arrays:
            end = first_element + len(places) * len(primitive.elements)
            out = arrays[primitive.kind][first_element:end]
            _write_elements(primitive, first_vertex, mirrored, out)

    # Only these leave the interpreter free for long enough to share it with another thread.
    large = []
    first_copy, first_vertex, first_element = 0, 0, dict.fromkeys(ELEMENTS, 0)
    for copies in all_copies:
        primitive, count = copies.primitive, len(copies.places)
        vertices = count * len(primitive.attributes["positions"])
        if vertices > _ROWS:
            large.append((copies, first_copy, first_vertex, first_element[primitive.kind]))
        else:
            write(copies, first_copy, first_vertex, first_element[primitive.kind])
        first_copy, first_vertex = first_copy + count, first_vertex + vertices
        first_element[primitive.kind] += count * len(primitive.elements)
    list(in_threads(np.errstate(all="ignore")(lambda job: write(*job)), large))
    return {name: rows.ravel() if name == "points" else rows for name, rows in arrays.items()}


def moving_arrays(all_copies: list[Copies]) -> set[str]:
    """Return the names of the arrays that a clip can change."""
    morphed = (
        name for copies in all_copies for target in copies.primitive.targets for name in target
    )
    return {*_MOVED, "triangles", *morphed}


def _morphed(primitive: Primitive, name: str, weights: Iterable[float]) -> Floats:
    changes = [
        np.float32(weight) * target[name]
        for weight, target in zip(weights, primitive.targets, strict=False)
        if weight and name in target
    ]
    if not changes:
        return primitive.attributes[name]
    rows = primitive.attributes[name].copy()
    if name == "colors":  # which are held as sRGB, and change as linear light
        rows[:, :3] = linear_from_srgb(rows[:, :3])
    for change in changes:
        width = min(rows.shape[1], change.shape[1])
        rows[:, :width] += change[:, :width]
    if name == "colors":
        rows[:, :3] = srgb_from_linear(rows[:, :3])
        rows[:, 3:] = rows[:, 3:].clip(0, 1)
    return rows


def _blend(model_from_mesh: Floats, primitive: Primitive) -> Floats:
    """Linear blend skinning: a vertex's matrix is the weighted sum of its joints' matrices."""
    assert primitive.influences
    joints, weights = primitive.influences
    by_joint = model_from_mesh[:, :3].take(joints, axis=0)  # vertices x joints x 3 x 4
    return np.asarray(np.einsum("vj,vjab->vab", weights, by_joint))


def _write_moved(name: str, rows: Floats, transforms: _Transforms, own: slice, out: Floats) -> None:
    """Write each copy's positions, normals or tangents. `own` picks their transforms."""
    matrices = getattr(transforms, name)[own]
    out = out.reshape(len(matrices), -1, rows.shape[1])
    rows = rows.reshape(-1, out.shape[1], out.shape[2])
    if out.shape[1] > _ROWS:
        for first in range(0, out.shape[1], _ROWS):
            chunk = slice(first, first + _ROWS)
            _write_moved(name, rows[0, chunk], transforms, own, out[:, chunk])
    elif name == "tangents":
        np.matmul(rows[:, :, :3], matrices, out=out[:, :, :3])
        out[:, :, 3] = rows[:, :, 3] * np.where(transforms.mirrored[own], -1, 1)[:, None]
    else:
        np.matmul(rows, matrices, out=out)
        if name == "positions":
            _shift(out, transforms.offsets[own])


def _shift(positions: Floats, offsets: Floats) -> None:
    if positions.size < 1000:
        positions += offsets
    else:
        for axis in range(3):  # with many vertices, several times as quick
            positions[:, :, axis] += offsets[:, :, axis]


def _write_elements(
    primitive: Primitive, first_vertex: int, mirrored: list[bool], out: Indices
) -> None:
    """Write the elements of every copy.

    A mirror image is wound the other way, so that its front stays in front.
    """
    size = len(primitive.attributes["positions"])
    out = out.reshape(len(mirrored), *primitive.elements.shape)
    firsts = np.arange(first_vertex, first_vertex + size * len(out), size, dtype=np.uint32)
    np.add(primitive.elements, firsts[:, None, None], out=out)
    if primitive.kind == "triangles" and any(mirrored):
        out[mirrored] = out[mirrored, :, ::-1]


def _model_from_copies(all_copies: list[Copies], pose: TreePose) -> Floats:
    all_places = np.concatenate([copies.places for copies in all_copies])
    matrices = pose.model_from_place[all_places]
    first = 0
    for _, places, place_from_copy, skin in all_copies:
        if place_from_copy is not None:
            matrices[first : first + len(places)] @= place_from_copy
        if skin:  # which ignores its node. This is roughly where it is.
            matrices[first] = pose.model_from_place[skin.joints[0]] @ skin.joint_from_mesh[0]
        first += len(places)
    return np.asarray(matrices)


def _is_as_stored(copies: Copies, matrix: Floats) -> bool:
    return not (copies.skin or copies.primitive.targets) and np.array_equal(matrix, np.eye(4))


def _position_type(all_copies: list[Copies], model_from_copy: Floats) -> type:
    """Choose float64 for a model that its nodes put far out, as on a globe.

    A sample errs towards that.
    """
    positions = all_copies[0].primitive.attributes["positions"]
    offsets = model_from_copy[:, :3, 3]
    sample = positions[:: len(positions) // 64 + 1] @ model_from_copy[0, :3, :3].T
    width = max(np.ptp(sample, axis=0).max(), np.ptp(offsets, axis=0).max())
    return np.float64 if np.abs(offsets).max() > _FAR * width else np.float32


def _allocate(
    all_copies: list[Copies], names: Collection[str], position_type: type
) -> dict[str, Any]:
    vertices = 0
    elements = dict.fromkeys(ELEMENTS, 0)
    widths: dict[str, int] = {}
    for primitive, places, *_ in all_copies:
        vertices += len(places) * len(primitive.attributes["positions"])
        elements[primitive.kind] += len(places) * len(primitive.elements)
        for name, rows in primitive.attributes.items():
            widths[name] = max(widths.get(name, 0), rows.shape[1])
    arrays: dict[str, Any] = {
        kind: np.empty((elements[kind], ELEMENTS[kind]), np.uint32)
        for kind in ELEMENTS
        if kind in names
    }
    for name in widths.keys() & set(names):
        fill = np.ones if ATTRIBUTES[name].default else np.zeros
        dtype = position_type if name == "positions" else np.float32
        arrays[name] = fill((vertices, widths[name]), dtype)
    return arrays
