"""The user's shaders that run once for each pixel, with no mesh: buffers, the canvas, and
post-processing.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from renderer.glsl.sections import buffer_of
from renderer.glsl.traits import Traits
from renderer.scene.buffers import Buffer
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders


class ScreenPass(NamedTuple):
    shaders: Shaders
    name: str = ""  # of a buffer
    size: tuple[int, int] | float = 1.0  # in pixels, or as a share of the picture's
    parameters: Mapping[str, Any] = {}  # laid over the scene's


class ScreenPasses(NamedTuple):
    buffers: list[ScreenPass]
    canvas: ScreenPass | None  # fills the picture, behind any objects
    post: list[ScreenPass]

    @property
    def in_order(self) -> list[ScreenPass]:
        return [*self.buffers, *([self.canvas] if self.canvas else []), *self.post]


def screen_passes(
    scene: Scene, on_meshes: Iterable[Shaders], traits_of: Callable[[Shaders], Traits]
) -> ScreenPasses:
    """Return those that a scene names, and those that are sections of its fragment shaders."""
    buffers = [_buffer_pass(scene, buffer) for buffer in scene.buffers]
    canvas, post = None, []
    if scene.frag and not scene.objects:
        canvas = ScreenPass(Shaders.of(scene)._replace(shading="canvas"))
    owners = {
        shaders.frag: shaders
        for shaders in ([canvas.shaders] if canvas else on_meshes)
        if shaders.frag
    }
    for frag, owner in sorted(owners.items()):
        sections = traits_of(owner).sections
        owner = owner._replace(buffers=(*owner.buffers, *filter(None, map(buffer_of, sections))))
        for section, size in sections.items():
            if name := buffer_of(section):
                buffers.append(ScreenPass(_alone(owner, "buffer", frag, section), name, size))
            elif section == "POSTPROCESSING":
                post.append(ScreenPass(_alone(owner, "post", frag, section)))
            elif scene.objects:  # as in glslViewer, a canvas has no background
                canvas = ScreenPass(_alone(owner, "canvas", frag, section))
    post += [
        ScreenPass(_alone(Shaders.of(scene), "post", path, "POSTPROCESSING")) for path in scene.post
    ]
    return ScreenPasses(buffers, canvas, post)


def _buffer_pass(scene: Scene, buffer: Buffer) -> ScreenPass:
    own = scene.replace(defines=scene.defines | buffer.defines, bind=scene.bind | buffer.bind)
    # What it binds is not set.
    own.parameters = scene.parameters | dict.fromkeys(buffer.bind) | buffer.parameters
    return ScreenPass(
        _alone(Shaders.of(own), "buffer", buffer.frag), buffer.name, buffer.size, own.parameters
    )


def _alone(shaders: Shaders, role: str, frag: Path, *macros: str) -> Shaders:
    defines = (*shaders.defines, *((macro, "1") for macro in macros))
    return shaders._replace(shading=role, stages=(("frag", frag),), defines=defines)
