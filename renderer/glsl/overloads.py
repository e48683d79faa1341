"""Letting a shader overload a built-in function, as WebGL 1 and NVIDIA's compiler do.

Under Mesa, a function of the user's hides every built-in one of its name, from their code and from
ours that follows it. So theirs is renamed, and its new name gets the built-in overloads too.
"""

from collections.abc import Sequence

from renderer.glsl.declarations import RENAMED, declarations
from renderer.glsl.source import Line

# The result, and then each list of parameters. T is a float or a vector of floats.
_SIGNATURES = {
    **dict.fromkeys(["abs", "sign", "floor", "fract", "exp2", "log2", "normalize"], ("T", "T")),
    **dict.fromkeys(["min", "max", "mod"], ("T", "T T", "T float")),
    **dict.fromkeys(["dot", "distance"], ("float", "T T")),
    "length": ("float", "T"),
    "cross": ("vec3", "vec3 vec3"),
    "pow": ("T", "T T"),
    "step": ("T", "T T", "float T"),
    "clamp": ("T", "T T T", "T float float"),
    "mix": ("T", "T T T", "T T float"),
    "smoothstep": ("T", "T T T", "float float T"),
}
_FOR_INTEGERS_TOO = ("abs", "sign", "min", "max", "clamp")
_FLOATS, _INTEGERS = ("float", "vec2", "vec3", "vec4"), ("int", "ivec2", "ivec3", "ivec4")


def overloaded(lines: Sequence[Line]) -> dict[str, set[tuple[str, ...]]]:
    """Return the built-in functions that the user defines, with the parameters of each."""
    own: dict[str, set[tuple[str, ...]]] = {}
    for found in declarations(lines):
        if found.storage == "function" and found.spelled in _SIGNATURES and found.line.is_users:
            own.setdefault(found.spelled, set()).add(tuple(it.type for it in found.arguments))
    return own


def built_in_overloads(name: str, taken: set[tuple[str, ...]]) -> Line:
    """Return the definitions that pass a renamed function's other calls on to the built-in one."""
    result, *lists = _SIGNATURES[name]
    definitions = {}
    for type_ in (*_FLOATS, *(_INTEGERS if name in _FOR_INTEGERS_TOO else ())):
        actual = {"T": type_, "float": "int" if type_ in _INTEGERS else "float", "vec3": "vec3"}
        for listed in lists:
            types = tuple(actual[word] for word in listed.split())
            names = "abc"[: len(types)]
            parameters = ", ".join(map(" ".join, zip(types, names, strict=True)))
            body = f"{{ return {name}({', '.join(names)}); }}"
            definitions[types] = f"{actual[result]} {RENAMED}{name}({parameters}) {body}"
    return Line(" ".join(text for types, text in definitions.items() if types not in taken))
