"""What must never become a reference: a test that held one would pass for as long as it stayed
broken.
"""

import re

import numpy as np

from renderer.headless.frame import Frame

# Of a model's problems, those of a file that could not be found or read.
_LOST = re.compile(
    r"was not found|not in the folders|network path|not a regular file|\b(picture|texture)\b"
    r"|; left out |cannot be read|cannot read the materials"
    r"|\.(png|jpe?g|tga|bmp|tiff?|webp|dds|exr|hdr|mtl|bin): ",
    re.IGNORECASE,
)
_HARMLESS = re.compile(r"[:;] (ignored|skipped) ")


def is_blank(frame: Frame) -> bool:
    """Tell whether a frame shows nothing: a picture of one colour, or passes that are all
    background.
    """
    return all(
        bool((array == array[0, 0]).all()) if name in ("image", "linear") else not np.any(array)
        for name, array in vars(frame).items()
    )


def lost_files(frame: Frame) -> list[str]:
    """Return a line for each texture, material library or buffer that a frame was drawn without."""
    return [
        problem
        for problem in frame.problems
        if _LOST.search(problem) and not _HARMLESS.search(problem)
    ]
