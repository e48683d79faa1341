"""glslViewer's sections: the parts of one fragment shader, each under a macro, that run as passes
of their own.
"""

import re
from collections.abc import Collection, Sequence

from renderer.glsl.source import Line
from renderer.scene.buffers import SizeOrShare
from renderer.scene.shaders import Shaders

_ORDER = ("BUFFER_", "DOUBLE_BUFFER_", "BACKGROUND", "POSTPROCESSING")
_RUN = re.compile(r"((?:DOUBLE_)?BUFFER_)(\d\d?)|(BACKGROUND|POSTPROCESSING)")
_NOT_RUN = re.compile(r"(SCENE_BUFFER|(CONVOLUTION_)?PYRAMID|FLOOD)_\d+|FLOOR")


def sections_among(tested: Collection[str], shaders: Shaders) -> list[str]:
    """Return the macros of a shader's sections in the order in which they run, given those that its
    #if lines test.
    """

    def place(match: re.Match[str]) -> tuple[int, int]:
        numbered, number, unnumbered = match.groups()
        return _ORDER.index(numbered or unnumbered), int(number or 0)

    left_open = set(tested) - dict(shaders.defines).keys()
    found = filter(None, map(_RUN.fullmatch, left_open))
    return [match[0] for match in sorted(found, key=place)]


def sections_not_run(tested: Collection[str], shaders: Shaders) -> list[str]:
    return sorted(filter(_NOT_RUN.fullmatch, set(tested) - dict(shaders.defines).keys()))


def buffer_of(section: str) -> str | None:
    """Return the sampler that reads what a section draws, if that is a buffer."""
    number = section.rpartition("_")[2]
    return {
        f"BUFFER_{number}": f"u_buffer{number}",
        f"DOUBLE_BUFFER_{number}": f"u_doubleBuffer{number}",
    }.get(section)


def size_of(section: str, lines: Sequence[Line]) -> tuple[int, int] | float:
    """A comment after a buffer's sampler may give its size, as in `// 512x512` or `// 0.25`."""
    sized = re.compile(rf"\b{buffer_of(section)}\s*;\s*//+\s(\d+x\d+|\d*\.\d+|\d+)")
    for line in lines:
        if match := sized.search(line.written):
            try:
                return SizeOrShare().parse(match[1])
            except ValueError as error:
                raise line.error(f"the comment gives the buffer's size: {error}") from None
    return 1.0
