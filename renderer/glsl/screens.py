"""The user's shaders that run once for each pixel, with no mesh: buffers, the canvas, and
post-processing.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.formats.shadertoy import main_tab, tab_named
from renderer.glsl.channels import Channel, buffer_name
from renderer.glsl.projects.isf import SizeFormula
from renderer.glsl.sections import buffer_of
from renderer.glsl.source import shown
from renderer.glsl.traits import Traits
from renderer.scene.buffers import MAX_BUFFERS, Buffer
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders

_SIX_FACES = 1024, 6 * 1024  # as hosts/shadertoy_cube.glsl draws them


class ScreenPass(NamedTuple):
    shaders: Shaders
    # A buffer's. A canvas has one if it is drawn as that buffer too, and reads its last frame.
    name: str = ""
    size: tuple[int, int] | float | SizeFormula = 1.0  # in pixels, or as a share of the picture's
    parameters: Mapping[str, object] = {}  # laid over the scene's
    in_bytes: bool = False  # a buffer holds 8 bits a channel, and not floats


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
    in_use = [canvas.shaders] if canvas else on_meshes
    owners = {shaders.frag: shaders for shaders in in_use if shaders.frag}
    for frag, owner in sorted(owners.items()):
        buffers += _isf_buffers(owner, traits_of(owner))
        sections = traits_of(owner).sections
        owner = owner._replace(buffers=(*owner.buffers, *filter(None, map(buffer_of, sections))))
        for section, size in sections.items():
            if name := buffer_of(section):
                buffers.append(ScreenPass(_alone(owner, "buffer", frag, section), name, size))
            elif section == "POSTPROCESSING":
                post.append(ScreenPass(_alone(owner, "post", frag, section)))
            elif scene.objects:  # as in glslViewer, a canvas has no background
                canvas = ScreenPass(_alone(owner, "canvas", frag, section))
    for path in scene.post:
        post.append(ScreenPass(_alone(Shaders.of(scene), "post", path, "POSTPROCESSING")))
    readers = [*owners.values(), *(each.shaders for each in (*buffers, *post))]
    buffers += _channel_buffers(readers, traits_of)
    if canvas and canvas.shaders.frag and not scene.objects:
        canvas = canvas._replace(name=_own_buffer(canvas.shaders.frag, traits_of(canvas.shaders)))
    return ScreenPasses(buffers, canvas, post)


def _own_buffer(frag: Path, traits: Traits) -> str:
    if traits.isf_passes:
        return traits.isf_passes[-1].target
    name = buffer_name(main_tab(frag))
    return name if name in traits.earlier_passes else ""


def _isf_buffers(owner: Shaders, traits: Traits) -> list[ScreenPass]:
    def shaders(index: int) -> Shaders:
        return owner._replace(shading="buffer", defines=(*owner.defines, ("PASSINDEX", str(index))))

    return [
        ScreenPass(shaders(index), each.target, each.size, in_bytes=each.in_bytes)
        for index, each in enumerate(traits.isf_passes)
        if each.target
    ]


def _channel_buffers(
    readers: list[Shaders], traits_of: Callable[[Shaders], Traits]
) -> list[ScreenPass]:
    """Return a buffer for each shader that a channel reads, directly or through others.

    Each comes after those that it reads, except that Shadertoy's tabs run from A to D.
    """
    files: dict[str, Path] = {}
    buffers: list[ScreenPass] = []

    def drawn_channels(shaders: Shaders) -> dict[str, Channel]:
        channels = traits_of(shaders).channels
        return {name: each for name, each in channels.items() if each.source == "shader"}

    def follow(reader: Shaders) -> None:
        for sampler, channel in drawn_channels(reader).items():
            file, name = channel.files[0], buffer_name(channel.files[0])
            if files.get(name, file) != file:
                raise ShaderError(
                    f"{shown(file)}: channels read {shown(files[name])} too; rename one"
                )
            if name in files:
                continue
            files[name] = file
            if len(files) > MAX_BUFFERS:
                raise ShaderError(
                    f"{shown(file)}: {sampler} is past the limit of {MAX_BUFFERS} buffers"
                )
            shaders = reader._replace(shading="buffer")
            own: dict[str, Channel] = {}
            if file != main_tab(reader.frag or file):
                # What the scene sets or binds is meant for the picture, or for missing media.
                shaders = _alone(shaders, "buffer", file)
                own = drawn_channels(shaders)
                bind = tuple(pair for pair in shaders.bind if pair[0] not in own)
                shaders = shaders._replace(bind=bind)
            follow(shaders)
            unset = dict.fromkeys(own)
            size = _SIX_FACES if channel.type == "samplerCube" else 1.0
            buffers.append(ScreenPass(shaders, name, size, unset, in_bytes=channel.in_bytes))

    for reader in readers:
        follow(reader)
    if all(tab_named(file) for file in files.values()):
        buffers.sort(key=lambda each: tab_named(files[each.name]) or "")
    return buffers


def _buffer_pass(scene: Scene, buffer: Buffer) -> ScreenPass:
    own = scene.replace(defines=scene.defines | buffer.defines, bind=scene.bind | buffer.bind)
    # What it binds is not set.
    own.parameters = scene.parameters | dict.fromkeys(buffer.bind) | buffer.parameters
    shaders = _alone(Shaders.of(own), "buffer", buffer.frag)
    return ScreenPass(shaders, buffer.name, buffer.size, own.parameters)


def _alone(shaders: Shaders, role: str, frag: Path, *macros: str) -> Shaders:
    defines = (*shaders.defines, *((macro, "1") for macro in macros))
    return shaders._replace(shading=role, stages=(("frag", frag),), defines=defines)
