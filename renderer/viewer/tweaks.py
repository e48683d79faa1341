"""Numbers of a shader that have been dragged. The picture has them; the file, only on request."""

from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from renderer.bundled import SHADERS
from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing
from renderer.formats.files.text import decoded, encoding_of
from renderer.glsl.source import contents, file_of, shown, unwritten

_PIXELS_A_STEP = 3
_PIXELS_A_WHOLE_STEP = 12
_BEFORE_A_SIGN = tuple("(,=*/?:<>[")


class Literal(NamedTuple):
    """A number in a line, as it was when it was taken hold of."""

    line: str
    start: int
    end: int

    def dragged(self, pixels: float) -> str:
        """Return the line with the number moved on, by about a hundredth of it for each step."""
        before = self.line[: self.start]
        text = self.line[self.start : self.end]
        after = self.line[self.end :]
        if before.endswith("-") and before[:-1].rstrip().endswith(_BEFORE_A_SIGN):
            before, text = before[:-1], f"-{text}"
        digits = text.rstrip("fFlLuU")
        value = Decimal(digits)
        suffix = text[len(digits) :]
        is_whole = digits.lstrip("-").isdigit()
        if is_whole:
            step = Decimal(1)
            steps = round(pixels / _PIXELS_A_WHOLE_STEP)
        else:
            magnitude = value.adjusted() if value else 0  # the power of ten of its first digit
            step = Decimal(1).scaleb(magnitude - 2)
            steps = round(pixels / _PIXELS_A_STEP)
        if not steps:
            return self.line
        value += steps * step
        if suffix.lower() == "u":
            value = max(value, Decimal(0))
        new = f"{value.normalize():f}"
        new += suffix if is_whole or "." in new else f".0{suffix}"
        if value < 0 and before.endswith(("-", "+")):  # or it would read as --
            new = f"({new})"
        return before + new + after


class Tweaks:
    def __init__(self) -> None:
        self._on_disk: dict[Path, bytes] = {}  # as each file was when it was first dragged in

    @property
    def paths(self) -> set[Path]:
        return set(self._on_disk)

    def set_line(self, path: Path, number: int, text: str) -> bool:
        """Replace a line, keeping every other byte. Return whether that changed it."""
        data = contents(path) or b""
        encoding = encoding_of(data)
        lines = data.decode(encoding, "replace").splitlines(keepends=True)
        if "".join(lines).encode(encoding, "replace") != data:
            raise RendererError(f"{shown(path)}: save it as UTF-8, to drag its numbers")
        if number > len(lines):
            return False
        old = lines[number - 1].splitlines()[0].removeprefix("\ufeff")
        lines[number - 1] = lines[number - 1].replace(old, text, 1)
        unwritten[path] = "".join(lines).encode(encoding)
        if unwritten[path] == self._on_disk.setdefault(path, data):
            self._drop(path)
        return old != text

    def write(self) -> None:
        for path, known in list(self._on_disk.items()):
            if path.is_relative_to(SHADERS):
                raise RendererError(f"{path.name} is bundled; copy it to make it your own")
            if file_of(path) != path:
                raise RendererError(f"{shown(path)}: a tab of an export is not written to")
            if path.read_bytes() != known:
                raise RendererError(f"{shown(path)}: not written, since it has changed meanwhile")
            with replacing(path) as scratch:
                scratch.write_bytes(unwritten[path])
            self._drop(path)

    def revert(self, paths: set[Path] | None = None) -> None:
        for path in self.paths if paths is None else self.paths & paths:
            self._drop(path)

    def changed_lines(self) -> list[str]:
        lines = []
        for path, data in self._on_disk.items():
            pairs = zip(lines_of(data), lines_of(unwritten[path]), strict=False)
            for number, (old, new) in enumerate(pairs, 1):
                if old != new:
                    lines.append(f"{shown(path)}:{number}: {new.strip()}")
        return lines

    def _drop(self, path: Path) -> None:
        del self._on_disk[path], unwritten[path]


def lines_of(data: bytes) -> list[str]:
    return decoded(data).splitlines()
