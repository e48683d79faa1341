"""A whole program in one file, where a line such as `#shader vertex` starts each stage."""

from collections.abc import Sequence

from renderer.glsl.source import Line
from renderer.scene.shaders import STAGES

_MARKS = ("shader", "type")
_BY_NAME = {stage.name: kind for kind, stage in STAGES.items()} | {"pixel": "frag"}


def marked_stages(lines: Sequence[Line]) -> list[str]:
    return list(filter(None, map(_stage_started_by, lines)))


def lines_of_stage(lines: Sequence[Line], kind: str) -> list[Line]:
    """Return one stage's lines. Those before the first mark belong to every stage."""
    kept, current = [], kind
    for line in lines:
        if started := _stage_started_by(line):
            current = started
        elif current == kind:
            kept.append(line)
    return kept


def _stage_started_by(line: Line) -> str | None:
    directive, argument = line.directive
    return _BY_NAME.get(argument.strip().lower()) if directive in _MARKS else None
