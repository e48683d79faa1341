"""Showing failed comparisons: three pictures for each, and one page for all."""

import base64
import html
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from renderer.formats.files.atomic import replacing
from renderer.formats.images.writer import save_picture
from renderer.testing.comparison import Comparison, Picture, hides_color

SIDES = ("expected", "actual", "difference")


class Failure(NamedTuple):
    name: str
    problem: str
    stem: str  # of its pictures; see picture_path


def picture_path(stem: Path, side: str) -> Path:
    return stem.with_name(f"{stem.name}.{side}.png")


def save_pictures(comparison: Comparison, stem: Path) -> None:
    is_hidden = hides_color(comparison.expected) or hides_color(comparison.actual)
    pictures = comparison.expected, comparison.actual, comparison.difference()
    for side, picture in zip(SIDES, pictures, strict=True):
        save_picture(_opaque(picture) if is_hidden else picture, picture_path(stem, side))


def save_actual(picture: Picture, stem: Path) -> None:
    """Save a picture that has nothing to be compared with."""
    shown = _opaque(picture) if hides_color(picture) else picture
    save_picture(shown, picture_path(stem, "actual"))


def _opaque(picture: Picture) -> Picture:
    return picture | np.array([0, 0, 0, 255], np.uint8)


def remove_pictures(stem: Path) -> None:
    for path in (picture_path(stem, side) for side in SIDES):
        if path.is_file():
            path.unlink()


def write_report(
    failures: Sequence[Failure],
    path: Path,
    title: str = "Pictures that differ",
    table: Sequence[Sequence[str]] = (),
) -> None:
    """Write a page that holds its own pictures, so that it can be sent or kept alone.

    A `table` has its headings, and then a row for each section. The default lists the failures, if
    several.
    """
    if not table and len(failures) > 1:
        table = [
            ("picture", "problem"),
            *((name, problem.partition("\n")[0]) for name, problem, _ in failures),
        ]
    template = files(__package__).joinpath("report.html").read_text("utf-8")
    start, section, end = template.split("<!-- failure -->")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as page:
        heading = Template(start).substitute(title=title, count=len(failures), table=_table(table))
        page.write(heading)
        for number, (name, problem, stem) in enumerate(failures, 1):
            fields = {side: _data_url(picture_path(Path(stem), side)) for side in SIDES}
            fields |= {"name": html.escape(name), "problem": html.escape(problem)}
            page.write(Template(section).substitute(fields, number=number))
        page.write(end)


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = []
    for number, row in enumerate(rows):
        label, *cells = map(html.escape, row)
        if number:
            tag, label = "td", f'<a href="#s{number}">{label}</a>'
        else:
            tag = "th"
        tagged = "".join(f"<{tag}>{cell}</{tag}>" for cell in (label, *cells))
        lines.append(f"<tr>{tagged}</tr>")
    return "\n".join(["<table>", *lines, "</table>"]) if rows else ""


def _data_url(path: Path) -> str:
    if not path.is_file():
        return ""
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
