"""Pictures into texture pixels."""

import contextlib
import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from renderer.cores import CORES
from renderer.errors import RendererError
from renderer.formats.files.signatures import impostor
from renderer.formats.images import hdr
from renderer.formats.images.ktx2 import KTX_SIGNATURE, decode_ktx2
from renderer.formats.images.plain import decode_plain, is_deep_png
from renderer.scene.material import frozen, full_scale, has_alpha
from renderer.scene.pillow_images import pillow_pixels

if TYPE_CHECKING:
    from concurrent.futures import Future

    from PIL.Image import Image

Pixels = NDArray[Any]  # height x width x 1 to 4 channels, uint8, uint16 or float32, top row first

MAX_PIXELS = 16384 * 16384
# The comment of a PNG that `save_scene` wrote, of which no bit or channel may go.
VERBATIM = "renderer: verbatim"
# Pillow's formats, in the order in which they are tried. TGA is last, since it has no signature.
_PLUGINS = {
    "PNG": "Png",
    "JPEG": "Jpeg",
    "BMP": "Bmp",
    "GIF": "Gif",
    "PPM": "Ppm",
    "TIFF": "Tiff",
    "WEBP": "WebP",
    "DDS": "Dds",
    "TGA": "Tga",
}
_TIFF_STARTS = (b"II*\0", b"MM\0*")


class _NotAPictureError(Exception):
    pass


class _TooLargeError(Exception):
    pass


def read_pixels(
    source: "str | os.PathLike[str] | bytes | Image", keep_alpha: bool = False
) -> Pixels:
    """Return a picture file, its bytes, or an image that Pillow has opened, as a read-only array.

    Alpha that is all opaque is dropped, unless `keep_alpha` is set.
    """
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                return frozen(_from_file(file, keep_alpha))
        if isinstance(source, bytes):
            return frozen(_from_file(io.BytesIO(source), keep_alpha))
        return frozen(_from_pillow(source, keep_alpha))
    except _NotAPictureError:
        formats = "PNG, JPEG, TGA, BMP, TIFF, WebP, Radiance or OpenEXR"
        cause = (path and impostor(path)) or f"not a {formats} picture"
    except _TooLargeError:
        cause = "the picture is over the limit of 16384 x 16384 pixels"
    except Exception as error:  # a decoder may raise anything on a damaged file
        cause = f"cannot read the picture: {getattr(error, 'strerror', None) or error}"
    raise RendererError(f"{source if path else 'a texture'!s}: {cause}")


def read_unrounded(path: Path) -> NDArray[Any]:
    """Return the very numbers that a picture holds, with its alpha.

    Pillow cuts colour of 16 bits down to 8, and a texture keeps no TIFF's numbers above its range.
    """
    import imagecodecs

    pixels, data = read_pixels(path, keep_alpha=True), path.read_bytes()
    if is_deep_png(data):
        return np.atleast_3d(imagecodecs.png_decode(data))
    if data.startswith(_TIFF_STARTS):
        stored = np.atleast_3d(imagecodecs.tiff_decode(data))
        if stored.itemsize > 1 and stored.shape[:2] == pixels.shape[:2]:
            return stored
    return pixels


def _from_file(file: BinaryIO, keep_alpha: bool) -> Pixels:
    signature = file.read(4)
    file.seek(0)
    if signature.startswith(hdr.RADIANCE_SIGNATURE):
        return hdr.decode_radiance(file.read(), _check_size)
    pixels: Pixels | None
    if signature == hdr.EXR_SIGNATURE:
        pixels = hdr.decode_exr(file.read(), _check_size)
    elif signature == KTX_SIGNATURE:
        pixels = decode_ktx2(file.read(), _check_size)
    elif (pixels := decode_plain(file, _check_size)) is None:
        return _through_pillow(file, keep_alpha)
    return pixels if keep_alpha else _without_idle_alpha(pixels)


def _through_pillow(file: BinaryIO, keep_alpha: bool) -> Pixels:

    allow_large_pictures()
    image = _opened(file)
    if image.info.get("Comment") != VERBATIM:
        return _from_pillow(image, keep_alpha)
    from imagecodecs import png_decode

    _check_size(*image.size)
    file.seek(0)
    return np.atleast_3d(png_decode(file.read()))


def _opened(file: BinaryIO) -> "Image":
    """Asked for a format that it has not loaded, Pillow would load all of its fifty plugins."""
    from PIL import Image, UnidentifiedImageError

    for name, plugin in _PLUGINS.items():
        import_module(f"PIL.{plugin}ImagePlugin")
        try:
            return Image.open(file, formats=[name])
        except UnidentifiedImageError:
            continue
        except Image.DecompressionBombError:
            raise _TooLargeError from None
    raise _NotAPictureError


