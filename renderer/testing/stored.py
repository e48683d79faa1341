"""Pictures and passes as they are stored, each with what drew it, and the comparison of two."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError, SettingError
from renderer.formats.images.reader import read_unrounded
from renderer.headless.frame import PASSES, Frame
from renderer.testing.comparison import RTOL, TOLERANCE, Comparison, as_picture, compare
from renderer.testing.origins import Provenance, leniency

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


def origin_of(frame: Frame) -> Provenance:
    return Provenance(frame.driver, frame.rendering)


def read_frame(path: Path) -> Frame:
    """Read a picture, or the passes of an `.npz` file, or the one of an `.npy` file."""
    is_picture = path.suffix.lower() not in (".npz", ".npy")
    frame = frame_of_pixels(read_unrounded(path)) if is_picture else _read_passes(path)
    frame.driver, frame.rendering = Provenance.of_file(path)
    return frame


def frame_of_pixels(pixels: NDArray[Any]) -> Frame:
    """Return a frame that other code drew, given height x width x up to 4 channels.

    Bytes are an `image`. Any other numbers are kept whole, as `values`, and have an image as well
    if they can be seen as one.
    """
    if not _can_be("values", pixels):
        raise SettingError(
            "expected numbers of height x width, or of height x width x 1 to 4 channels, "
            f"not {pixels.dtype} {pixels.shape}"
        )
    if pixels.dtype == bool:
        pixels = pixels * np.uint8(255)
    if pixels.dtype == np.uint8:
        frame = Frame(image=as_picture(pixels))
    elif pixels.dtype == np.uint16:
        frame = Frame(image=as_picture(pixels), values=np.atleast_3d(pixels))
    elif pixels.dtype.kind == "f" and np.atleast_3d(pixels).shape[2] >= 3:
        levels = np.rint(np.clip(np.nan_to_num(pixels), 0, 1) * np.float32(255))
        frame = Frame(image=as_picture(levels.astype(np.uint8)), values=pixels)
    else:
        frame = Frame(values=np.atleast_3d(pixels))
    frame.rendering = None
    return frame


def compare_frames(expected: Frame, actual: Frame, limits: Limits) -> dict[str, Comparison]:
    """Compare each array that the two have in common, by the strict rule or the lenient one."""
    shared: dict[str, Any] = {"max_pixels": limits.max_pixels, "exact": limits.exact}
    shared["same_driver"] = leniency(origin_of(expected), origin_of(actual)) is None
    comparisons = {}
    for name in vars(actual):
        if name not in vars(expected):
            continue
        before = getattr(expected, name)
        after = getattr(actual, name)
        if name == "image":
            # A window ignores alpha, so most OpenGL code leaves whatever it likes there.
            is_coverage = actual.rendering is not None
            comparisons[name] = compare(
                before, after, tolerance=limits.tolerance, alpha_is_coverage=is_coverage, **shared
            )
        else:
            from renderer.testing.numbers import compare_numbers

            comparisons[name] = compare_numbers(name, before, after, rtol=limits.rtol, **shared)
    return comparisons


def _read_passes(path: Path) -> Frame:
    from renderer.formats.images.layers import read_numbers

    stored = read_numbers(path)
    if path.suffix.lower() == ".npy" and (values := stored.get("values")) is not None:
        stored = {_pass_like(values): values}
    arrays = {name: array for name, array in stored.items() if name in ("image", "values", *PASSES)}
    if not arrays or not all(_can_be(name, array) for name, array in arrays.items()):
        raise RendererError(f"{path}: it does not hold the passes of a frame")
    return Frame(**arrays)


def _pass_like(values: NDArray[Any]) -> str:
    """Guess which pass an array with no name is.

    One of three channels gets the strictest tolerance.
    """
    if values.ndim == 2:
        return "depth" if values.dtype.kind == "f" else "id"
    return {(2,): "uv", (3,): "position"}.get(values.shape[2:], "linear")


def _can_be(name: str, array: NDArray[Any]) -> bool:
    if array.ndim < 2 or not array.size:
        return False
    if name == "values":
        return array.shape[2:] in ((), (1,), (2,), (3,), (4,)) and array.dtype.kind in "biuf"
    channels, kinds = _LAYOUTS[name]
    return array.shape[2:] == channels and array.dtype.kind in kinds
