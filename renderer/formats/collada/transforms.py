"""The transforms of a Collada node."""

from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import exactly
from renderer.geometry.transforms import compose
from renderer.geometry.vectors import Floats, unit

_NUMBERS = {"matrix": 16, "translate": 3, "rotate": 4, "scale": 3, "lookat": 9}


def parent_from(node: Element) -> Floats:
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
