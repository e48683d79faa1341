"""Vertex colours: after a position on its `v` line, or in ZBrush's `#MRGB` comments."""

from itertools import groupby

import numpy as np

from renderer.formats.models.vertices import WHOLE_BYTES_ABOVE
from renderer.formats.obj.statements import ParsedBlock
from renderer.formats.obj.words import Keyword
from renderer.geometry.vectors import Floats


def join_colors(blocks: list[ParsedBlock], vertices: int, verbatim: bool) -> Floats | None:
    """Return vertices x 3 or 4 in 0..1, with NaN for a vertex that has no colour; None if none has.

    The colours of a `verbatim` file stay as they are, if every vertex has one.
    """
    if not any(block.paint or block.colors is not None for block in blocks):
        return None
    colors = np.full((vertices, 4), np.nan, np.float32)
    start = 0
    for block in blocks:
        if block.colors is not None:
            colors[start : start + len(block.colors)] = block.colors
        start += block.totals[Keyword.V]
    if verbatim and np.isfinite(colors).all():
        return colors
    if verbatim and np.isfinite(colors[:, :3]).all() and np.isnan(colors[:, 3]).all():
        return colors[:, :3]
    colors[np.isinf(colors)] = np.nan
    for channels in (colors[:, :3], colors[:, 3]):
        if np.fmax.reduce(channels, axis=None) > WHOLE_BYTES_ABOVE:
            channels /= 255
    _paint(colors, [line for block in blocks for line in block.paint])

    colors.clip(0, 1, out=colors)
    alpha = colors[:, 3]
    if (alpha < 1).any() and (alpha > 0).any():
        alpha[np.isnan(alpha)] = 1
        return colors
    colors = colors[:, :3].copy()
    return None if np.isnan(colors).all() else colors


def _paint(colors: Floats, lines: list[tuple[int, bytes]]) -> None:
    """Apply each run of `#MRGB` lines to the vertices just before it.

    A vertex takes mask, red, green, blue.
    """
    done = 0
    for defined, run in groupby(lines, key=lambda line: line[0]):
        digits = b"".join(own for _, own in run).decode()
        paint = np.frombuffer(bytes.fromhex(digits), np.uint8).reshape(-1, 4)
        start = max(done, defined - len(paint))
        painted = colors[start : start + len(paint), :3]
        painted[:] = paint[: len(painted), 1:] / 255
        done = start + len(painted)
