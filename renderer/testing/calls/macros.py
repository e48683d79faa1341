"""Calling a macro, by way of a function that holds it.

A macro has no types. Those of its arguments are told from their shapes, and the compiler is asked
for that of its result.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.glsl.declarations import RENAMED, declarations_in
from renderer.glsl.source import Line
from renderer.glsl.tokens import joined, split, tokenize

QUESTION = "renderer_type"  # the function that tells the type of a result
_SIZES = (2, 3, 4)
_PLAIN_TYPES = [
    *("float", "int", "uint", "bool"),
    *(f"{kind}vec{size}" for kind in ("", "i", "u", "b") for size in _SIZES),
    *(f"mat{columns}x{rows}" for columns in _SIZES for rows in _SIZES),
]

# Calls the function of no arguments that has a name, once some lines are added to the file.
Ask = Callable[[str, list[Line]], Any]


def definitions(lines: Iterable[Line]) -> dict[str, Line]:
    """Return each macro's `#define`, by its name."""
    defining = (line for line in lines if line.directive[0] == "define" and line.directive[1])
    return {tokenize(line.directive[1])[0].text: line for line in defining}


def as_functions(
    function: str, definition: Line, arguments: Sequence[Any], text: str, ask: Ask
) -> list[Line]:
    """Return an overload for each way to read the arguments under which the macro compiles."""
    name = function.partition("(")[0].strip()
    structs = [found.spelled for found in declarations_in(text) if found.storage == "struct"]
    results = [*_PLAIN_TYPES, *structs]
    numbering = " ".join(
        f"int renderer_type_of({type_} x) {{ return {number}; }}"
        for number, type_ in enumerate(results)
    )
    has_brackets = arguments or definition.directive[1].startswith(f"{name}(")
    functions, errors = [], []
    for types in _argument_types(function, arguments):
        names = [f"renderer_argument_{number}" for number in range(len(types))]
        declared = [f"{type_} {each}" for type_, each in zip(types, names, strict=True)]
        use = f"{name}({', '.join(names)})" if has_brackets else name
        variables = "".join(
            f"uniform {each}; " if "sampler" in each else f"{each}; " for each in declared
        )
        question = f"int {QUESTION}() {{ return renderer_type_of({use}); }}"
        try:
            number = ask(QUESTION, [definition._replace(code=variables + numbering + question)])
        except ShaderError as error:
            errors.append(error)
            continue
        code = f"{results[number]} {RENAMED}{name}({', '.join(declared)}) {{ return {use}; }}"
        functions.append(definition._replace(code=code))
    if not functions:
        raise ShaderError(
            f"the macro {name} gives no value for these arguments; "
            f'name their types, as in "{name}(vec3, int)"',
            *errors[0].args,
        )
    return functions


def _argument_types(function: str, arguments: Sequence[Any]) -> list[tuple[str, ...]]:
    if listed := tokenize(function)[2:-1]:
        return [tuple(map(joined, split(listed, ",")))]
    arrays = [np.asarray(argument) for argument in arguments]
    as_vectors = tuple(_type_of(array, is_vector=True) for array in arrays)
    as_numbers = tuple(_type_of(array, is_vector=array.ndim > 1) for array in arrays)
    return list(dict.fromkeys([as_vectors, as_numbers]))


def _type_of(array: NDArray[Any], is_vector: bool) -> str:
    """Whole numbers are floats, since `saturate(2)` means 2.0."""
    if is_vector and array.ndim and array.shape[-1] in _SIZES:
        return f"{'b' if array.dtype == bool else ''}vec{array.shape[-1]}"
    return "bool" if array.dtype == bool else "float"
