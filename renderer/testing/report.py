"""Showing failed comparisons: three pictures for each, and one page for all."""

import base64
import html
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from renderer.formats.files.atomic import replacing
from renderer.formats.images.writer import save_picture
from renderer.testing.comparison import Comparison

SIDES = ("expected", "actual", "difference")


class Failure(NamedTuple):
    name: str
    problem: str
    stem: str  # of its pictures; see picture_path


def picture_path(stem: Path, side: str) -> Path:
    return stem.with_name(f"{stem.name}.{side}.png")


def save_pictures(comparison: Comparison, stem: Path) -> None:
    for side, picture in zip(SIDES, (comparison.expected, comparison.actual, comparison.difference()), strict=True):
        save_picture(picture, picture_path(stem, side))


def remove_pictures(stem: Path) -> None:
    for path in (picture_path(stem, side) for side in SIDES):
        if path.is_file():
            path.unlink()


def write_report(failures: Sequence[Failure], path: Path) -> None:
    """Write a page that holds its own pictures, so that it can be sent or kept alone."""
    start, section, end = files(__package__).joinpath("report.html").read_text("utf-8").split("<!-- failure -->")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as page:
        page.write(Template(start).substitute(count=len(failures)))
        for name, problem, stem in failures:
            sources = {side: _data_url(picture_path(Path(stem), side)) for side in SIDES}
            page.write(Template(section).substitute(sources, name=html.escape(name), problem=html.escape(problem)))
        page.write(end)


def _data_url(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}" if path.is_file() else ""
