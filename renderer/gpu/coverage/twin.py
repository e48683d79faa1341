"""A twin that is linked, and takes its inputs from the program that it copies.

moderngl cannot link it, since its attributes must be where that program's vertex arrays have them.
"""

import copy
import ctypes
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.glsl.coverage.probes import CoverageProbe
from renderer.glsl.coverage.twins import GROUP, TwinText
from renderer.gpu.raw import function

_SHADER_TYPES = {"vert": 0x8B31, "tesc": 0x8E88, "tese": 0x8E87, "geom": 0x8DD9, "frag": 0x8B30}
_COMPILE_STATUS, _LINK_STATUS, _VALIDATE_STATUS = 0x8B81, 0x8B82, 0x8B83
_ACTIVE = {"Uniform": 0x8B86, "Attrib": 0x8B89}
_KNOWN = "renderer_Known"


class Twin:
    def __init__(self, original: moderngl.Program, text: TwinText) -> None:
        self.kind, self._probes, self._ctx = text.kind, text.probes, original.ctx
        members: dict[str, Any] = {name: original[name] for name in original}
        self.glo = _link(self._ctx, text.sources, members)
        self._uniforms = [
            (member, own)
            for name, member in members.items()
            if isinstance(member, moderngl.Uniform) and (own := self._own_uniform(name, member))
        ]
        self._blocks = [
            (member, own)
            for name, member in members.items()
            if isinstance(member, moderngl.UniformBlock) and (own := self._own_block(name, member))
        ]
        # The compiler has dropped these from the original, where no output depends on them.
        self.unfed = {*self._inputs()} - {*members, _KNOWN}
        self._known = np.zeros((len(text.probes) // GROUP + 1) * GROUP, bool)
        self._missing = {n: probe for n, probe in enumerate(text.probes) if probe}

    def lacks_any(self, reached: set[CoverageProbe]) -> bool:
        """Take note of what other programs have reached, and say whether anything is left."""
        self._missing = {n: probe for n, probe in self._missing.items() if probe not in reached}
        self._known[:] = True
        self._known[list(self._missing)] = False
        return bool(self._missing)

    def use(self) -> None:
        """Make it the current program, with the inputs that the original now has."""
        for original, own in self._uniforms:
            own.write(original.read())
        for block, own_block in self._blocks:
            own_block.binding = block.binding
        function(self._ctx, "glUseProgram", None, c_uint)(self.glo)
        words = np.packbits(self._known, bitorder="little").tobytes()
        upload = function(self._ctx, "glUniform3uiv", None, c_int, c_int, c_void_p)
        upload(self._location(_KNOWN), len(self._known) // GROUP, words)

    def can_draw(self) -> bool:
        """A sampler that nothing has set may share its texture unit with one of another type."""
        if not self.unfed:
            return True
        function(self._ctx, "glValidateProgram", None, c_uint)(self.glo)
        return bool(_status(self._ctx, "Program", self.glo, _VALIDATE_STATUS))

    def probes_in(self, news: NDArray[np.uint32]) -> set[CoverageProbe]:
        """Read the pixels that it has drawn: three words of bits, and their group from 1."""
        found = set()
        for group in range(len(self._known) // GROUP):
            words = np.bitwise_or.reduce(news[news[:, 3] == group + 1, :3], axis=0)
            bits = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))
            found |= {self._missing.get(group * GROUP + bit) for bit in bits.tolist()}
        return set(filter(None, found))

    def _location(self, name: str) -> int:
        ask = function(self._ctx, "glGetUniformLocation", c_int, c_uint, c_char_p)
        return int(ask(self.glo, name.encode()))

    def _own_uniform(self, name: str, original: Any) -> Any:
        own = copy.copy(original)
        own.program_obj, own.location = self.glo, self._location(name)
        return own if own.location >= 0 else None

    def _own_block(self, name: str, original: Any) -> Any:
        own = copy.copy(original)
        ask = function(self._ctx, "glGetUniformBlockIndex", c_int, c_uint, c_char_p)
        own.program_obj, own.index = self.glo, ask(self.glo, name.encode())
        return own if own.index >= 0 else None

    def _inputs(self) -> Iterator[str]:
        """Yield the name of each attribute that it reads, and each uniform outside a block."""
        name, unused = ctypes.create_string_buffer(1024), c_int()
        for kind, count in _ACTIVE.items():
            ask = function(self._ctx, f"glGetActive{kind}", None, *[c_uint] * 3, *[c_void_p] * 4)
            for index in range(_status(self._ctx, "Program", self.glo, count)):
                ask(self.glo, index, len(name), None, byref(unused), byref(unused), name)
                text = name.value.decode().removesuffix("[0]")
                if not text.startswith("gl_") and (kind == "Attrib" or self._location(text) >= 0):
                    yield text


def _link(ctx: moderngl.Context, sources: dict[str, str], members: dict[str, Any]) -> int:
    program: int = function(ctx, "glCreateProgram", c_uint)()
    for kind, source in sources.items():
        shader = function(ctx, "glCreateShader", c_uint, c_uint)(_SHADER_TYPES[kind])
        give_source = function(ctx, "glShaderSource", None, c_uint, c_uint, c_void_p, c_void_p)
        give_source(shader, 1, byref(c_char_p(f"{source}\n".encode())), None)
        function(ctx, "glCompileShader", None, c_uint)(shader)
        function(ctx, "glAttachShader", None, c_uint, c_uint)(program, shader)
        function(ctx, "glDeleteShader", None, c_uint)(shader)  # once its program has gone
        _check(ctx, "Shader", shader, _COMPILE_STATUS)
    bind = function(ctx, "glBindAttribLocation", None, c_uint, c_uint, c_char_p)
    for name, member in members.items():
        if isinstance(member, moderngl.Attribute) and not name.startswith("gl_"):
            bind(program, member.location, name.encode())
    function(ctx, "glLinkProgram", None, c_uint)(program)
    _check(ctx, "Program", program, _LINK_STATUS)
    return program


def _status(ctx: moderngl.Context, kind: str, name: int, which: int) -> int:
    value = c_int()
    function(ctx, f"glGet{kind}iv", None, c_uint, c_uint, c_void_p)(name, which, byref(value))
    return value.value


def _check(ctx: moderngl.Context, kind: str, name: int, which: int) -> None:
    if not _status(ctx, kind, name, which):
        log = ctypes.create_string_buffer(4096)
        ask = function(ctx, f"glGet{kind}InfoLog", None, c_uint, c_int, c_void_p, c_void_p)
        ask(name, len(log), None, log)
        first_line = log.value.decode(errors="replace").partition("\n")[0]
        raise ShaderError(f"it does not compile with probes: {first_line}")
