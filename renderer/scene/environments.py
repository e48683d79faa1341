"""What a scene's `environment` can name."""

import math
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import suggest
from renderer.scene.kinds import Color, File, Vec3

BUNDLED = ("studio", "sky")
NONE = "none"  # which, unlike leaving it out, also keeps a glTF model from getting the studio

Environment = str | Path | Vec3


class Surroundings(NamedTuple):
    """A bundled name, a colour, a picture, or a folder of six."""

    def parse(self, value: object) -> Environment:
        if isinstance(value, str) and value.lower() in (*BUNDLED, NONE):
            return value.lower()
        has_suffix = isinstance(value, str) and Path(value).suffix[1:].isalpha()
        is_file = has_suffix or isinstance(value, os.PathLike)
        try:
            red, green, blue = Color().parse(None if is_file else value)
        except ValueError:
            is_bare = isinstance(value, str) and value.isidentifier() and not Path(value).exists()
            if is_bare or not isinstance(value, str | os.PathLike):
                choices = f"{', '.join(BUNDLED)}, a colour, a picture or a folder"
                raise ValueError(f"expected {choices}{suggest(str(value), BUNDLED)}") from None
            return File().parse(value)
        return red, green, blue


def world_from_environment(degrees: float) -> NDArray[np.float64]:
    """Return the turn of `environment_rotate`: about Y, anticlockwise as seen from above."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
