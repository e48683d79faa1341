"""Noticing that the driver has cut a shader's loops short, which it does without an error."""

from typing import NamedTuple

import moderngl

from renderer.scene.shaders import Shaders

MOST_TURNS = 65_535


class Flag(NamedTuple):
    """One texel, which passes/write_counted_screen.glsl sets."""

    texture: moderngl.Texture

    def use(self, unit: int) -> None:
        self.texture.bind_to_image(unit, read=False)


class CutLoops:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        is_llvmpipe = "llvmpipe" in ctx.info["GL_RENDERER"]
        self.can_happen = is_llvmpipe and "GL_ARB_shader_image_load_store" in ctx.extensions
        self._flags: dict[Shaders, Flag] = {}
        self._in_use: set[Shaders] = set()

    def flag_for(self, shaders: Shaders) -> Flag:
        if shaders not in self._flags:
            self._flags[shaders] = Flag(self._ctx.texture((1, 1), 1, bytes(4), dtype="f4"))
        elif shaders not in self._in_use:
            self._flags[shaders].texture.write(bytes(4))
        self._in_use.add(shaders)
        return self._flags[shaders]

    def start_frame(self) -> None:
        if self._in_use:
            self._flags = {shaders: self._flags[shaders] for shaders in self._in_use}
        self._in_use = set()

    def were_cut(self, shaders: Shaders) -> bool:
        """Say whether it happened in the last frame that drew with some shaders."""
        if shaders not in self._flags:
            return False
        self._ctx.memory_barrier()
        return any(self._flags[shaders].texture.read())
