"""What follows the last element that a PLY or OFF file counts. It shows that a count is wrong."""

import numpy as np

from renderer.errors import plural
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.ply.text import Numbers
from renderer.geometry.indexing import ranges


def uncounted_faces(numbers: Numbers, counted_lines: int, vertices: int, files: ModelFiles) -> int:
    """Return how many lines are left over, if each is a face, and report them. Else return 0."""
    lines = numbers.lines[counted_lines:]
    if len(lines) < 2:
        return 0
    sizes = numbers.values[lines[:-1]]
    if not ((sizes >= 3) & (sizes < np.diff(lines)) & (sizes % 1 == 0)).all():
        return 0
    corners = numbers.values[ranges(lines[:-1] + 1, sizes.astype(np.int32))]
    if not ((corners >= 0) & (corners < vertices) & (corners % 1 == 0)).all():
        return 0
    report_uncounted_faces(len(sizes), files)
    return len(sizes)


def report_uncounted_faces(count: int, files: ModelFiles) -> None:
    faces = plural(count, "face")
    files.report(f"{files.model}: read {count:,} more {faces} than its header counts")


def report_surplus(count: int, unit: str, files: ModelFiles) -> None:
    if count > 0:
        files.report(
            f"{files.model}: ignored {count:,} {plural(count, unit)} after the last vertex or face "
            "that its header counts; a count may be wrong"
        )
