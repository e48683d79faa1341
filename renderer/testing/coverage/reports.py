"""A tally as a table to read, and as an lcov file for other programs."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from renderer.glsl.coverage.probes import STATEMENT, CoverageProbe
from renderer.glsl.coverage.tally import Tally
from renderer.glsl.source import shown

_HEADINGS = ["Name", "Stmts", "Miss", "Branch", "BrPart", "Cover", "Missing"]


@dataclass
class FileCoverage:
    path: Path
    lines: dict[int, bool] = field(default_factory=dict)  # whether each ran, in order
    arms: dict[CoverageProbe, bool] = field(default_factory=dict)  # whether each was taken
    excuses: list[str] = field(default_factory=list)  # why some of its runs were not measured

    @property
    def partial(self) -> list[CoverageProbe]:
        """The arms that were never taken, of the lines that ran."""
        return [arm for arm, taken in self.arms.items() if self.lines[arm.line] and not taken]


def by_file(tally: Tally) -> list[FileCoverage]:
    files: dict[Path, FileCoverage] = {}
    for probe in sorted(tally.probes):
        file = files.setdefault(probe.path, FileCoverage(probe.path))
        ran = probe in tally.reached
        file.lines[probe.line] = file.lines.get(probe.line, False) or ran
        if probe.branch != STATEMENT:
            file.arms[probe] = ran
    for path, reason in sorted(tally.unmeasured):
        files.setdefault(path, FileCoverage(path)).excuses.append(reason)
    return [files[path] for path in sorted(files)]


def as_table(files: Sequence[FileCoverage]) -> list[str]:
    if not files:
        return ["The folder has no shader with a statement in it."]
    rows = [
        _HEADINGS,
        *([shown(file.path), *_counts([file]), _missing(file)] for file in files),
        ["TOTAL", *_counts(files), ""],
    ]
    width = max(len(name) for name, *_ in rows)
    heading, *body, total = (
        f"{name:{width}}{''.join(f'{count:>7}' for count in counts)}   {missing}".rstrip()
        for name, *counts, missing in rows
    )
    rule = "-" * len(heading)
    excuses = (
        f"{shown(file.path)} was not always measured: {reason}"
        for file in files
        for reason in file.excuses
    )
    return [heading, rule, *body, rule, total, *excuses]


def as_lcov(files: Sequence[FileCoverage]) -> str:
    """Each count is 0 or 1, since only whether a line ran is known."""
    records = []
    for file in files:
        records += [f"SF:{file.path}"]
        records += [f"DA:{number},{int(ran)}" for number, ran in file.lines.items()]
        records += [f"LF:{len(file.lines)}", f"LH:{sum(file.lines.values())}"]
        records += [
            f"BRDA:{arm.line},{arm.branch},{arm.arm},{int(taken) if file.lines[arm.line] else '-'}"
            for arm, taken in file.arms.items()
        ]
        records += [f"BRF:{len(file.arms)}", f"BRH:{sum(file.arms.values())}", "end_of_record"]
    return "".join(f"{record}\n" for record in records)


def _counts(files: Sequence[FileCoverage]) -> list[str]:
    lines = [ran for file in files for ran in file.lines.values()]
    arms = [taken for file in files for taken in file.arms.values()]
    partial = sum(len(file.partial) for file in files)
    # Rounded down, so that 100% is all of it.
    percent = 100 * sum(lines + arms) // len(lines + arms) if lines else 100
    return [*map(str, (len(lines), lines.count(False), len(arms), partial)), f"{percent}%"]


def _missing(file: FileCoverage) -> str:
    """List the runs of lines that were missed, and how many arms of a line that ran were taken."""
    gaps = []
    for ran, run in itertools.groupby(file.lines, file.lines.get):
        first, *rest = run
        if not ran:
            gaps.append((first, f"{first}-{rest[-1]}" if rest else f"{first}"))
    arms_by_line = defaultdict(list)
    for arm, taken in file.arms.items():
        arms_by_line[arm.line].append(taken)
    for number, arms in arms_by_line.items():
        if file.lines[number] and not all(arms):
            gaps.append((number, f"{number} ({sum(arms)}/{len(arms)})"))
    return ", ".join(text for _, text in sorted(gaps))
