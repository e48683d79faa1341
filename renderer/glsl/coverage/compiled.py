"""The lines that a driver compiles, of a stage that other code has handed to it."""

from collections.abc import Collection
from pathlib import Path

from renderer.glsl.preprocess import Preprocessor
from renderer.glsl.source import Line, Reader, split_lines
from renderer.scene.shaders import STAGES, Shaders


def source_lines(kind: str, source: str) -> list[Line]:
    return split_lines(_name_of(kind), source)


def preprocessed(kind: str, lines: list[Line], extensions: Collection[str]) -> list[Line]:
    """Drop false branches and expand macros. Every line keeps its file and its number."""
    return _DriversPreprocessor(kind, lines, extensions).read(_name_of(kind))


def _name_of(kind: str) -> Path:
    return Path(f"<{STAGES[kind].name} shader>")


class _DriversPreprocessor(Preprocessor):
    """Knows only the macros that a driver defines, and none of those that we do as a host."""

    def __init__(self, kind: str, lines: list[Line], extensions: Collection[str]) -> None:
        super().__init__(_OneText(lines), kind, Shaders(), {})
        defined = (*extensions, "GL_core_profile", "GL_FRAGMENT_PRECISION_HIGH")
        self._tested = {name: f"{name} 1" for name in defined}

    def _meet_hosts(self, path: Path) -> None:
        """A driver has none."""


class _OneText(Reader):
    def __init__(self, lines: list[Line]) -> None:
        super().__init__()
        self._lines = lines

    def lines(self, path: Path) -> list[Line]:
        return self._lines
