"""The JSON in the first comment of an ISF shader: its inputs, its pictures and its passes."""

import json
import math
import operator
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from renderer.errors import ShaderError
from renderer.glsl.channels import Channel, Channels, Sampling
from renderer.glsl.expressions import Expression, MalformedError, number_in, parse
from renderer.glsl.hosts import Hosts
from renderer.glsl.projects.media import with_files
from renderer.glsl.source import Line, Reader, first_comment, shown
from renderer.glsl.tokens import tokenize
from renderer.scene.kinds import MAX_SIZE, numbers
from renderer.scene.shaders import Shaders

_TYPES = {
    "float": "float",
    "long": "int",
    "bool": "bool",
    "event": "bool",
    "point2D": "vec2",
    "color": "vec4",
}
_SAMPLERS = {"image": "", "audio": "waveform", "audioFFT": "spectrum"}  # and their sources
_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "sqrt": math.sqrt,
    "pow": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
}


class SizeFormula(NamedTuple):
    """A pass's size, such as floor($WIDTH / 3.0), which may depend on the shader's inputs too."""

    width: str
    height: str
    defaults: tuple[tuple[str, float], ...]
    shader: Path

    def size(self, picture: tuple[int, int], parameters: Mapping[str, Any]) -> tuple[int, int]:
        values = {**dict(self.defaults), **parameters, "WIDTH": picture[0], "HEIGHT": picture[1]}
        return self._side(self.width, values), self._side(self.height, values)

    def _side(self, formula: str, values: Mapping[str, Any]) -> int:
        def value(expression: Expression) -> float:
            if expression.kind == "number":
                return number_in(expression.text)
            if expression.kind == "name":
                return float(values[expression.text])
            return _OPERATIONS[expression.text or expression.kind](*map(value, expression.operands))

        try:
            return min(max(int(value(parse(tokenize(formula.replace("$", ""))))), 1), MAX_SIZE)
        except (MalformedError, LookupError, ArithmeticError, TypeError, ValueError):
            raise ShaderError(f"{shown(self.shader)}: cannot work out the size {formula}") from None


class IsfPass(NamedTuple):
    target: str  # the sampler that reads it; empty if there is none
    size: SizeFormula
    in_bytes: bool


class Header(NamedTuple):
    declarations: list[Line]
    channels: Channels
    passes: tuple[IsfPass, ...]


def header_for(hosts: Hosts, shaders: Shaders, reader: Reader) -> Header:
    """Every stage has the fragment shader's. It is empty unless they are written for ISF."""
    if not (shaders.frag and any(host.comments == "isf" for host in hosts.recognised)):
        return Header([], {}, ())
    header = _header_of(shaders.frag, reader)
    if shaders.shading == "post" and any(each.target for each in header.passes):
        raise ShaderError(
            f"{shown(shaders.frag)}: ISF's passes do not run as post-processing; "
            "name it by itself, with --set inputImage=FILE"
        )
    return header


def _header_of(shader: Path, reader: Reader) -> Header:
    text = reader.text(shader)
    try:
        table = json.loads(first_comment(text), strict=False)
        return _Header(table, shader, text).read(reader)
    except json.JSONDecodeError as error:
        line = error.lineno + text.partition("/*")[0].count("\n")
        raise ShaderError(f"{shown(shader)}:{line}: ISF's JSON: {error.msg}") from None
    except KeyError as error:
        cause = f"it lacks {error}, or that is no type of input"
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        cause = str(error)
    raise ShaderError(f"{shown(shader)}:1: cannot read ISF's JSON: {cause}")


class _Header:
    def __init__(self, table: dict[str, Any], shader: Path, text: str) -> None:
        self._table, self._shader, self._written = table, shader, text.splitlines()
        self._uniforms: list[Line] = []

    def read(self, reader: Reader) -> Header:
        inputs = self._table.get("INPUTS", [])
        channels: Channels = {}
        for each in inputs:
            if each["TYPE"] in _SAMPLERS:
                self._declare("sampler2D", each["NAME"])
                channels[each["NAME"]] = Channel(_SAMPLERS[each["TYPE"]], sampling=Sampling())
            else:
                self._declare_parameter(each)

        imported = self._table.get("IMPORTED", {})
        if isinstance(imported, list):  # as in version 1
            imported = {each["NAME"]: each for each in imported}
        for name, each in imported.items():
            self._declare("sampler2D", name)
            what = f"{shown(self._shader)}: {name} reads {each['PATH']}"
            channel = Channel(sampling=Sampling())
            channels[name] = with_files(channel, [[str(each["PATH"])]], self._shader, reader, what)

        defaults = tuple((each["NAME"], _default_of(each)[0]) for each in inputs)
        passes = tuple(self._pass(each, defaults) for each in self._table.get("PASSES", []))
        for target in dict.fromkeys(each.target for each in passes if each.target):
            self._declare("sampler2D", target)
        # A buffer's pass defines this as a macro, and the picture is the last pass.
        index = Line(f"const int PASSINDEX = {max(len(passes) - 1, 0)};", self._shader, 1)
        return Header([*self._uniforms, index], channels, passes)

    def _pass(self, table: dict[str, Any], defaults: tuple[tuple[str, float], ...]) -> IsfPass:
        width, height = str(table.get("WIDTH", "$WIDTH")), str(table.get("HEIGHT", "$HEIGHT"))
        size = SizeFormula(width, height, defaults, self._shader)
        return IsfPass(table.get("TARGET", ""), size, in_bytes=not table.get("FLOAT"))

    def _declare_parameter(self, table: dict[str, Any]) -> None:
        type_ = _TYPES[table["TYPE"]]
        value = ", ".join(map(repr, _default_of(table)))
        limits = numbers(table.get("VALUES")) or numbers([table.get("MIN"), table.get("MAX")])
        comment = f"{min(limits)}..{max(limits)}" if limits else ""
        comment = "color" if table["TYPE"] == "color" else comment
        self._declare(type_, table["NAME"], f" = {type_}({value})", comment)

    def _declare(self, type_: str, name: str, initialiser: str = "", comment: str = "") -> None:
        """The declaration counts as the line of the JSON that has its name."""
        if not (name.isidentifier() and name.isascii()):
            raise ValueError(f"{name!r} cannot be a uniform's name")
        places = (number for number, line in enumerate(self._written, 1) if f'"{name}"' in line)
        code = f"uniform {type_} {name}{initialiser};"
        self._uniforms.append(Line(code, self._shader, next(places, 1), f"{code} // {comment}"))


def _default_of(table: dict[str, Any]) -> tuple[float, ...]:
    given = table.get("DEFAULT")
    if isinstance(given, bool):
        return (float(given),)
    return numbers(given) or numbers(table.get("MIN")) or (0.0,)
