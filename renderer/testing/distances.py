"""How far each picture of a batch is from a reference."""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.errors import printable
from renderer.formats.files.atomic import replacing
from renderer.headless.batch import Batch
from renderer.headless.frame import Frame
from renderer.testing.comparison import Comparison
from renderer.testing.report import Failure, picture_path, save_pictures, write_report
from renderer.testing.stored import Limits, compare_frames, read_frame


class Distance(NamedTuple):
    """One input's row of the table.

    The numbers are None if it has no picture, or there is no reference.
    """

    label: str
    input: Path
    picture: Path | None
    error: str | None
    matches: bool | None = None  # as a render test would judge it
    pixels: int | None = None  # that differ
    mean: float | None = None  # levels of 255, over the whole picture
    worst: int | None = None

    @property
    def verdict(self) -> str:
        if self.error:
            return self.error.splitlines()[0]
        return {None: "drawn", True: "matches", False: "differs"}[self.matches]

    @property
    def cells(self) -> list[str]:
        numbers = (
            ["", "", ""]
            if self.pixels is None
            else [f"{self.pixels:,}", f"{self.mean:.2f}", f"{self.worst}"]
        )
        return [printable(self.label), *numbers, self.verdict]


HEADINGS = ["input", "pixels", "mean", "worst", "result"]


def distances(batch: Batch) -> list[Distance]:
    """Return a row for each input of a batch: the nearest to its reference first, and those that
    failed last.
    """
    rows = []
    for path, comparison in _compared(batch):
        row = Distance(batch.labels[path], path, batch.pictures.get(path), batch.failures.get(path))
        if comparison is not None and comparison.expected.shape != comparison.actual.shape:
            row = row._replace(matches=False, error=str(comparison))
        elif comparison is not None:
            mean, worst = float(np.mean(comparison.levels)), int(comparison.levels.max())
            row = row._replace(
                matches=comparison.passed, pixels=comparison.count, mean=mean, worst=worst
            )
        rows.append(row)
    return sorted(rows, key=lambda row: (row.error is not None, row.mean or 0))


def as_text(rows: Sequence[Distance]) -> str:
    table = [HEADINGS, *(row.cells for row in rows)]
    width = max(len(label) for label, *_ in table)
    return "\n".join(
        "{:{}}  {:>9}  {:>7}  {:>5}  {}".format(label, width, *rest) for label, *rest in table
    )


def save_report(batch: Batch, rows: Sequence[Distance], path: Path) -> None:
    """Write the table as `.json`, or as a page that shows each picture against the reference."""
    if path.suffix.lower() == ".json":
        with replacing(path) as scratch:
            scratch.write_text(
                json.dumps([row._asdict() for row in rows], indent=2, default=os.fspath) + "\n",
                "ascii",
            )
        return
    with tempfile.TemporaryDirectory() as folder:
        sections = {}
        for number, (source, comparison) in enumerate(_compared(batch)):
            stem = Path(folder, str(number))
            if comparison is not None:
                save_pictures(comparison, stem)
            elif source in batch.pictures:
                read_frame(batch.pictures[source]).save(picture_path(stem, "actual"))
            said = batch.failures.get(source) or ("" if comparison is None else str(comparison))
            sections[source] = Failure(batch.labels[source], said, str(stem))
        table = [HEADINGS, *(row.cells for row in rows)]
        write_report([sections[row.input] for row in rows], path, "Inputs", table)


def _compared(batch: Batch) -> Iterator[tuple[Path, Comparison | None]]:
    """One at a time, since each holds its pictures."""
    reference: Frame | None = read_frame(batch.reference) if batch.reference else None
    for path in batch.labels:
        if reference and path in batch.pictures:
            yield (
                path,
                compare_frames(reference, read_frame(batch.pictures[path]), Limits())["image"],
            )
        else:
            yield path, None
