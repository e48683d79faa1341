"""Noticing that the driver has cut a shader's loops short, which it does without an error."""

import moderngl


def may_cut_loops(ctx: moderngl.Context) -> bool:
    """Say whether a driver may do that, and lets a shader tell us."""
    is_llvmpipe = "llvmpipe" in ctx.info["GL_RENDERER"]
    return is_llvmpipe and "GL_ARB_shader_image_load_store" in ctx.extensions


class CutFlag:
    """One texel, which passes/note_cut_loops.glsl sets."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._texture = ctx.texture((1, 1), 1, dtype="f4")
        self._is_of_this_frame = False

    def start_frame(self) -> None:
        self._is_of_this_frame = False

    def use(self, unit: int) -> None:
        if not self._is_of_this_frame:
            self._texture.write(bytes(4))
            self._is_of_this_frame = True
        self._texture.bind_to_image(unit, read=False)

    @property
    def is_set(self) -> bool:
        self._texture.ctx.memory_barrier()
        return self._is_of_this_frame and any(self._texture.read())
