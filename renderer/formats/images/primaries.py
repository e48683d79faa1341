"""Changing linear colours from one set of primaries to ours, which are those of sRGB."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_REC_709 = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290)
_CONES_FROM_XYZ = np.array(  # Bradford's
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


def rec709_from(chromaticities: ArrayLike) -> NDArray[np.float64]:
    """Return the 3 x 3 matrix, given the CIE x and y of red, green, blue and white.

    White stays white.
    """
    return np.asarray(np.linalg.solve(_cones_from(_REC_709), _cones_from(chromaticities)))


def _cones_from(chromaticities: ArrayLike) -> NDArray[np.float64]:
    """Return the matrix from RGB to the cones' responses, as shares of their response to white."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = _CONES_FROM_XYZ @ np.array([x, y, 1 - x - y])
    primaries, white = cones[:, :3], cones[:, 3]
    return np.asarray(primaries * np.linalg.solve(primaries, white) / white[:, None])
