"""The pixels round the probed one, with their samples and the probed triangle's edges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.scene.placement import Array
from renderer.scene.sampling import is_path_traced, pattern, sample_count
from renderer.scene.scene import Scene
from renderer.viewer.figure import TEXT, WARM, Figure, Rgba

_WIDTH = 18.8  # ems
_MOST_SAMPLES = 64  # more would hide their pixel
_FEW_SAMPLES = 8  # so many are drawn in every pixel, and more in the probed one alone
_GRID: Rgba = 0.5, 0.5, 0.5, 0.6
_DARK: Rgba = 0, 0, 0, 0.75
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class Magnified(NamedTuple):
    """Positions are in pixels from the top left of the picture."""

    picture: NDArray[np.uint8]  # top row first
    pixel: tuple[int, int]
    samples: Array  # from a pixel's centre
    corners: Array | None  # of the triangle

    def covered(self, x: int, y: int) -> NDArray[np.bool_]:
        """Say which of a pixel's samples are in the triangle: on one side of all three edges."""
        if self.corners is None:
            return np.zeros(len(self.samples), bool)
        edges = np.roll(self.corners, -1, axis=0) - self.corners
        offsets = (self.samples + np.add((x, y), 0.5))[:, None] - self.corners
        sides = edges[:, 0] * offsets[:, :, 1] - edges[:, 1] * offsets[:, :, 0]
        return np.asarray((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1))

    def figure(self, reach: int) -> Figure:
        """Draw so many pixels on each side of the probed one."""
        figure = Figure((_WIDTH, _WIDTH))
        cell = _WIDTH / (2 * reach + 1)
        first = np.subtract(self.pixel, reach)
        height, width, _ = self.picture.shape
        cells = [
            (x, y)
            for y in range(max(first[1], 0), min(self.pixel[1] + reach + 1, height))
            for x in range(max(first[0], 0), min(self.pixel[0] + reach + 1, width))
        ]

        def place(points: Array) -> Array:
            return np.asarray((points - first) * cell)

        for x, y in cells:
            red, green, blue = (self.picture[y, x, :3] / 255).tolist()
            figure.fill(place(np.add((x, y), 0.5 + _SQUARE / 2)), (red, green, blue, 1))
        for at in np.linspace(0, _WIDTH, 2 * reach + 2):
            figure.line([(at, 0), (at, _WIDTH)], _GRID, 0.04)
            figure.line([(0, at), (_WIDTH, at)], _GRID, 0.04)
        if self.corners is not None:
            for edge in zip(self.corners, np.roll(self.corners, -1, axis=0), strict=True):
                if (seen := _clipped(*place(np.array(edge)))) is not None:
                    figure.line(seen, _DARK, 0.2)
                    figure.line(seen, WARM, 0.1)
        for x, y in cells if len(self.samples) <= _FEW_SAMPLES else [self.pixel]:
            centers = place(self.samples + np.add((x, y), 0.5))
            for center, is_covered in zip(centers, self.covered(x, y), strict=True):
                size = 0.17 if is_covered else 0.1
                figure.fill(center + size * _SQUARE, _DARK)
                figure.fill(center + (size - 0.05) * _SQUARE, WARM if is_covered else _GRID)
        outline = place(np.add(self.pixel, 0.5 + _SQUARE[[0, 1, 2, 3, 0]] / 2))
        figure.line(outline, _DARK, 0.26)  # so that it shows on white too
        figure.line(outline, TEXT, 0.12)
        return figure


def samples_of(scene: Scene) -> Array:
    """Return where a pixel is sampled, with y downwards, or nothing if that cannot be shown."""
    count = sample_count(scene)
    if is_path_traced(scene) or count > _MOST_SAMPLES:
        return np.empty((0, 2))
    return np.array([(sample.x, -sample.y) for sample in pattern(count)])


def _clipped(start: Array, end: Array) -> Array | None:
    """Return the part of a line that is within the figure (Liang and Barsky 1984)."""
    step = np.where(end == start, 1e-12, end - start)
    crossings = np.sort([-start / step, (_WIDTH - start) / step], axis=0)
    enters = max(crossings[0].max(), 0)
    leaves = min(crossings[1].min(), 1)
    return np.array([start + enters * step, start + leaves * step]) if enters < leaves else None
