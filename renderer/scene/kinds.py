"""The kinds of value that a setting can hold.

Each kind parses a value from Python, TOML or command-line text into one immutable form, or raises
ValueError with what it expected. The scene file, the flags and the panel all choose by kind.
"""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from renderer import bundled
from renderer.errors import suggest
from renderer.scene.color import linear_from_srgb

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]

MAX_SIZE = 16384
_GLSL_NAME = re.compile(r"[A-Za-z_][\w.\[\]]*")  # such as lights[0].color


class Kind(Protocol):
    def parse(self, value: object) -> Any: ...


def numbers(value: Any) -> tuple[float, ...]:
    """Return the finite numbers in a number, a sequence or "1,2,3". Anything else gives ()."""
    if isinstance(value, str):
        value = value.strip("[]() ").replace(",", " ").split()
    elif isinstance(value, int | float):
        value = [value]
    try:
        items = value if isinstance(value, tuple | list) else np.ravel(value).tolist()
        found = tuple(map(float, items))
    except (TypeError, ValueError, OverflowError):
        return ()
    return found if all(map(math.isfinite, found)) and bool not in map(type, items) else ()


def as_list(value: object) -> list[Any]:
    """Return the items of a list or a tuple. Anything else is a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


class Number(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def parse(self, value: object) -> float:
        found = numbers(value)
        is_in_range = len(found) == 1 and self.low <= found[0] <= self.high
        if is_in_range and (found[0].is_integer() or not self.whole):
            return int(found[0]) if self.whole else found[0]
        expected = "expected a whole number" if self.whole else "expected a number"
        if self.low == -math.inf:
            raise ValueError(expected)
        if self.high == math.inf:
            raise ValueError(f"{expected} of {self.low:g} or more")
        raise ValueError(f"{expected} from {self.low:g} to {self.high:g}")


class Vector(NamedTuple):
    length: int = 3
    nonzero: bool = False
    spreads: bool = False  # one number stands for all
    low: float = -math.inf

    def parse(self, value: object) -> tuple[float, ...]:
        found = numbers(value)
        if self.spreads and len(found) == 1:
            found *= self.length
        if len(found) != self.length:
            raise ValueError(f"expected {self.length} numbers")
        if self.nonzero and not any(found):
            raise ValueError("expected numbers that are not all zero")
        if min(found) < self.low:
            raise ValueError(f"expected numbers of {self.low:g} or more")
        return found


class Matrix(NamedTuple):
    """An affine transform of column vectors, by rows. The last row may be left out."""

    def parse(self, value: Any) -> tuple[Vec4, ...]:
        is_nested = isinstance(value, list | tuple) and all(len(numbers(row)) == 4 for row in value)
        found = sum(map(numbers, value), ()) if is_nested else numbers(value)
        if len(found) not in (12, 16) or getattr(value, "shape", ()) == (4, 3):
            raise ValueError("expected 4 x 4 numbers")
        if found[12:] and not np.allclose(found[12:], (0, 0, 0, 1), atol=1e-6):
            raise ValueError(
                "expected a last row of 0, 0, 0, 1; if the translation is there, transpose it"
            )
        return (
            *zip(found[0:12:4], found[1:12:4], found[2:12:4], found[3:12:4], strict=True),
            (0.0, 0.0, 0.0, 1.0),
        )


class Color(NamedTuple):
    """Linear numbers, or an sRGB hex code or CSS name. Parses to linear RGB, or RGBA if `alpha`."""

    alpha: bool = False

    def parse(self, value: object) -> tuple[float, ...]:
        found = numbers(value) or (() if value is None else self._named(value))
        if len(found) == 1:
            found *= 3
        if len(found) == 3 and self.alpha:
            found += (1.0,)
        if found[3:] == (1,) and not self.alpha:  # an opaque RGBA colour
            found = found[:3]
        has_channels = len(found) == (4 if self.alpha else 3)
        if not has_channels or min(found) < 0 or (self.alpha and found[3] > 1):
            channels = "R,G,B[,A]" if self.alpha else "R,G,B"
            raise ValueError(f"expected a colour: {channels} of 0 or more, '#rrggbb' or a name")
        return found

    @staticmethod
    def _named(value: object) -> tuple[float, ...]:
        from PIL import ImageColor

        try:
            levels = ImageColor.getrgb("#0000" if value == "transparent" else str(value))
        except ValueError:
            return ()
        srgb = np.divide(levels, 255)
        return (*linear_from_srgb(srgb[:3]).tolist(), *srgb[3:].tolist())


class Flag(NamedTuple):
    def parse(self, value: object) -> bool:
        if str(value).lower() not in ("true", "false"):
            raise ValueError("expected true or false")
        return str(value).lower() == "true"


class Text(NamedTuple):
    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise ValueError("expected text")
        return value


class Texts(NamedTuple):
    def parse(self, value: object) -> tuple[str, ...]:
        return tuple(map(Text().parse, as_list(value)))


class Plane(NamedTuple):
    """A, B, C and D of Ax + By + Cz = D."""

    def parse(self, value: object) -> tuple[float, ...]:
        if len(found := numbers(value)) != 4 or not 0 < math.hypot(*found[:3]) < math.inf:
            raise ValueError("expected A,B,C,D, with A, B and C not all zero")
        return found


class NameOrNumber(NamedTuple):
    """One of the things in a model's file: its name, or its place among them, from 0."""

    def parse(self, value: object) -> str | int:
        if not (isinstance(value, str) or (type(value) is int and value >= 0)):
            raise ValueError("expected a name, or a number of 0 or more")
        return value