def _from_pillow(image: "Image", keep_alpha: bool) -> Pixels:
    if image.format not in (None, "MPO", *_PLUGINS):  # MPO is a camera's JPEG
        raise _NotAPictureError
    _check_size(*image.size)
    pixels = np.atleast_3d(_decode(image))
    if image.format in ("BMP", "TGA") and has_alpha(pixels) and not pixels[:, :, -1].any():
        return without_alpha(pixels)  # their writers often leave a fourth byte at zero
    return pixels if keep_alpha else _without_idle_alpha(pixels)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _TooLargeError


def _without_idle_alpha(pixels: Pixels) -> Pixels:
    if has_alpha(pixels) and pixels[:, :, -1].min() >= full_scale(pixels):
        return without_alpha(pixels)
    return pixels


def without_alpha(pixels: Pixels) -> Pixels:
    return frozen(np.dstack(list(np.moveaxis(pixels, 2, 0)[:-1]))) if has_alpha(pixels) else pixels


def read_each(sources: "Iterable[Path | bytes | Image]") -> list[Pixels | RendererError]:
    """Decode pictures in parallel. One that cannot be read gives its error in place of pixels."""
    with decoding() as start:
        return [job.result() for job in list(map(start, sources))]


@contextlib.contextmanager
def decoding() -> "Iterator[Callable[[Path | bytes | Image], Future[Pixels | RendererError]]]":
    """Give a function that starts to decode a picture in the background."""
    from concurrent.futures import ThreadPoolExecutor

    def attempt(source: "Path | bytes | Image") -> Pixels | RendererError:
        try:
            return read_pixels(source)
        except RendererError as error:
            return error

    # One picture may take ten times as long as the next. With more threads than cores, it is not
    # left to the end.
    pool = ThreadPoolExecutor(CORES + 4)
    with warnings.catch_warnings():
        # About metadata, which a texture does not use.
        warnings.filterwarnings("ignore", module="PIL")
        try:
            yield lambda source: pool.submit(attempt, source)
        finally:
            pool.shutdown(cancel_futures=True)


def allow_large_pictures() -> None:
    """Raise Pillow's own limit, which is below the textures that scans come with, to ours."""
    from PIL import Image

    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def _decode(image: "Image") -> Pixels:
    if image.mode == "F":
        levels = np.nan_to_num(np.asarray(image)).clip(0, 1) * 65535
        return np.asarray(np.rint(levels), np.uint16)
    if image.mode.startswith("I"):
        return np.asarray(np.clip(np.asarray(image), 0, 65535), np.uint16)
    unread: Any = image
    is_unread = getattr(unread, "tile", None)
    if is_unread and (pixels := decode_plain(unread.fp, _check_size)) is not None:
        return pixels
    return pillow_pixels(image)


def channel_of(pixels: Pixels, channel: int) -> Pixels:
    """Return red, green, blue or alpha (0 to 3) as a picture of its own."""
    colours = 3 if pixels.shape[2] > 2 else 1
    if channel == 3 and pixels.shape[2] == colours:
        return frozen(np.full((1, 1, 1), 255, np.uint8))
    stored = -1 if channel == 3 else channel % colours
    return frozen(np.ascontiguousarray(pixels[:, :, stored, None]))


def holds_normals(pixels: Pixels) -> bool:
    """Tell a normal map, whose colours are directions near +Z, from a height map."""
    if pixels.shape[2] < 3:
        return False
    step = max(pixels.shape[:2]) // 64 + 1
    vectors = pixels[::step, ::step, :3].reshape(-1, 3) / full_scale(pixels) * 2 - 1
    vectors = vectors[(vectors > -0.9).any(axis=1)]  # a baked map is black between its islands
    if not len(vectors):
        return False
    x, y, z = vectors.mean(axis=0)
    return bool(z > 0.4 and max(abs(x), abs(y)) < z - 0.15)


def fit_pixels(pixels: Pixels, max_side: int) -> Pixels:
    """Return the picture scaled down, if need be, so that neither side is over `max_side`."""
    height, width, channels = pixels.shape
    if max(height, width) <= max_side:
        return pixels
    from PIL import Image

    size = min(width, max_side), min(height, max_side)
    # A channel at a time, since Pillow has no 16-bit colour.
    planes = (np.ascontiguousarray(pixels[:, :, channel]) for channel in range(channels))
    resized = [Image.fromarray(plane).resize(size, Image.Resampling.BOX) for plane in planes]
    return frozen(np.dstack([np.asarray(plane) for plane in resized]))
