"""How far each picture of a batch is from a reference."""

import csv
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renderer.errors import printable
from renderer.formats.files.atomic import replacing
from renderer.glsl.diagnostics import Diagnostic
from renderer.headless.batch import Batch
from renderer.headless.frame import Frame
from renderer.testing.comparison import Comparison
from renderer.testing.report import Failure, picture_path, save_pictures, write_report
from renderer.testing.stored import Limits, compare_frames, read_frame


class Distance(NamedTuple):
    """How far one input's picture is from a batch's reference.

    The numbers are None if it has no picture, or there is no reference.

    Attributes:
        label: The name that tells it from the other inputs.
        input: Its file.
        picture: The picture that was drawn of it.
        error: Why it failed, if it did.
        matches: Whether it is like the reference, as a render test would judge.
        pixels: How many pixels differ.
        mean: The mean difference over the whole picture, in levels of 255.
        worst: The largest difference.
        terms: Those of "ambient", "diffuse" and "specular" that differ.
        findings: What `renderer check` says of a shader.
        summary: Such as "Phong shading, Phong lighting, shininess 32".
    """

    label: str
    input: Path
    picture: Path | None
    error: str | None
    matches: bool | None = None
    pixels: int | None = None
    mean: float | None = None
    worst: int | None = None
    terms: tuple[str, ...] = ()
    findings: tuple[Diagnostic, ...] = ()
    summary: str = ""

    @property
    def verdict(self) -> str:
        """The result in a few words, such as "differs in specular; light-from-behind"."""
        if self.error:
            return self.error.splitlines()[0]
        verdict = {None: "drawn", True: "matches", False: "differs"}[self.matches]
        verdict += f" in {', '.join(self.terms)}" if self.terms else ""
        codes = dict.fromkeys(each.code for each in self.findings if each.severity != "note")
        return f"{verdict}; {', '.join(codes)}" if codes else verdict

    @property
    def cells(self) -> list[str]:
        numbers = ["", "", ""]
        if self.pixels is not None:
            numbers = [f"{self.pixels:,}", f"{self.mean:.2f}", f"{self.worst}"]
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
            mean = float(np.mean(comparison.levels))
            worst = int(comparison.levels.max())
            row = row._replace(
                matches=comparison.passed, pixels=comparison.count, mean=mean, worst=worst
            )
        rows.append(_with_mark(row, batch))
    return sorted(rows, key=lambda row: (row.error is not None, not row.matches, row.mean or 0))


def _with_mark(row: Distance, batch: Batch) -> Distance:
    mark = batch.marks.get(row.input)
    reference = batch.reference_mark
    if mark is None:
        return row
    row = row._replace(findings=tuple(mark.diagnostics), summary=mark.summary)
    views = _views_compared(batch, row.input)
    if views is None or not (reference and reference.sample and mark.sample):
        return row
    from renderer.render.diagnosis.marking import differing_terms

    terms = tuple(differing_terms(mark.sample, reference.sample))
    return row._replace(matches=row.matches and views.passed and not terms, terms=terms)


def _views_compared(batch: Batch, path: Path) -> Comparison | None:
    reference = batch.reference_mark
    mark = batch.marks.get(path)
    if not (reference and mark) or reference.views is None or mark.views is None:
        return None
    return _compare_pictures(Frame(image=reference.views), Frame(image=mark.views))


def _compare_pictures(expected: Frame, actual: Frame) -> Comparison:
    return compare_frames(expected, actual, Limits())["image"]


def as_text(rows: Sequence[Distance]) -> str:
    table = [HEADINGS, *(row.cells for row in rows)]
    width = max(len(label) for label, *_ in table)
    return "\n".join(
        "{:{}}  {:>9}  {:>7}  {:>5}  {}".format(label, width, *rest) for label, *rest in table
    )


def save_report(batch: Batch, rows: Sequence[Distance], path: Path) -> None:
    """Write the table as `.json` or `.csv`, or as a page with each picture and the reference."""
    if path.suffix.lower() == ".html":
        _save_page(batch, rows, path)
        return
    with replacing(path) as scratch:
        if path.suffix.lower() == ".csv":
            _save_csv(rows, scratch)
        else:
            plain = [
                row._asdict() | {"findings": [it.as_json() for it in row.findings]} for row in rows
            ]
            scratch.write_text(json.dumps(plain, indent=2, default=os.fspath) + "\n", "ascii")


def _save_csv(rows: Sequence[Distance], path: Path) -> None:
    # With a byte order mark, without which Excel misreads names that are not ASCII.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(Distance._fields)
        for row in rows:
            lists = {"terms": " ".join(row.terms), "findings": "\n".join(map(str, row.findings))}
            writer.writerow(map(_as_text, (row._asdict() | lists).values()))


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula, and a student can name a file."""
    is_a_formula = isinstance(value, str | Path) and str(value).lstrip()[:1] in ("=", "+", "-", "@")
    return f"'{value}" if is_a_formula else value


def _save_page(batch: Batch, rows: Sequence[Distance], path: Path) -> None:
    by_input = {row.input: row for row in rows}
    with tempfile.TemporaryDirectory() as folder:
        sections = {}
        for number, (source, comparison) in enumerate(_compared(batch)):
            stem = Path(folder, str(number))
            row = by_input[source]
            said = [batch.failures.get(source) or ("" if comparison is None else str(comparison))]
            views = _views_compared(batch, source)
            is_alike_here = comparison is not None and comparison.passed
            if is_alike_here and views is not None and not row.matches:
                comparison = views
                said = [f"only from other views, or under other lights: {views}"]
            if comparison is not None:
                save_pictures(comparison, stem)
            elif source in batch.pictures:
                read_frame(batch.pictures[source]).save(picture_path(stem, "actual"))
            said += [row.summary, *(f"The {term} term differs." for term in row.terms)]
            text = "\n".join(filter(None, [*said, *map(str, row.findings)]))
            sections[source] = Failure(batch.labels[source], text, str(stem))
        table = [HEADINGS, *(row.cells for row in rows)]
        write_report([sections[row.input] for row in rows], path, "Inputs", table)


def _compared(batch: Batch) -> Iterator[tuple[Path, Comparison | None]]:
    """One at a time, since each holds its pictures."""
    reference: Frame | None = read_frame(batch.reference) if batch.reference else None
    for path in batch.labels:
        if reference and path in batch.pictures:
            yield path, _compare_pictures(reference, read_frame(batch.pictures[path]))
        else:
            yield path, None
