"""Point clouds as XYZ or PTS: a line for each point, with its position and perhaps more.

No standard says what the further numbers are, so their values have to.
"""

import re
from functools import partial

import numpy as np

from renderer.formats.files.blocks import read_blocks
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.polygons import point_cloud
from renderer.formats.models.vertices import unit_colors
from renderer.formats.ply.text import read_numbers
from renderer.geometry.indexing import runs
from renderer.geometry.vectors import Floats
from renderer.scene.mesh import Mesh

_POINT = re.compile(
    rb"[\r\n](?:\xef\xbb\xbf)?[ \t]*+((?:[-+]?[.,]?\d[\d.eE+-]*+[ \t,;]*+){3}[^\r\n]*)"
)
_ATOM = re.compile(rb"\s*\d+\s*\n.*\n\s*[A-Za-z]{1,2}\d*\s+-?\d")  # after a count and a comment


def read_xyz(files: ModelFiles) -> Mesh:
    start = next(read_blocks(files.model), b"")
    if _ATOM.match(start):
        raise files.error("this is a molecule, and not a point cloud")
    if not (first := _POINT.search(start)):
        raise files.error("expected a line of x, y and z for each point")
    # Commas part the numbers, unless something else does and they may be decimal commas.
    words = first[1].replace(b";", b" ").split()
    are_decimal = len(words) >= 3 and not re.search(rb"\.|,\s", first[1])
    rewrite = partial(_numbers_alone, start[: first.start() + 1], b";" if are_decimal else b";,")
    values, lines, stopped_at = read_numbers(files.model, 0, rewrite)
    if stopped_at is not None:
        raise files.error(f"expected a number, found {stopped_at!r}")

    lengths = np.diff(lines)
    width = int(np.bincount(lengths, minlength=4)[3:].argmax()) + 3
    # PTS puts a count before each scan.
    if short := int(((lengths > 1) & (lengths < width)).sum()):
        files.report_skipped(f"{short:,} lines of fewer than {width} numbers")
    if (lengths == width).all():
        rows = values.reshape(-1, width)
    else:
        rows = runs(values, width)[lines[:-1][lengths >= width]].view(float).reshape(-1, width)
    return point_cloud({"positions": rows[:, :3], **_attributes(rows, files)}, files)


def _numbers_alone(heading: bytes, separators: bytes, text: bytes) -> bytes:
    text = b"\n" + text.removeprefix(heading)
    return text.translate(bytes.maketrans(separators, b" " * len(separators)))


def _attributes(rows: Floats, files: ModelFiles) -> dict[str, Floats]:
    """Take three columns of unit vectors for normals, and three that fit a colour for that."""
    sample = np.nan_to_num(rows[:: len(rows) // 4096 + 1])
    found: dict[str, Floats] = {}
    # A lone fourth number before the colour is a scanner's intensity, which is passed over.
    column = 4 if rows.shape[1] % 3 == 1 and not _ends_in_alpha(sample) else 3
    while column + 3 <= rows.shape[1]:
        own, columns = sample[:, column : column + 3], rows[:, column : column + 3]
        if "normals" not in found and _are_normals(own):
            found["normals"] = np.nan_to_num(columns, posinf=0, neginf=0)
        elif "colors" not in found and _are_colors(own):
            found["colors"] = unit_colors(columns, whole=bool(own.max() > 1))
        else:
            files.report("ignored", f"ignored its columns {column + 1} to {column + 3}")
        column += 3
    return found


def _ends_in_alpha(sample: Floats) -> bool:
    """Or in any other lone number, as a colour or a normal in the fourth column shows."""
    if sample.shape[1] < 7:
        return False
    is_constant = np.ptp(sample[:, -1]) == 0 and np.ptp(sample[:, 3]) > 0
    return (is_constant and _are_colors(sample[:, 3:6])) or _are_normals(sample[:, 3:6])


def _are_normals(rows: Floats) -> bool:
    """Pure red, green and blue are of length 1 too, but are never negative or fractions."""
    is_unit = np.abs(np.linalg.norm(rows, axis=1) - 1) < 0.02
    return bool(is_unit.mean() > 0.9 and not np.isin(rows, (0, 1)).all())


def _are_colors(rows: Floats) -> bool:
    return bool(rows.min() >= 0 and (rows.max() <= 1 or not (rows % 1).any()))
