"""Compiled programs, kept for as long as their files stay the same."""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import moderngl

from renderer.errors import ShaderError
from renderer.glsl import visibility
from renderer.glsl.program import ProgramText, screen_program, surface_program
from renderer.glsl.source import Driver, contents
from renderer.glsl.stage import PASSES
from renderer.glsl.stages import reader_for
from renderer.glsl.traits import Traits, survey
from renderer.gpu import raw
from renderer.gpu.cut_loops import CutFlag, may_cut_loops
from renderer.gpu.programs import Program
from renderer.scene.shaders import Macros, Shaders

if TYPE_CHECKING:  # the stock shaders need none of it, and start sooner without
    from renderer.glsl.feeding.options import Measured, Options

T = TypeVar("T")
_KEPT = 32  # choices of shaders


class ShaderVersion:
    """One choice of shaders, as its files were at one time, and the programs made from them for
    each pass.
    """

    def __init__(self, shaders: Shaders, driver: Driver, previous: "ShaderVersion | None") -> None:
        self.shaders = shaders
        self.programs: dict[tuple[str, Macros], Program] = {}
        self.error: ShaderError | None = None
        self.measured: Measured | None = None  # by render/measuring, before anything is drawn
        if previous and previous.error:
            previous = previous.previous
        self.previous: ShaderVersion | None = previous  # the last one that worked
        if self.previous:
            self.previous.previous = None
        self.reader = reader_for(shaders, driver)
        try:
            self.traits = survey(shaders, self.reader)
        except ShaderError as error:
            self.error = error.with_traceback(None)

    @cached_property
    def options(self) -> "Options":
        """How the user's stages might be fed."""
        from renderer.glsl.feeding.program import options_for

        return options_for(self.shaders, self.reader)

    @property
    def is_stale(self) -> bool:
        return any(contents(path) != data for path, data in self.reader.files.items())

    @property
    def cut_flags(self) -> list[CutFlag]:
        return [program.cut_flag for program in self.programs.values() if program.cut_flag]

    @property
    def had_loops_cut(self) -> bool:
        """Whether the driver has cut any short in this frame."""
        return any(flag.is_set for flag in self.cut_flags)

    def programs_for(self, output: str) -> list[Program]:
        """Return those that have been linked so far for one kind of pass."""
        return [program for (own, _), program in self.programs.items() if own == output]


class ProgramCache:
    def __init__(self, ctx: moderngl.Context, white: moderngl.Texture) -> None:
        self._ctx, self._white = ctx, white
        self._versions: dict[Shaders, ShaderVersion] = {}
        self._screen: dict[Hashable, tuple[Program, moderngl.VertexArray]] = {}
        self._in_use: dict[Shaders, ShaderVersion] = {}
        self._errors: list[ShaderError] | None = None  # a list while errors are forgiven
        self._suspect: ShaderVersion | None = None

    @cached_property
    def glsl_version(self) -> int:
        """The newest that the driver compiles.

        NVIDIA's says that it is 3.3 when asked for that, and takes 4.6.
        """
        newer = range(460, max(self._ctx.version_code, 390), -10)
        compiled = (
            version
            for version in newer
            if raw.compiles(self._ctx, f"#version {version}\nvoid main() {{}}")
        )
        return next(compiled, self._ctx.version_code)

    def driver_for(self, shaders: Shaders) -> Driver:
        """Only a user's shader needs the driver to be asked."""
        if not shaders.files:
            return Driver(330)
        return Driver(self.glsl_version, self._ctx.extensions, may_cut_loops(self._ctx))

    def start_frame(self) -> None:
        """Look at the files again when they are next needed."""
        for version in self._in_use.values():
            for flag in version.cut_flags:
                flag.start_frame()
        self._in_use = {}

    def files(self) -> set[Path]:
        """Return the user's files that the last frame needed, or looked for in vain."""
        return {path for shaders in self._in_use for path in self._versions[shaders].reader.on_disk}

    def version_of(self, shaders: Shaders) -> ShaderVersion:
        """Return some shaders as their files were when this frame first asked."""
        version = self._in_use.get(shaders)
        if version is None:
            version = self._in_use[shaders] = self._workable(self._newest(shaders))
        self._suspect = version
        return version

    def traits_of(self, shaders: Shaders) -> Traits:
        return self.version_of(shaders).traits

    def program(self, shaders: Shaders, output: str, macros: Macros) -> Program:
        """Return the program that draws meshes with some shaders, and writes what
        passes/write_<output>.glsl says.
        """
        version = self.version_of(shaders)
        if (program := version.programs.get((output, macros))) is None:
            if output in visibility.PROGRAMS:
                text = visibility.PROGRAMS[output](version.shaders, version.reader, macros)
            else:
                text = surface_program(version.shaders, version.reader, output, macros)
            program = version.programs[output, macros] = self.link(text)
            if program.parameters:
                program.feed((version.measured or version.options).feeds)
        return program

    def link(self, text: ProgramText) -> Program:
        return Program(self._ctx, text, self._white)

    def forgiving(self, draw: Callable[[], T]) -> tuple[T, list[ShaderError]]:
        """Call `draw` with each broken shader replaced by its last working version, or else by a
        stock one.
        """
        try:
            while True:
                self._errors, self._suspect = [], None
                try:
                    return draw(), list({str(error): error for error in self._errors}.values())
                except ShaderError as error:
                    suspect = self._suspect
                    if suspect is None or suspect.error or not suspect.reader.files:
                        raise
                    suspect.error = error.with_traceback(None)
                    self.start_frame()  # so that the next try chooses its versions anew
        finally:
            self._errors = None

    def retry(self) -> None:
        """Give broken shaders another chance, after a change to something other than their
        files.
        """
        for shaders, version in self._versions.items():
            if version.error:
                self._versions[shaders] = ShaderVersion(shaders, self.driver_for(shaders), version)

    def run_screen(self, name: str, macros: Macros = (), **uniforms: object) -> None:
        """Run passes/<name>.frag over the viewport."""
        if (name, macros) not in self._screen:
            program = self.link(screen_program(PASSES / f"{name}.frag", macros))
            self._screen[name, macros] = program, self._ctx.vertex_array(program.gl, [])
        program, triangle = self._screen[name, macros]
        program.bind(uniforms)
        triangle.render(moderngl.TRIANGLES, 3)

    def _newest(self, shaders: Shaders) -> ShaderVersion:
        version = self._versions.pop(shaders, None)
        if version is None or version.is_stale:
            version = ShaderVersion(shaders, self.driver_for(shaders), version)
        self._versions[shaders] = version
        if len(self._versions) > _KEPT + len(self._in_use):
            del self._versions[next(iter(self._versions))]
        return version

    def _workable(self, version: ShaderVersion) -> ShaderVersion:
        if version.error is None:
            return version
        if self._errors is None:
            raise ShaderError(*version.error.args)
        self._errors.append(version.error)
        if version.previous and not version.previous.error:
            return version.previous
        return self.version_of(Shaders(version.shaders.shading))
