"""Deciding which twins a program needs, and noting in the tally what they can find."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from renderer.errors import ShaderError
from renderer.glsl.coverage.compiled import preprocessed, source_lines
from renderer.glsl.coverage.folder import ShaderFolder
from renderer.glsl.coverage.tally import Tally
from renderer.glsl.coverage.twins import TwinText, twin_of
from renderer.glsl.program import ProgramText
from renderer.glsl.source import Line, shown
from renderer.glsl.stage import PASSES

_LISTS_FRAGMENTS = PASSES / "write_list.glsl"
_IGNORE_COLOR = {PASSES / f"write_{name}.glsl" for name in ("bounds", "data", "shadow", "wire")}


class Plan(NamedTuple):
    paths: set[Path]  # of the folder's files that the program holds
    twins: list[TwinText]
    # It is one of our passes that is given no value for what only the colour depends on. A twin
    # that reads such a value would take branches that the picture never does.
    ignores_color: bool = False


class Planner:
    def __init__(self, folder: ShaderFolder) -> None:
        self._folder, self.tally = folder, Tally()
        self._plans: dict[tuple[tuple[str, str], ...], Plan] = {}  # each test links its own anew

    def for_ours(self, text: ProgramText) -> Plan:
        paths = {line.path for line in text.stages.get("frag", ())}
        stages = dict(text.stages)
        if _LISTS_FRAGMENTS in paths:  # which must not be done twice
            kept = [line for line in stages["frag"] if line.path != _LISTS_FRAGMENTS]
            stages["frag"] = [*kept, Line("void main() { renderer_shade(); }")]
        return self._plan(stages)._replace(ignores_color=bool(paths & _IGNORE_COLOR))

    def for_sources(self, sources: Mapping[str, str], extensions: Collection[str]) -> Plan:
        """`sources` are by the keys of STAGES, as other code gave them to the driver."""
        key = tuple(sources.items())
        if key not in self._plans:
            stages = {kind: self._traced(kind, source) for kind, source in sources.items()}
            paths = self._paths(line for lines in stages.values() for line in lines)
            self._plans[key] = Plan(paths, [])
            try:
                if paths:
                    read = {kind: preprocessed(kind, stages[kind], extensions) for kind in stages}
                    self._plans[key] = self._plan(read)
            except ShaderError as error:
                self.excuse(paths, error.args[0])
        return self._plans[key]

    def excuse_source(self, source: str, reason: str) -> None:
        self.excuse(self._paths(self._traced("vert", source)), reason)

    def excuse(self, paths: Iterable[Path], reason: str) -> None:
        self.tally.unmeasured.update((path, reason) for path in paths)

    def _plan(self, stages: Mapping[str, list[Line]]) -> Plan:
        plan = Plan(set(), [])
        for kind, lines in stages.items():
            if not (paths := self._paths(lines)):
                continue
            plan.paths.update(paths)
            try:
                twin = twin_of(kind, stages, self._folder.holds)
            except ShaderError as error:
                self.excuse(paths, error.args[0])
                continue
            plan.twins.append(twin)
            self.tally.probes.update(filter(None, twin.probes))
            self.tally.compiled.update(
                (line.path, line.number) for line in lines if line.path and line.path in paths
            )
        return plan

    def _traced(self, kind: str, source: str) -> list[Line]:
        lines, doubles = self._folder.traced(source_lines(kind, source))
        for paths in doubles:
            for path in paths:
                others = ", ".join(sorted(shown(other) for other in paths if other != path))
                self.excuse([path], f"it cannot be told from {others}, which has the same code")
        return lines

    def _paths(self, lines: Iterable[Line]) -> set[Path]:
        return {line.path for line in lines if line.path and self._folder.holds(line)}
