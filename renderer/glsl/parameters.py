"""A shader's own uniforms, and the values that users give them."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError, suggest
from renderer.glsl.source import Line
from renderer.scene.color import srgb_from_linear
from renderer.scene.kinds import Color, numbers
from renderer.scene.material import Map, Texture

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})")
_COLOR = re.compile(r"\bcolou?r\b", re.IGNORECASE)
_NOT_NUMBERS = re.compile(r"true|false|^\s*\w*vec\d|[][()]", re.IGNORECASE)
# By the first letter of a type.
_WHOLE_RANGES = {"b": (0, 1), "u": (0, 2**32 - 1), "i": (-(2**31), 2**31 - 1)}


class Parameter(NamedTuple):
    """A uniform that the renderer does not feed.

    `// 0..10` after it gives a range, and `// color` marks a colour.
    """

    name: str
    type: str  # as in GLSL, without the array length
    length: int  # array elements that the program uses; 1 if not an array
    default: tuple[float, ...]  # its initialiser, flattened; () for a sampler
    range: tuple[float, float] | None
    is_color: bool
    linear: bool  # whether its shader works in linear light
    line: Line

    @classmethod
    def declared_at(
        cls,
        line: Line,
        name: str,
        type_: str,
        length: int,
        default: tuple[float, ...],
        linear: bool,
    ) -> "Parameter":
        comment = "".join(re.split(r"//|/\*", line.written, maxsplit=1)[1:])
        limits = _RANGE.search(comment)
        can_be_color = type_.startswith(("vec3", "vec4", "sampler"))
        return cls(
            name=name,
            type=type_,
            length=length,
            default=default,
            range=(float(limits[1]), float(limits[2])) if limits else None,
            is_color=can_be_color and bool(_COLOR.search(comment)),
            linear=linear,
            line=line,
        )

    def numbers(self, value: object) -> NDArray[np.float64]:
        """Return a value as all the numbers of this uniform.

        Elements that it leaves out keep their default.
        """
        width = len(self.default) // self.length
        found = self._color(value, width) or numbers(_spell_numbers(value))
        if len(found) == 1 and "vec" in self.type:
            found *= width
        is_array = self.length > 1 or "[" in self.line.written
        has_right_count = len(found) == width or (is_array and found and len(found) % width == 0)
        if not (has_right_count and all(map(self._can_hold, found))):
            type_ = f"{self.type}[]" if is_array else self.type
            raise ShaderError(f"parameter {self.name} is of type {type_}, and cannot be {value!r}")
        # The linker trims an array to the elements in use.
        return np.array((found + self.default[len(found) :])[: len(self.default)])

    def _can_hold(self, number: float) -> bool:
        if self.type[0] not in _WHOLE_RANGES:
            return True
        low, high = _WHOLE_RANGES[self.type[0]]
        return number.is_integer() and low <= number <= high

    def _color(self, value: object, width: int) -> tuple[float, ...]:
        if self.type not in ("vec3", "vec4") or not isinstance(value, str) or numbers(value):
            return ()
        try:
            color = Color(alpha=width == 4).parse(value)
        except ValueError:
            return ()
        return color if self.linear else (*srgb_from_linear(color[:3]).tolist(), *color[3:])


def as_texture(value: object) -> Texture:
    try:
        texture: Texture = Map().parse(value)
    except ValueError as error:
        raise ShaderError(f"a sampler cannot be {value!r}: {error}") from None
    return texture


def uniform_of(name: str) -> str:
    """Return the uniform that a parameter is part of, such as `lights` for `lights[2].color`."""
    return re.split(r"[.[]", name)[0]


def check_names(names: Iterable[str], declared: Collection[str], what: str = "a uniform") -> None:
    """Raise ShaderError for a parameter that none of the `declared` uniforms can take."""
    for name in names:
        if name.endswith("]") and what == "a uniform":
            raise ShaderError(f"parameter {name}: set an array as a whole, from its first element")
        if uniform_of(name) not in declared:
            raise ShaderError(f"no shader in use declares {what} '{name}'{suggest(name, declared)}")


def _spell_numbers(value: object) -> str | NDArray[np.float64]:
    """Flatten nested lists, and write true and false as 1 and 0."""
    if isinstance(value, str):
        digits = {"true": "1", "false": "0"}
        return _NOT_NUMBERS.sub(lambda match: digits.get(match[0].lower(), " "), value)
    try:
        return np.ravel(np.asarray(value, float))
    except (TypeError, ValueError):
        return np.empty(0)
