"""Calling a GLSL function with NumPy arrays."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError, suggest
from renderer.glsl.declarations import RENAMED, declarations, restated
from renderer.glsl.parameters import check_names
from renderer.glsl.program import as_plain_globals, screen_program
from renderer.glsl.signatures import Block, Signature, blocks, signatures
from renderer.glsl.source import shown, text_of
from renderer.glsl.stage import PASSES, Stage
from renderer.glsl.stages import reader_for
from renderer.gpu.device import Gpu
from renderer.render.inspect.call import run_calls
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders

_HARNESS = PASSES / "call.frag"

# The variable that it belongs to, its place in that, and its values.
Input = tuple[str, Block, NDArray[Any]]


def call(gpu: Gpu, scene: Scene, function: str, arguments: Sequence[Any]) -> Any:
    """Call a function of `scene.frag`, compiled with the scene's includes, defines and
    parameters.
    """
    shaders, path = Shaders.of(scene), Path(scene.frag or "")
    stage = Stage("frag", path, shaders, reader_for(shaders, gpu.programs.driver_for(shaders)), ())
    text = text_of(stage.lines)
    check_names(
        scene.parameters,
        {found.name for found in declarations(stage.lines) if found.storage == "uniform"},
    )
    signature, inputs = _choose(path, text, function, arguments)

    variables = {
        f"renderer_{number}": parameter for number, parameter in enumerate(signature.parameters)
    }
    results = {
        name: list(blocks(it.type, text)) for name, it in variables.items() if it.direction != "in"
    }
    statements = [f"{parameter.type} {name}" for name, parameter in variables.items()]
    statements += [
        f"renderer_load({number})" for name, block, _ in inputs for number in _numbers(name, block)
    ]
    statements.append(f"{signature.name}({', '.join(variables)})")
    if signature.result != "void":
        statements[-1] = f"{signature.result} renderer_result = {statements[-1]}"
        results = {"renderer_result": list(blocks(signature.result, text))} | results
    stored = [
        number
        for name, parts in results.items()
        for block in parts
        for number in _numbers(name, block)
    ]
    if not stored:
        raise ShaderError(f"{shown(path)}: {signature} returns nothing and has no `out` parameter")
    statements += [f"renderer_store({number})" for number in stored]

    # A shader's own main() may use what only a vertex or a geometry shader has.
    lines = restated(
        stage.lines,
        lambda found: "" if (found.storage, found.name) == ("function", "main") else None,
    )
    stage.lines = as_plain_globals(lines, ("in", "out"))
    stage.macros["RENDERER_CALL"] = "; ".join([*statements, ""])
    stage.follow_with(_HARNESS)
    program = screen_program(stage)
    columns = iter(run_calls(gpu, program, scene.parameters, _packed(inputs), len(stored)).T)
    values = [_unpacked(parts, columns, _calls(inputs)) for parts in results.values()]
    return values[0] if len(values) == 1 else tuple(values)


def _choose(
    path: Path, text: str, function: str, arguments: Sequence[Any]
) -> tuple[Signature, list[Input]]:
    """Return the overload that fits the arguments.

    Where a vec3 and three floats both do, that is the vec3.
    """
    every, wanted = signatures(text), "".join(function.split())
    fitting, complaints = [], []
    for signature in every:
        if wanted in (signature.name.removeprefix(RENAMED), str(signature).replace(" ", "")):
            try:
                fitting.append((signature, _inputs(signature, text, arguments)))
            except (ValueError, ShaderError) as error:
                complaints.append(f"{shown(path)}: {signature}: {error}")
    if not (fitting or complaints):
        known = (str(signature) if "(" in function else signature.name for signature in every)
        raise ShaderError(
            f"{shown(path)}: it defines no function '{function}'{suggest(function, known)}"
        )
    if not fitting:
        raise ShaderError(*complaints)
    return max(
        fitting, key=lambda fit: sum(_likeness(block, values) for _, block, values in fit[1])
    )


def _likeness(block: Block, values: NDArray[Any]) -> float:
    axes = len(block.shape) if values.ndim else -len(block.shape)
    return axes + (values.dtype.kind == np.dtype(block.dtype).kind) / 8


def _inputs(signature: Signature, text: str, arguments: Sequence[Any]) -> list[Input]:
    read = {
        number: parameter
        for number, parameter in enumerate(signature.parameters)
        if parameter.direction != "out"
    }
    if len(read) != len(arguments):
        raise ValueError(f"expected {len(read)} arguments, not {len(arguments)}")
    inputs = []
    for (number, parameter), argument in zip(read.items(), arguments, strict=True):
        parts = list(blocks(parameter.type, text))
        given = dict(_flattened(argument))
        for fields in given.keys() - {block.fields for block in parts}:
            advice = (
                suggest(".".join(fields), (".".join(block.fields) for block in parts))
                if parts[0].fields
                else ""
            )
            problem = (
                f"has no field '{'.'.join(fields)}'{advice}"
                if fields
                else "is a struct; pass a dict"
            )
            raise ValueError(f"{parameter.name} {problem}")
        for block in parts:
            values, name = (
                np.asarray(given.get(block.fields, 0)),
                ".".join([parameter.name, *block.fields]),
            )
            if values.dtype.kind not in "biuf" or (block.dtype != "f4" and (values % 1).any()):
                raise ValueError(
                    f"{name} needs numbers"
                    if block.dtype == "f4"
                    else f"{name} needs whole numbers"
                )
            if values.ndim and block.shape and values.shape[-len(block.shape) :] != block.shape:
                raise ValueError(
                    f"{name} needs a shape that ends in {block.shape}, not {values.shape}"
                )
            inputs.append((f"renderer_{number}", block, values))
    _calls(inputs)
    return inputs


def _flattened(value: Any, fields: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _flattened(inner, (*fields, name))
    else:
        yield fields, value


def _numbers(variable: str, block: Block) -> list[str]:
    return [variable + block.access.format(*index) for index in np.ndindex(block.shape)]


def _calls(inputs: list[Input]) -> tuple[int, ...]:
    """Return the shape that the arguments' leading axes broadcast to."""
    return np.broadcast_shapes(
        *(values.shape[: values.ndim - len(block.shape)] for _, block, values in inputs)
    )


def _packed(inputs: list[Input]) -> NDArray[np.uint32]:
    """Return a row of 32-bit words for each call."""
    calls = _calls(inputs)
    count = math.prod(calls)
    columns = [] if inputs else [np.zeros((count, 1), np.uint32)]
    for _, block, values in inputs:
        words = values.astype(block.dtype)
        words = words.astype(np.uint32) if block.dtype == "?" else words.view(np.uint32)
        columns.append(
            np.broadcast_to(words, calls + block.shape).reshape(count, math.prod(block.shape))
        )
    return np.hstack(columns)


def _unpacked(
    parts: list[Block], columns: Iterator[NDArray[np.uint32]], calls: tuple[int, ...]
) -> Any:
    """Take one variable's numbers from `columns`, and return an array or, for a struct, a dict of
    them.
    """
    tree: dict[str, Any] = {}
    for block in parts:
        words = np.stack([next(columns) for _ in np.ndindex(block.shape)], axis=-1)
        values = words != 0 if block.dtype == "?" else words.view(block.dtype)
        *way, last = "value", *block.fields
        branch = tree
        for name in way:
            branch = branch.setdefault(name, {})
        branch[last] = values.reshape(calls + block.shape)[()]
    return tree["value"]
