"""What must never become a reference: a test that held one would pass for as long as it stayed
broken.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.headless.frame import Frame

# Of a model's problems, those of a file that could not be found or read.
_LOST = re.compile(
    r"was not found|not in the folders|network path|not a regular file|\b(picture|texture)\b"
    r"|; left out |cannot be read|cannot read the materials"
    r"|\.(png|jpe?g|tga|bmp|tiff?|webp|dds|exr|hdr|mtl|bin): ",
    re.IGNORECASE,
)
_PICTURES = ("image", "linear", "values")  # whose background may be any value
_HARMLESS = re.compile(r"[:;] (ignored|skipped) ")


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
    return [
        problem
        for problem in frame.problems
        if _LOST.search(problem) and not _HARMLESS.search(problem)
    ]
