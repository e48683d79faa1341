"""The one rule for small faults: a few bad elements are left out and counted, and that is all."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, plural
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.vertices import MAX_COORDINATE
from renderer.geometry.vectors import Floats, Indices

NOT_FINITE, TOO_SHORT = "with a position that is not finite", "with too few corners"
_NOUNS = {"triangles": "face", "lines": "line", "points": "point"}


class InvalidError(ValueError):
    """What a reader finds against a file's format, in words for its user.

    The words of any other ValueError are Python's or NumPy's, and are not shown.
    """


def cause_of(error: Exception) -> str | None:
    """Return what an error that was raised in reading tells the user, if anything."""
    if isinstance(error, InvalidError | RendererError):
        return str(error)[:200]
    return f"{error} is missing" if isinstance(error, KeyError) else None


def unusable_positions(positions: Floats, files: ModelFiles) -> NDArray[np.bool_] | None:
    """Mark the positions that are not finite, or return None if all are.

    One that is too large is an error.
    """
    if is_within_limit(positions):
        return None
    bad = np.asarray(~np.isfinite(positions).all(axis=1))
    if not is_within_limit(positions[~bad]):
        raise files.error(f"a position is over the limit of {MAX_COORDINATE:g}")
    return bad


def is_within_limit(positions: Floats) -> bool:
    if not positions.size or _is_ordinary(positions):
        return True
    return -MAX_COORDINATE < float(positions.min()) <= float(positions.max()) < MAX_COORDINATE


def _is_ordinary(values: Floats) -> bool:
    """Vouch for float32 values in one pass.

    If the sum of their squares is finite, each is finite and below 1e20.
    """
    return values.dtype == np.float32 and math.isfinite(np.vdot(values, values))


def touching(bad: NDArray[np.bool_], corners: Indices, sizes: Indices) -> NDArray[np.bool_]:
    """Mark the elements that have a bad vertex, given all their corners and how many each has."""
    bad_so_far = np.append(0, np.cumsum(bad[corners]))[np.cumsum(sizes)]
    return np.asarray(np.diff(bad_so_far, prepend=0) > 0)


def finite(values: Floats) -> Floats:
    """Return an attribute with zeros in place of what is not finite."""
    is_finite = _is_ordinary(values) or np.isfinite(values).all()
    return values if is_finite else np.nan_to_num(values, posinf=0, neginf=0)


def report_skipped(files: ModelFiles, counts: Mapping[str, int], fault: str) -> None:
    """Count, by kind, the "triangles", "lines" and "points" that were left out for a fault."""
    for kind, count in counts.items():
        if count:
            files.report_skipped(f"{count:,} {plural(count, _NOUNS[kind])} {fault}")


def nothing_left(files: ModelFiles) -> RendererError:
    if files.skipped:
        return RendererError(f"{files.skipped}, which leaves nothing to show")
    # What was left out may be the reason.
    causes = list(files.problems)[:3]
    return files.error("it has no geometry, so there is nothing to show", *causes)
