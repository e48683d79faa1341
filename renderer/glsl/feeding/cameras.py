"""Feeding a shader that builds its own camera, as gluLookAt and glFrustum do."""

from collections import Counter
from collections.abc import Iterator

from renderer.glsl.flow.graph import Value, inputs_in, reachable
from renderer.glsl.inputs import Feed, Feeds

# The diagonal of a frustum's matrix divides by the gaps between its planes. These are the places
# in the matrix, column by column.
_PLANES = {
    0: ("frustum_right", "frustum_left"),
    5: ("frustum_top", "frustum_bottom"),
    10: ("far", "near"),
}
_W_FROM_Z = 11  # which is -1 under perspective


def camera_feeds(position: Value | None) -> Feeds:
    """If it takes no matrix at all, the model stays as it is stored, and the camera goes to it."""
    placing = reachable([position]) if position else []
    takes_a_matrix = any(value.op == "input" and value.is_matrix for value in placing)
    space = "world" if takes_a_matrix else "object"
    parts = [*_look_at(placing), *_frustum(placing)]
    return {
        uniform.text: Feed(input_, "use", space, notes=frozenset(["has its space"]))
        for uniform, input_ in parts
    }


def _look_at(placing: list[Value]) -> Iterator[tuple[Value, str]]:
    """The line of sight is crossed with the up vector. Of its two ends, the eye is used again."""
    uses = Counter(operand for value in placing for operand in value.operands)
    for cross in (value for value in placing if value.op == "cross"):
        sides = sorted(map(inputs_in, cross.operands), key=len)
        are_vectors = all(each.type in ("vec3", "vec4") for side in sides for each in side)
        if are_vectors and [len(side) for side in sides] in ([0, 2], [1, 2]):
            ups, ends = sides
            target, eye = sorted(ends, key=uses.__getitem__)
            yield from ((up, "camera_up") for up in ups)
            yield eye, "camera_position"
            yield target, "camera_target"
            return


def _frustum(placing: list[Value]) -> Iterator[tuple[Value, str]]:
    for matrix in (value for value in placing if value.op == "construct" and value.is_matrix):
        elements = _elements(matrix)
        if len(elements) != 16 or elements[_W_FROM_Z].number != -1:
            continue
        for place, planes in _PLANES.items():
            gap = next(filter(_is_a_gap, reachable([elements[place]])), None)
            if gap:
                yield from zip(gap.operands, planes, strict=True)


def _elements(value: Value) -> list[Value]:
    if value.is_scalar or value.op not in ("construct", "extend"):
        return [value]
    return [element for part in value.operands for element in _elements(part)]


def _is_a_gap(value: Value) -> bool:
    return value.op == "-" and all(each.op == "input" for each in value.operands)
