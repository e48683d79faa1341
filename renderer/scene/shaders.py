"""Which shader files draw an object."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from renderer.errors import ShaderError
from renderer.scene.scene import Object, Scene
from renderer.scene.watch import Watch

Macros = tuple[tuple[str, Any], ...]


class ShaderStage(NamedTuple):
    """One of OpenGL's programmable stages."""

    name: str  # as OpenGL calls it
    suffixes: tuple[str, ...]


# By the setting that takes its file, in the order in which they run.
STAGES = {
    "vert": ShaderStage("vertex", (".vert", ".vs", ".vsh", ".vertexshader")),
    "tesc": ShaderStage("tess_control", (".tesc", ".tcs")),
    "tese": ShaderStage("tess_evaluation", (".tese", ".tes")),
    "geom": ShaderStage("geometry", (".geom", ".gs", ".gsh")),
    "frag": ShaderStage("fragment", (".frag", ".fs", ".fsh", ".fragmentshader")),
}
# What stands for the shading of a shader that runs with no mesh.
SCREENS = ("canvas", "buffer", "post")


class Shaders(NamedTuple):
    """The files that draw one object."""

    shading: str = "phong"
    lighting: str | Path = "blinn-phong"
    stages: tuple[tuple[str, Path], ...] = ()  # the user's own, in order
    include: tuple[Path, ...] = ()
    defines: Macros = ()
    bind: tuple[tuple[str, str], ...] = ()
    buffers: tuple[str, ...] = ()  # the names of those that they may read
    channel_types: tuple[tuple[str, str], ...] = ()  # of Shadertoy's channels that are set
    watch: Watch | None = None

    @classmethod
    def of(cls, scene: Scene, obj: Object | None = None) -> "Shaders":
        """Return an object's shaders.

        One that names any stage or lighting of its own takes no stage from the scene.
        """
        owner = obj if obj and (obj.lighting or _stages(obj)) else scene
        defines = scene.defines | obj.defines if obj else scene.defines
        if scene.environment and owner.frag:  # as glslViewer defines them
            defines = {"SCENE_CUBEMAP": "u_cubeMap", "SCENE_SH_ARRAY": "u_SH"} | defines
        return cls(
            (obj and obj.shading) or scene.shading,
            (obj and obj.lighting) or scene.lighting,
            _stages(owner),
            scene.include,
            tuple((name, macro_text(value)) for name, value in defines.items()) if defines else (),
            tuple((scene.bind | obj.bind if obj else scene.bind).items()),
            tuple(buffer.name for buffer in scene.buffers),
            _channel_types(scene.parameters | obj.parameters if obj else scene.parameters),
        )

    def without(self, stage: str) -> "Shaders":
        """Return these with the stock shader for one stage."""
        return self._replace(stages=tuple(own for own in self.stages if own[0] != stage))

    @property
    def vert(self) -> Path | None:
        return dict(self.stages).get("vert")

    @property
    def frag(self) -> Path | None:
        return dict(self.stages).get("frag")

    @property
    def between(self) -> list[tuple[str, Path]]:
        """The stages between those two.

        They take whole triangles, and pass on only their own varyings.
        """
        return [(stage, path) for stage, path in self.stages if stage not in ("vert", "frag")]

    @property
    def has_patches(self) -> bool:
        return "tese" in dict(self.stages)

    @property
    def files(self) -> list[Path]:
        """The user's own, without what they include."""
        own = [path for _, path in self.stages]
        return [*own, self.lighting] if isinstance(self.lighting, Path) else own


def macro_text(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if not (text.isascii() and text.isprintable()) or re.search(r"//|/\*|\\", text):
        raise ShaderError(f"a macro's value must be one line of GLSL with no comment, not {text!r}")
    return text


def _channel_types(parameters: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """Shadertoy declares each channel as what it holds. One picture may be a cube's cross too."""
    channels = {name: value for name, value in parameters.items() if name.startswith("iChannel")}
    return tuple((name, type_) for name, value in channels.items() if (type_ := _type_of(value)))


def _type_of(value: object) -> str | None:
    if isinstance(value, list | tuple):
        return "samplerCube"
    if not isinstance(value, str | Path):
        return "sampler3D" if getattr(value, "ndim", 0) == 4 else None
    if Path(value).is_dir():
        is_six = sum(file.name[0] != "." for file in Path(value).iterdir()) in (6, 7)
        return "samplerCube" if is_six else "sampler3D"
    return "sampler3D" if Path(value).suffix.lower() in (".bin", ".npy") else None


def _stages(owner: Scene | Object) -> tuple[tuple[str, Path], ...]:
    return tuple([(stage, path) for stage in STAGES if (path := getattr(owner, stage))])
