"""What one pass hands to the next, and how a pass asks for meshes to be drawn."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from renderer.scene.shaders import Macros
from renderer.scene.view import View

Uniforms = dict[str, Any]


@dataclass(frozen=True)
class ShaderInputs:
    """Values for shaders. `a | b` has what is in either, and `b` wins."""

    uniforms: Uniforms = field(default_factory=dict)
    macros: Macros = ()  # values for lib/features.glsl, and RENDERER_ switches
    blocks: dict[str, bytes] = field(default_factory=dict)  # uniform blocks, by name
    by_reflection: dict[Hashable, Uniforms] = field(default_factory=dict)  # see DrawCall.reflection

    def __or__(self, other: "ShaderInputs") -> "ShaderInputs":
        return ShaderInputs(
            uniforms=self.uniforms | other.uniforms,
            macros=self.macros + other.macros,
            blocks=self.blocks | other.blocks,
            by_reflection=self.by_reflection | other.by_reflection,
        )


class Pass(NamedTuple):
    """How a pass draws meshes."""

    output: str  # what it writes: passes/write_<output>.glsl
    view: View
    inputs: ShaderInputs = ShaderInputs()
    depth_offset: tuple[float, float] = (0, 0)  # as glPolygonOffset takes it
    enables: int = 0  # such as moderngl.BLEND
    culls: bool = True  # it leaves out the faces that a material hides
