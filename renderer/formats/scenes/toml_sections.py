"""Cutting a TOML text at its headers, so that each table has the comments that are about it.

tomlkit cannot say this: it gives the comment above a header to the table before.
"""

import re
import tomllib
from dataclasses import dataclass


@dataclass
class Section:
    """A table or one entry of an array of tables, with the tables inside it."""

    name: str | None  # None for the keys before the first header
    text: str  # with the comments that touch it, above and below
    # What comes before it and belongs to no table: blank lines, and comments between those.
    gap: str = ""


def split_sections(text: str) -> tuple[list[Section], str]:
    """Return the sections of a valid text whose lines all end, and the gap after the last."""
    sections: list[Section] = []
    latest: dict[str | None, Section] = {}
    gap = above = ""
    for number, lines in enumerate(_split_at_headers(text)):
        name, is_entry = _header(lines[0]) if number else (None, False)
        end, start_of_next = _comment_edges(lines)
        own = above + "".join(lines[:end])
        if name in latest and not is_entry:
            latest[name].text += gap + own
        else:
            latest[name] = Section(name, own, gap)
            sections.append(latest[name])
        gap, above = "".join(lines[end:start_of_next]), "".join(lines[start_of_next:])
    if gap:
        return sections, gap + above
    latest[name].text += above
    return sections, ""


def _split_at_headers(text: str) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for line in re.findall(r".*\n", text):
        # A line of an array or of a string may start with a bracket too, but what precedes it is
        # then unfinished.
        if line.lstrip().startswith("[") and _is_whole("".join(pieces[-1])):
            pieces.append([])
        pieces[-1].append(line)
    return pieces


def _is_whole(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _header(line: str) -> tuple[str, bool]:
    """Return the first name in a header, and whether the header starts an entry of that name."""
    ((name, value),) = tomllib.loads(line).items()
    return name, isinstance(value, list)


def _comment_edges(lines: list[str]) -> tuple[int, int]:
    """Return where a table's own lines end, and where the comments above the next header start."""
    start_of_next = len(lines)
    while start_of_next and lines[start_of_next - 1].lstrip().startswith("#"):
        start_of_next -= 1
    end = start_of_next
    for index in reversed(range(start_of_next)):
        if not lines[index].strip():
            end = index
        elif not lines[index].lstrip().startswith("#"):
            break
    return end, start_of_next