class Choice(NamedTuple):
    options: tuple[str, ...]

    def parse(self, value: object) -> str:
        name = str(value).strip().lower()
        if name not in self.options:
            raise ValueError(
                f"expected one of {', '.join(self.options)}{suggest(name, self.options)}"
            )
        return name


class Size(NamedTuple):
    def parse(self, value: object) -> tuple[int, int]:
        found = numbers(value.lower().replace("x", ",") if isinstance(value, str) else value)
        are_sides = all(side.is_integer() and 1 <= side <= MAX_SIZE for side in found)
        if len(found) != 2 or not are_sides:
            raise ValueError(f"expected WIDTHxHEIGHT, each from 1 to {MAX_SIZE}")
        return int(found[0]), int(found[1])


class File(NamedTuple):
    """A path, made absolute so that a later change of working folder does not move it."""

    def parse(self, value: object) -> Path:
        text = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
        if not text or "\0" in text:
            raise ValueError("expected a path")
        return Path(os.path.normpath(Path(text).expanduser().absolute()))


class Paths(NamedTuple):
    def parse(self, value: object) -> tuple[Path, ...]:
        return tuple(map(File().parse, as_list(value)))


class Mouse(NamedTuple):
    def parse(self, value: object) -> tuple[float, ...]:
        if len(found := numbers(value)) not in (2, 4):
            raise ValueError("expected X,Y, or X,Y,CLICK_X,CLICK_Y")
        return found


class Lighting(NamedTuple):
    """The name of a built-in lighting model, or the path of a GLSL file."""

    def parse(self, value: object) -> str | Path:
        if not isinstance(value, str) or Path(value).suffix:
            return File().parse(value)
        return Choice(tuple(bundled.lighting_models())).parse(value.replace("_", "-"))


class ValueTable(NamedTuple):
    """Values by GLSL name. What a value may be depends on the shader, which checks it."""

    def parse(self, value: object) -> dict[str, Any]:
        if not isinstance(value, Mapping) or not all(
            _GLSL_NAME.fullmatch(str(key)) for key in value
        ):
            raise ValueError("expected a table of NAME = VALUE")
        return dict(value)


class Names(NamedTuple):
    """Names by GLSL name."""

    def parse(self, value: object) -> dict[str, str]:
        table = ValueTable().parse(value)
        if not all(isinstance(name, str) and name for name in table.values()):
            raise ValueError('expected a table of NAME = "INPUT"')
        return table


class InstanceOf(NamedTuple):
    """An object of one class, such as a Camera or a Texture."""

    of: type

    def parse(self, value: object) -> Any:
        if isinstance(value, Mapping):
            return self.of(**value)
        if not isinstance(value, self.of):
            raise ValueError(f"expected a {self.of.__name__}")
        return value
