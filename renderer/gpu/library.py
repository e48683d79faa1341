"""Compiled programs, kept for as long as their files stay the same."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import moderngl

from renderer.errors import ShaderError
from renderer.glsl.program import PASSES, Macros, Shaders, screen_program, surface_program, survey
from renderer.glsl.source import Reader, contents
from renderer.gpu.programs import Program

T = TypeVar("T")
_KEPT = 32  # choices of shaders


class Edition:
    """One choice of shaders, as its files were at one time, and the programs made from them for each pass."""

    def __init__(self, ctx: moderngl.Context, shaders: Shaders, previous: "Edition | None") -> None:
        self.ctx, self.shaders = ctx, shaders
        self.programs: dict[tuple[str, Macros], Program] = {}
        self.error: ShaderError | None = None
        # The last one that worked.
        self.previous: Edition | None = previous.previous if previous and previous.error else previous
        if self.previous:
            self.previous.previous = None
        self.reader = shaders.reader()
        try:
            self.traits = survey(shaders, self.reader)
        except ShaderError as error:
            self.error = error.with_traceback(None)

    def program(self, output: str, macros: Macros) -> Program:
        if (output, macros) not in self.programs:
            text = surface_program(self.shaders, self.reader, output, macros, self.ctx.version_code)
            self.programs[output, macros] = Program(self.ctx, text)
        return self.programs[output, macros]


class Library:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._editions: dict[Shaders, Edition] = {}
        self._screen: dict[Hashable, tuple[Program, moderngl.VertexArray]] = {}
        self._in_use: dict[Shaders, Edition] = {}
        self._errors: list[ShaderError] | None = None  # a list while errors are forgiven
        self._suspect: Edition | None = None

    def start_frame(self) -> None:
        """Look at the files again when they are next needed."""
        self._in_use = {}

    def files(self) -> set[Path]:
        """Return the user's files that the last frame needed, or looked for in vain."""
        return {path for shaders in self._in_use for path in self._editions[shaders].reader.files}

    def edition(self, shaders: Shaders) -> Edition:
        edition = self._in_use.get(shaders)
        if edition is None:
            edition = self._in_use[shaders] = self._workable(self._newest(shaders))
        self._suspect = edition
        return edition

    def forgiving(self, draw: Callable[[], T]) -> tuple[T, list[ShaderError]]:
        """Call `draw` with each broken shader replaced by its last working edition, or else by a stock one."""
        try:
            while True:
                self._errors, self._suspect = [], None
                try:
                    return draw(), list({str(error): error for error in self._errors}.values())
                except ShaderError as error:
                    if self._suspect is None or self._suspect.error or not self._suspect.reader.files:
                        raise
                    self._suspect.error = error.with_traceback(None)
                    self.start_frame()  # so that the next try chooses its editions anew
        finally:
            self._errors = None

    def retry(self) -> None:
        """Give broken shaders another chance, after a change to something other than their files."""
        for shaders, edition in self._editions.items():
            if edition.error:
                self._editions[shaders] = Edition(self._ctx, shaders, edition)

    def run_screen(self, name: str, macros: Macros = (), **uniforms: Any) -> None:
        """Run passes/<name>.frag over the viewport."""
        if (name, macros) not in self._screen:
            program = Program(self._ctx, screen_program(PASSES / f"{name}.frag", Reader(), macros, 330))
            self._screen[name, macros] = program, self._ctx.vertex_array(program.gl, [])
        program, triangle = self._screen[name, macros]
        program.set(**uniforms)
        triangle.render(moderngl.TRIANGLES, 3)

    def _newest(self, shaders: Shaders) -> Edition:
        edition = self._editions.pop(shaders, None)
        if edition is None or any(contents(path) != data for path, data in edition.reader.files.items()):
            edition = Edition(self._ctx, shaders, edition)
        self._editions[shaders] = edition
        if len(self._editions) > _KEPT + len(self._in_use):
            del self._editions[next(iter(self._editions))]
        return edition

    def _workable(self, edition: Edition) -> Edition:
        if edition.error is None:
            return edition
        if self._errors is None:
            raise ShaderError(*edition.error.args)
        self._errors.append(edition.error)
        if edition.previous and not edition.previous.error:
            return edition.previous
        return self.edition(Shaders(edition.shaders.shading))
