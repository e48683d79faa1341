"""One stage of a program while it is being put together."""

from pathlib import Path

from renderer import bundled
from renderer.glsl.declarations import declarations
from renderer.glsl.dialects import rename
from renderer.glsl.preprocess import FEATURES, Preprocessor
from renderer.glsl.source import Line, Reader, text_of
from renderer.glsl.stages import StageText, read_stage
from renderer.glsl.zeroing import zeroed
from renderer.scene.shaders import Macros, Shaders, macro_text

PASSES = bundled.SHADERS / "passes"


class Stage:
    def __init__(
        self, kind: str, path: Path, shaders: Shaders, reader: Reader, macros: Macros
    ) -> None:
        self.kind = kind
        self.path = path
        self._shaders = shaders
        self._reader = reader
        self.macros: dict[str, object] = {**dict(macros), "RENDERER_FRAGMENT": kind == "frag"}
        self.text: StageText = read_stage(kind, path, shaders, reader, self.macros)
        self.lines = list(self.text.lines)
        self._included = set(self.text.included)

    def read(self, path: Path) -> list[Line]:
        """Return a built-in file, less the includes that this stage already has."""
        preprocessor = Preprocessor(self._reader, self.kind, self._shaders, self.macros)
        preprocessor.included = self._included
        return [line for line in preprocessor.read(path) if line.directive[0] != "version"]

    def follow_with(self, path: Path, main: str | None = None) -> None:
        """Add a built-in file. If that has a main(), the one before it gets another name."""
        if main:
            self.lines = rename(self.lines, {"main": main})
        self.lines = self.lines + self.read(path)

    def finish(self, version: int) -> list[Line]:
        extensions: list[Line] = []
        lines: list[Line] = []
        known = declarations(self.text.lines) if self.text.users else []
        for line in zeroed(self.lines, known, self.kind):
            directive, argument = line.directive
            if line.path == FEATURES and (name := argument.split(" ")[0]) in self.macros:
                line = line._replace(code=f"#define {name} {macro_text(self.macros[name])}")
            # They must come before any code.
            (extensions if directive == "extension" else lines).append(line)
        text = text_of(lines)
        header = [
            Line(f"#define {name} {macro_text(value)}")
            for name, value in self.macros.items()
            # A switch that is off stays undefined.
            if name.startswith("RENDERER_") and name in text and value is not False
        ]
        return [Line(f"#version {version} core"), *extensions, *header, *lines]
