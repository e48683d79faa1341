"""What must never become a reference: a test that held one would pass for as long as it stayed
broken.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.headless.frame import Frame

_PICTURES = ("image", "linear", "values")  # whose background may be any value


def is_blank(frame: Frame) -> bool:
    """Tell whether a frame shows nothing: a picture of one colour, or passes that are all
    background.
    """
    return all(
        _is_one_color(array) if name in _PICTURES else not np.any(array)
        for name, array in vars(frame).items()
    )


def _is_one_color(pixels: NDArray[Any]) -> bool:
    return np.array_equal(pixels, np.broadcast_to(pixels[0, 0], pixels.shape), equal_nan=True)


def lost_files(frame: Frame) -> list[str]:
    """Return a line for each texture, material library or buffer that a frame was drawn without."""
    return [problem for problem in frame.problems if problem.kind in ("missing", "unreadable")]
