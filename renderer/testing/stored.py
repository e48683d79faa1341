"""Pictures and passes as they are stored, each with the driver that drew it, and the comparison of
two such.
"""

from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.images.writer import DRIVER
from renderer.headless.frame import PASSES, Frame
from renderer.testing.comparison import RTOL, TOLERANCE, Comparison, compare, read_picture

# What follows height x width in each array's shape, and the kinds of number that it may hold.
_LAYOUTS = {
    "image": ((4,), "u"),
    "linear": ((4,), "f"),
    "depth": ((), "f"),
    "uv": ((2,), "f"),
    **dict.fromkeys(("id", "part"), ((), "iu")),
    **dict.fromkeys(("normal", "position", "albedo"), ((3,), "f")),
}


class Limits(NamedTuple):
    """What a comparison lets pass."""

    tolerance: int = TOLERANCE  # levels of 255, in a picture
    rtol: float = RTOL  # in a pass's numbers
    max_pixels: int = 0
    exact: bool = False


def read_frame(path: Path) -> Frame:
    """Read a picture, or the passes of an `.npz` file, or the one of an `.npy` file."""
    if path.suffix.lower() not in (".npz", ".npy"):
        return _read_picture(path)
    from renderer.formats.images.layers import read_numbers

    stored = read_numbers(path)
    if (values := stored.get("values")) is not None:
        stored = {_pass_like(values): values}
    arrays = {name: array for name, array in stored.items() if name in ("image", *PASSES)}
    if not arrays or not all(_can_be(name, array) for name, array in arrays.items()):
        raise RendererError(f"{path}: it does not hold the passes of a frame")
    frame = Frame(**arrays)
    frame.driver = str(stored.get("driver", ""))
    return frame


def compare_frames(expected: Frame, actual: Frame, limits: Limits) -> dict[str, Comparison]:
    """Compare each array that the two have in common, by the rule for one driver or for two."""
    shared: dict[str, Any] = {"max_pixels": limits.max_pixels, "exact": limits.exact}
    shared["same_driver"] = bool(expected.driver) and expected.driver == actual.driver
    comparisons = {}
    for name in (name for name in vars(actual) if name in vars(expected)):
        before, after = getattr(expected, name), getattr(actual, name)
        if name == "image":
            comparisons[name] = compare(before, after, tolerance=limits.tolerance, **shared)
        else:
            from renderer.testing.numbers import compare_numbers

            comparisons[name] = compare_numbers(name, before, after, rtol=limits.rtol, **shared)
    return comparisons


def about_drivers(expected: Frame, actual: Frame) -> list[str]:
    """Return the lines that name both drivers, if they differ."""
    if expected.driver == actual.driver:
        return []
    sides = (("expected", expected), ("actual", actual))
    return [
        f"{side}: drawn by {frame.driver or 'a driver that was not recorded'}"
        for side, frame in sides
    ]


def _read_picture(path: Path) -> Frame:
    from PIL import Image

    frame = Frame(image=read_picture(path))
    with Image.open(path) as image:
        frame.driver = str(image.info.get(DRIVER, ""))
    return frame


def _pass_like(values: NDArray[Any]) -> str:
    """Guess which pass an array with no name is.

    One of three channels gets the strictest tolerance.
    """
    if values.ndim == 2:
        return "depth" if values.dtype.kind == "f" else "id"
    return {(2,): "uv", (3,): "position"}.get(values.shape[2:], "linear")


def _can_be(name: str, array: NDArray[Any]) -> bool:
    channels, kinds = _LAYOUTS[name]
    return (
        array.ndim >= 2
        and array.size > 0
        and array.shape[2:] == channels
        and array.dtype.kind in kinds
    )
