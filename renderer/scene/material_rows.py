"""The rows of the table of materials, which is the body of `Material`.

All else follows from a row: the attribute, scene key, option and control; the uniform and the
tracer's table; and where glTF and MTL files have it.
"""

from typing import Any, Literal, NamedTuple

from renderer.scene.kinds import Kind
from renderer.scene.settings import Setting

# An sRGB "color"; a linear "value" in the first channel; an "opacity", which is the alpha channel
# if there is one; a linear "vector"; or a "bump", which is read at more than one place.
Holds = Literal["color", "value", "opacity", "vector", "bump"]


class Row(NamedTuple):
    gltf: str = ""  # the keys that lead to it in a material, such as "pbrMetallicRoughness/..."
    mtl: tuple[str, ...] = ()  # its keywords
    holds: Holds | None = None  # for a map
    channels: str = "rgb"  # of glTF's picture


def constant(kind: Kind, help: str, *, default: Any, gltf: str = "", mtl: str = "") -> Any:
    """Declare a member of `Material` in shaders/lib/reflection.glsl, of the same name."""
    return Setting(kind, help, default, Row(gltf, tuple(mtl.split())))


def picture(kind: Kind, holds: Holds, help: str, *, gltf: str = "", mtl: str = "") -> Any:
    """Declare a map, which shaders/lib/textured.glsl reads. `gltf` may end in a channel: ".g"."""
    path, _, channels = gltf.partition(".")
    return Setting(kind, help, None, Row(path, tuple(mtl.split()), holds, channels or "rgb"))
