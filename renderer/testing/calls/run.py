"""Putting a file together with passes/call.frag, and running it."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererWarning, ShaderError, suggest
from renderer.glsl.code import Code
from renderer.glsl.declarations import RENAMED, declarations, restated
from renderer.glsl.parameters import check_names
from renderer.glsl.program import as_plain_globals, screen_program
from renderer.glsl.signatures import Block, blocks, signatures
from renderer.glsl.source import Line, Reader, shown, text_of
from renderer.glsl.stage import PASSES, Stage
from renderer.glsl.stages import reader_for
from renderer.gpu.device import Gpu
from renderer.render.inspect.call import run_calls
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders
from renderer.testing.calls import macros
from renderer.testing.calls.arguments import Call, packed, unpacked, variables_of
from renderer.testing.calls.overloads import overloads_of, readings, spelling

_HARNESS = PASSES / "call.frag"
_DERIVATIVES = ("dFdx", "dFdy", "fwidth")


class ShaderFile:
    """`scene.frag`, compiled with the scene's includes, defines and parameters.

    `ending` is read as if the file ended with it, so it can use the file's macros.
    """

    def __init__(self, gpu: Gpu, scene: Scene, ending: Sequence[Line] = ()) -> None:
        self._gpu = gpu
        self._scene = scene
        self._path = Path(scene.frag or "")
        self._shaders = Shaders.of(scene)
        plain = reader_for(self._shaders, gpu.programs.driver_for(self._shaders))
        self._reader = _ReaderWithEnding(plain, self._path, ending)
        lines = self._stage().lines
        self._text = text_of(lines)
        uniforms = {found.name for found in declarations(lines) if found.storage == "uniform"}
        check_names(scene.parameters, uniforms)

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        __tracebackhide__ = True
        if not (overloads := overloads_of(function, self._text)):
            return self._call_macro(function, arguments)
        try:
            best, *rivals = readings(overloads, self._text, arguments)
        except ValueError as error:
            raise ShaderError(*(f"{shown(self._path)}: {line}" for line in error.args)) from None
        result = self._run(best)
        # Which was meant does not matter where they agree, as those that go by component do.
        if differing := [call for call in rivals if not _agree(self._run(call), result)]:
            names = [spelling(call.signature) for call in (best, *differing)]
            raise ShaderError(
                f"{shown(self._path)}: these arguments fit {' and '.join(names)}, "
                f'whose results differ; name the one that you mean, as in "{names[0]}"'
            )
        return result

    def _call_macro(self, function: str, arguments: Sequence[Any]) -> Any:
        __tracebackhide__ = True
        included = self._stage().text.included
        written = [line for path in included for line in self._reader.lines(path)]
        defined = macros.definitions(written)
        name = function.partition("(")[0].strip()
        if name not in defined or self._reader.ending:
            if overloads_of(function, text_of(written)):
                raise ShaderError(
                    f"{shown(self._path)}: '{function}' is under an #if that is false; "
                    "give `defines`, or include it from a file that has the #version it asks for"
                )
            every = signatures(self._text)
            known = map(spelling, every) if "(" in function else (each.name for each in every)
            advice = suggest(function, [each.removeprefix(RENAMED) for each in (*known, *defined)])
            raise ShaderError(f"{shown(self._path)}: it defines no function '{function}'{advice}")

        def ask(question: str, ending: list[Line]) -> Any:
            return ShaderFile(self._gpu, self._scene, ending).call(question, ())

        functions = macros.as_functions(function, defined[name], arguments, self._text, ask)
        return ShaderFile(self._gpu, self._scene, functions).call(function, arguments)

    def _stage(self) -> Stage:
        return Stage("frag", self._path, self._shaders, self._reader, ())

    def _run(self, call: Call) -> Any:
        statements, results = self._statements(call)
        stored = [
            number
            for name, parts in results.items()
            for block in parts
            for number in _numbers(name, block)
        ]
        if not stored:
            raise ShaderError(
                f"{shown(self._path)}: {spelling(call.signature)} "
                "returns nothing and has no `out` parameter"
            )
        statements += [f"renderer_store({number})" for number in stored]

        stage = self._stage()
        takes_derivatives = self._warn_of_derivatives(stage.lines, call)
        # A shader's own main() may use what only a vertex or a geometry shader has.
        lines = restated(
            stage.lines,
            lambda found: "" if (found.storage, found.name) == ("function", "main") else None,
        )
        stage.lines = as_plain_globals(lines, ("in", "out")) + _samplers(call)
        stage.macros["RENDERER_CALL"] = "; ".join([*statements, ""])
        stage.follow_with(_HARNESS)
        uniforms = {**self._scene.parameters, **call.pictures}
        program = screen_program(stage)
        inputs = packed(call)
        words = run_calls(self._gpu, program, uniforms, inputs, len(stored), takes_derivatives)
        columns = iter(words.T)
        values = [unpacked(parts, columns, call.shape) for parts in results.values()]
        return values[0] if len(values) == 1 else tuple(values)

    def _statements(self, call: Call) -> tuple[list[str], dict[str, list[Block]]]:
        """Return the GLSL that makes a call, and the variables that then hold its results."""
        signature = call.signature
        variables = variables_of(call.signature)
        statements = [
            f"{it.type} {name}" for name, it in variables.items() if name not in call.pictures
        ]
        statements += [
            f"renderer_load({number})"
            for name, block, _ in call.inputs
            for number in _numbers(name, block)
        ]
        statements.append(f"{signature.name}({', '.join(variables)})")
        types = {name: it.type for name, it in variables.items() if it.direction != "in"}
        if signature.result != "void":
            statements[-1] = f"{signature.result} renderer_result = {statements[-1]}"
            types = {"renderer_result": signature.result} | types
        return statements, {name: list(blocks(type_, self._text)) for name, type_ in types.items()}

    def _warn_of_derivatives(self, lines: list[Line], call: Call) -> bool:
        words = Code(lines).words_reached_from(call.signature.name)
        used = sorted(word for word in words if word.startswith(_DERIVATIVES))
        if used and call.signature.name != macros.QUESTION:
            warnings.warn(
                f"{shown(self._path)}: {spelling(call.signature)} may use {' and '.join(used)}, "
                "which is 0 here, since a call has no neighbouring pixels",
                RendererWarning,
                stacklevel=5,
            )
        return bool(used)


class _ReaderWithEnding(Reader):
    def __init__(self, plain: Reader, path: Path, ending: Sequence[Line]) -> None:
        vars(self).update(vars(plain))
        self._path, self.ending = path, ending

    def lines(self, path: Path) -> list[Line]:
        return [*super().lines(path), *(self.ending if path == self._path else ())]


def _samplers(call: Call) -> list[Line]:
    """A sampler cannot be a variable, so it is a uniform, set as if the user had declared it."""
    variables = variables_of(call.signature)
    return [
        Line(f"uniform {variables[name].type} {name};", Path("call_glsl")) for name in call.pictures
    ]


def _numbers(variable: str, block: Block) -> list[str]:
    return [variable + block.access.format(*index) for index in np.ndindex(block.shape)]


def _agree(one: Any, other: Any) -> bool:
    if isinstance(one, tuple | dict) or isinstance(other, tuple | dict):
        return False
    return np.array_equal(one, other, equal_nan=True)
