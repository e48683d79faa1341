"""What ran, gathered from any number of programs and processes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from renderer.errors import ShaderError
from renderer.glsl.coverage.folder import lines_of
from renderer.glsl.coverage.probes import CoverageProbe, with_probes


@dataclass
class Tally:
    probes: set[CoverageProbe] = field(default_factory=set)
    reached: set[CoverageProbe] = field(default_factory=set)
    compiled: set[tuple[Path, int]] = field(default_factory=set)  # lines, with probes or not
    unmeasured: set[tuple[Path, str]] = field(default_factory=set)  # a file, and the reason

    def as_plain_data(self) -> dict[str, list[list[Any]]]:
        """Return what can be sent to another process. Each row starts with a path."""
        return {
            name: [[str(path.resolve()), *rest] for path, *rest in rows]
            for name, rows in vars(self).items()
        }

    def add(self, data: dict[str, list[list[Any]]]) -> None:
        for name, rows in data.items():
            make = CoverageProbe._make if name in ("probes", "reached") else tuple
            getattr(self, name).update(make([Path(path), *rest]) for path, *rest in rows)

    def add_uncompiled(self, path: Path) -> None:
        """Count as missed whatever of a file no program held: all of it, or an `#if`'s branch."""
        lines = lines_of(path)
        try:
            probes = list(filter(None, with_probes(lines, lambda line: True)[1]))
        except ShaderError:  # its brackets match only once its `#if`s have been decided
            probes = [CoverageProbe(path, line.number) for line in lines if line.code.endswith(";")]
        self.probes.update(probe for probe in probes if (path, probe.line) not in self.compiled)
