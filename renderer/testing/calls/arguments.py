"""Python's values as a function's arguments, and as the words that go to the GPU and back."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import suggest
from renderer.glsl.declarations import Argument
from renderer.glsl.signatures import Block, Signature, blocks

SAMPLERS = ("sampler2D", "samplerCube")


class Operand(NamedTuple):
    variable: str
    block: Block  # its place in that
    values: NDArray[Any]


class Call(NamedTuple):
    """A function, with arguments that fit it."""

    signature: Signature
    inputs: list[Operand]
    pictures: dict[str, Any]  # by their variables
    shape: tuple[int, ...]  # that the arguments' leading axes broadcast to


def variables_of(signature: Signature) -> dict[str, Argument]:
    """Name a variable for each parameter."""
    return {f"renderer_{number}": each for number, each in enumerate(signature.parameters)}


def fitted(signature: Signature, text: str, arguments: Sequence[Any]) -> Call:
    """Raises ValueError if they do not fit. `text` is searched for structs."""
    read = {name: it for name, it in variables_of(signature).items() if it.direction != "out"}
    if len(read) != len(arguments):
        raise ValueError(f"expected {len(read)} arguments, not {len(arguments)}")
    inputs, pictures = list[Operand](), {}
    for (variable, parameter), argument in zip(read.items(), arguments, strict=True):
        if parameter.type not in SAMPLERS:
            inputs += _inputs(variable, parameter, text, argument)
        elif isinstance(argument, int | float):
            raise ValueError(f"{parameter.name} needs a picture's path or pixels")
        else:
            pictures[variable] = argument
    leading = (values.shape[: values.ndim - len(block.shape)] for _, block, values in inputs)
    return Call(signature, inputs, pictures, np.broadcast_shapes(*leading))


def _inputs(variable: str, parameter: Argument, text: str, argument: Any) -> Iterator[Operand]:
    parts = list(blocks(parameter.type, text))
    given = dict(_flattened(argument))
    known = [".".join(block.fields) for block in parts if block.fields]
    if unknown := given.keys() - {block.fields for block in parts}:
        fields = min(unknown)
        if not fields:
            raise ValueError(f"{parameter.name} is a struct; pass a dict")
        field = ".".join(fields)
        raise ValueError(f"{parameter.name} has no field '{field}'{suggest(field, known)}")
    for block in parts:
        values = np.asarray(given.get(block.fields, 0))
        name = ".".join([parameter.name, *block.fields])
        if values.dtype.kind not in "biuf" or (block.dtype != "f4" and (values % 1).any()):
            raise ValueError(f"{name} needs {'' if block.dtype == 'f4' else 'whole '}numbers")
        if values.ndim and block.shape and values.shape[-len(block.shape) :] != block.shape:
            raise ValueError(f"{name} needs a shape that ends in {block.shape}, not {values.shape}")
        yield Operand(variable, block, values)


def _flattened(value: Any, fields: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _flattened(inner, (*fields, name))
    else:
        yield fields, value


def packed(call: Call) -> NDArray[np.uint32]:
    """Return a row of 32-bit words for each call."""
    count = math.prod(call.shape)
    columns = [] if call.inputs else [np.zeros((count, 1), np.uint32)]
    for _, block, values in call.inputs:
        words = values.astype(block.dtype)
        words = words.astype(np.uint32) if block.dtype == "?" else words.view(np.uint32)
        rows = np.broadcast_to(words, call.shape + block.shape)
        columns.append(rows.reshape(count, math.prod(block.shape)))
    return np.hstack(columns)


def unpacked(
    parts: list[Block], columns: Iterator[NDArray[np.uint32]], calls: tuple[int, ...]
) -> Any:
    """Take one variable's numbers from `columns`, and return an array or, for a struct, a dict of
    them.
    """
    tree: dict[str, Any] = {}
    for block in parts:
        words = np.stack([next(columns) for _ in np.ndindex(block.shape)], axis=-1)
        values = words != 0 if block.dtype == "?" else words.view(block.dtype)
        values = values.reshape(calls + block.shape)[()]  # which unwraps a lone number
        if not block.fields:
            return values
        *outer, last = block.fields
        branch = tree
        for name in outer:
            branch = branch.setdefault(name, {})
        branch[last] = values
    return tree
