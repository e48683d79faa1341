"""Pictures of high dynamic range, Radiance and OpenEXR, as float32 linear light."""

import contextlib
import io
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatPixels = NDArray[np.float32]
SizeCheck = Callable[[int, int], None]  # given a width and a height before any pixel is decoded

RADIANCE_SIGNATURE = b"#?"
EXR_SIGNATURE = b"\x76\x2f\x31\x01"
_RESOLUTION = re.compile(rb"\n\r?\n([-+])Y +(\d+) +([-+])X +(\d+)\r?\n")
_VERBATIM = "straightAlpha"  # an attribute of the files that `encode_exr` writes
_CLEAR = 1e-6  # an alpha too small to divide by
_EXR_CHANNELS = {1: ("Y",), 2: ("Y", "A"), 3: ("R", "G", "B"), 4: ("R", "G", "B", "A")}


_REC_709 = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290)
_CONES_FROM_XYZ = np.array(  # Bradford's
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


def decode_radiance(data: bytes, check_size: SizeCheck) -> FloatPixels:
    from imagecodecs import RgbeError, rgbe_decode

    resolution = _RESOLUTION.search(data)
    if not resolution or b"_xyze" in data[: resolution.start()]:
        raise ValueError("the Radiance header does not describe rows of RGB")
    height, width = int(resolution[2]), int(resolution[4])
    check_size(width, height)
    # The decoder knows no other.
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % (height, width)
    try:
        pixels = rgbe_decode(header + data[resolution.end() :])
    except RgbeError:
        raise ValueError("the Radiance file is damaged or cut off") from None
    down = 1 if resolution[1] == b"-" else -1
    across = 1 if resolution[3] == b"+" else -1
    return np.ascontiguousarray(pixels[::down, ::across])


def decode_exr(data: bytes, check_size: SizeCheck) -> FloatPixels:
    """Return the colour of the first part.

    What is not a number becomes 0, and infinity the brightest other value.
    """
    import OpenEXR

    try:
        low, high = OpenEXR.File(io.BytesIO(data), header_only=True).header()["dataWindow"]
        check_size(*(high.astype(np.int64) - low + 1).tolist())
        file = OpenEXR.File(io.BytesIO(data), separate_channels=True)
        channels = file.channels()
    except (RuntimeError, ValueError):
        raise ValueError("the OpenEXR file is damaged or cut off") from None
    names = _color_channels(list(channels))
    pixels = np.dstack([channels[name].pixels for name in names]).astype(np.float32)
    if not (finite := np.isfinite(pixels)).all():
        np.nan_to_num(pixels, copy=False, posinf=pixels.max(where=finite, initial=1), neginf=0)
    if names[0].endswith("R") and len(names) > 2 and "chromaticities" in file.header():
        _to_our_primaries(pixels[:, :, :3], file.header()["chromaticities"])
    # OpenEXR premultiplies; a Texture does not.
    if pixels.shape[2] in (2, 4) and _VERBATIM not in file.header():
        colors, alpha = pixels[:, :, :-1], pixels[:, :, -1:]
        np.divide(colors, alpha, out=colors, where=alpha > _CLEAR)
    return pixels


def premultiplied(pixels: FloatPixels) -> FloatPixels:
    """Return the light of a picture that has alpha, as its OpenEXR file held it."""
    colors, alpha = pixels[..., :-1], pixels[..., -1:]
    return np.asarray(colors * np.where(alpha > _CLEAR, alpha, np.float32(1)))


def _to_our_primaries(colors: FloatPixels, chromaticities: ArrayLike) -> None:
    with np.errstate(all="ignore"), contextlib.suppress(np.linalg.LinAlgError):
        matrix = _rec709_from(chromaticities)
        if np.isfinite(matrix).all() and not np.allclose(matrix, np.eye(3), atol=1e-3):
            colors[:] = np.nan_to_num(colors @ matrix.T.astype(np.float32)).clip(0)


def _color_channels(names: list[str]) -> list[str]:
    """Choose the plainest layer's colour, or else a lone channel.

    The names are such as "R" or "ViewLayer.Combined.R".
    """
    for layer in sorted({name[:-1] for name in names}, key=lambda layer: (len(layer), layer)):
        for letters in ("RGBA", "RGB", "XYZ", "YA", "Y"):
            chosen = [layer + letter for letter in letters]
            if set(chosen) <= set(names) and "RY" not in names:
                return chosen
    if len(names) == 1:
        return names
    raise ValueError(f"the OpenEXR file has no R, G and B channels, only {', '.join(names)}")


def encode_exr(pixels: FloatPixels) -> bytes:
    """Return a file that `decode_exr` reads back bit for bit."""
    import OpenEXR

    planes = {
        name: np.ascontiguousarray(pixels[:, :, i])
        for i, name in enumerate(_EXR_CHANNELS[pixels.shape[2]])
    }
    file = io.BytesIO()
    OpenEXR.File({_VERBATIM: 1}, planes).write(file)
    return file.getvalue()


def _rec709_from(chromaticities: ArrayLike) -> NDArray[np.float64]:
    """Return the 3 x 3 matrix to sRGB's primaries, under which white stays white.

    It takes the CIE x and y of a picture's red, green, blue and white.
    """
    return np.asarray(np.linalg.solve(_cones_from(_REC_709), _cones_from(chromaticities)))


def _cones_from(chromaticities: ArrayLike) -> NDArray[np.float64]:
    """Return the matrix from RGB to the cones' responses, as shares of their response to white."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = _CONES_FROM_XYZ @ np.array([x, y, 1 - x - y])
    primaries, white = cones[:, :3], cones[:, 3]
    return np.asarray(primaries * np.linalg.solve(primaries, white) / white[:, None])
