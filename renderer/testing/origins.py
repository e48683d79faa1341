"""What drew a picture, and whether two pictures can therefore be held to the strict rule."""

import re
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from renderer.formats.images.plain import png_notes
from renderer.formats.images.writer import DRIVER, RENDERING

_VERSION = re.compile(r"\d+(?:\.\d+)+")
_BRACKETS_WITH_A_VERSION = re.compile(r"\([^()]*\d\.\d[^()]*\)")  # (LLVM 15.0.6, 256 bits)
_FIRST_RENDERING = 1  # which no picture records


class Provenance(NamedTuple):
    driver: str = ""  # "DEVICE, OpenGL VERSION", or empty if that is not known
    rendering: int | None = None  # our RENDERING_VERSION, if the renderer drew the picture

    @classmethod
    def from_notes(cls, notes: dict[str, str]) -> "Provenance":
        rendering = notes.get(RENDERING, "")
        return cls(notes.get(DRIVER, ""), int(rendering) if rendering.isdecimal() else None)

    @classmethod
    def of_file(cls, path: Path) -> "Provenance":
        """Read it from a PNG or an `.npz` file, without decoding the pixels."""
        if path.suffix.lower() != ".npz":
            return cls.from_notes(png_notes(path))
        from renderer.formats.images.layers import npz_notes

        notes = npz_notes(path, ("driver", "rendering"))
        return cls.from_notes({DRIVER: notes["driver"], RENDERING: notes["rendering"]})


class Leniency(Enum):
    """Why a comparison could not be strict, and what would make it so."""

    NO_OPENGL = "no driver is known for the picture, since there is no OpenGL here"
    UNRECORDED = "the reference records no driver. `pytest --update-renders` records it"
    OLDER_DRIVER = "an older version of the driver drew it. `pytest --update-renders` renews it"
    OLDER_RENDERING = "an older release of renderer drew it. `pytest --update-renders` renews it"
    NEWER_RENDERING = "a newer release of renderer drew it. Upgrade to that release"
    OTHER_DRIVER = (
        "another driver drew it. To give each driver its own reference, "
        "say `per_driver=True` and run `pytest --update-renders`"
    )

    @property
    def is_mended_by_updating(self) -> bool:
        """An update never goes backwards, or two machines would rewrite each other's references."""
        return self in (Leniency.UNRECORDED, Leniency.OLDER_DRIVER, Leniency.OLDER_RENDERING)


def leniency(expected: Provenance, actual: Provenance) -> Leniency | None:
    """Return None if the same driver, and the same version of our rendering, drew both."""
    if not actual.driver:
        return Leniency.NO_OPENGL
    if not expected.driver:
        return Leniency.UNRECORDED
    is_upgrade = _is_upgrade(expected.driver, actual.driver)
    if expected.driver != actual.driver and not is_upgrade:
        return Leniency.OTHER_DRIVER
    # Our releases move no pixels in a picture that somebody else's code drew.
    releases_behind = 0
    if actual.rendering:
        releases_behind = actual.rendering - (expected.rendering or _FIRST_RENDERING)
    if releases_behind < 0:
        return Leniency.NEWER_RENDERING
    if is_upgrade:
        return Leniency.OLDER_DRIVER
    return Leniency.OLDER_RENDERING if releases_behind else None


def about_origins(expected: Provenance, actual: Provenance) -> list[str]:
    """Return the lines that name what drew each picture, if that differs."""
    if expected.driver != actual.driver:
        return [
            f"{side}: drawn by {origin.driver or 'a driver that was not recorded'}"
            for side, origin in (("expected", expected), ("actual", actual))
        ]
    if leniency(expected, actual) in (Leniency.OLDER_RENDERING, Leniency.NEWER_RENDERING):
        return ["expected: drawn by another release of renderer; CHANGELOG.md says what has moved"]
    return []


def device_of(driver: str) -> str:
    """Return the part of a driver's name that an upgrade leaves as it is."""
    name = driver.partition(", OpenGL ")[0]
    return _VERSION.sub("", _BRACKETS_WITH_A_VERSION.sub("", name)).strip()


def _is_upgrade(before: str, after: str) -> bool:
    return device_of(before) == device_of(after) and _versions(before) < _versions(after)


def _versions(driver: str) -> tuple[list[tuple[int, ...]], ...]:
    """Return a driver's version numbers, with those that matter most first.

    In "llvmpipe (LLVM 15.0.6), OpenGL 4.5 Mesa 22.3.6" the order is Mesa's, LLVM's and OpenGL's.
    """
    name, _, version = driver.partition(", OpenGL ")
    in_version = _numbers_in(version)
    return in_version[1:], _numbers_in(name), in_version[:1]


def _numbers_in(text: str) -> list[tuple[int, ...]]:
    return [tuple(map(int, number.split("."))) for number in _VERSION.findall(text)]
