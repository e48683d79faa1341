"""Choosing among the functions of one name."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from renderer.errors import ShaderError
from renderer.glsl.declarations import RENAMED
from renderer.glsl.signatures import Signature, signatures
from renderer.testing.calls.arguments import Call, fitted


def spelling(signature: Signature) -> str:
    """Return it as its author wrote it, such as `mix_in(float, vec3)`."""
    return str(signature).removeprefix(RENAMED)


def overloads_of(function: str, text: str) -> list[Signature]:
    """`function` is a name, or a name with the types of its parameters."""
    wanted = "".join(function.split())
    return [
        signature
        for signature in signatures(text)
        if wanted in (signature.name.removeprefix(RENAMED), spelling(signature).replace(" ", ""))
    ]


def readings(overloads: Sequence[Signature], text: str, arguments: Sequence[Any]) -> list[Call]:
    """Return the call that fits best, and then any other that the arguments may as well mean."""
    fitting, complaints = [], []
    for signature in overloads:
        try:
            fitting.append(fitted(signature, text, arguments))
        except (ValueError, ShaderError) as error:
            complaints.append(f"{spelling(signature)}: {error}")
    if not fitting:
        raise ValueError(*complaints)
    best = max(fitting, key=_likeness)
    return [best, *(call for call in fitting if call is not best and _is_rival(call, best))]


def _likeness(call: Call) -> float:
    """An array is likelier to be vectors than numbers, and one number the other way round."""
    likeness = 0.0
    for _, block, values in call.inputs:
        likeness += len(block.shape) if values.ndim else -len(block.shape)
        likeness += (values.dtype.kind == np.dtype(block.dtype).kind) / 8
    return likeness


def _is_rival(call: Call, best: Call) -> bool:
    """Three numbers may be one vec3 or three floats, and one number any vector's."""
    if _likeness(call) == _likeness(best):
        return True
    if call.pictures.keys() != best.pictures.keys() or len(call.inputs) != len(best.inputs):
        return False
    read_otherwise = [
        own.values
        for own, other in zip(call.inputs, best.inputs, strict=True)
        if own.block.shape != other.block.shape
    ]
    return bool(read_otherwise) and all(values.ndim == 1 for values in read_otherwise)
