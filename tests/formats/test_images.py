import struct
import zlib

import numpy as np
import OpenEXR
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, PngImagePlugin

from renderer.errors import RendererError
from renderer.formats.images.hdr import encode_exr
from renderer.formats.images.reader import fit_pixels, read_pixels

RED_OVER_BLUE = np.repeat(np.array([[[200, 0, 0]], [[0, 0, 200]]], np.uint8), 32, axis=0).repeat(
    8, axis=1
)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tga", "bmp", "tif", "webp"])
def test_each_format_comes_top_row_first(write, suffix):
    pixels = read_pixels(write(f"t.{suffix}", RED_OVER_BLUE))
    assert_allclose(pixels[[0, -1]], RED_OVER_BLUE[[0, -1]], atol=6)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_png_keeps_its_bytes_whatever_gamma_it_declares(folder, channels):
    pixels = np.random.default_rng(0).integers(0, 256, (9, 7, channels), np.uint8)
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    Image.fromarray(pixels).save(folder / "t.png", pnginfo=chunks)
    assert_array_equal(read_pixels(folder / "t.png"), pixels, strict=True)


def test_a_png_keeps_its_colour_key(folder):
    Image.fromarray(RED_OVER_BLUE).save(folder / "t.png", transparency=(200, 0, 0))
    assert read_pixels(folder / "t.png")[[0, -1], 0, 3].tolist() == [0, 255]


def test_the_content_decides_and_not_the_suffix(write):
    path = write("t.jpg", write("t.png", RED_OVER_BLUE).read_bytes())
    assert_array_equal(read_pixels(path), RED_OVER_BLUE)


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize(
    "grey", [np.array([[0, 7, 255]], np.uint8), np.array([[0, 257, 65535]], np.uint16)]
)
def test_grey_keeps_its_depth(write, grey, suffix):
    assert_array_equal(read_pixels(write(f"t.{suffix}", grey)), grey[..., None], strict=True)


def test_a_palette_keeps_its_transparent_colour(folder):
    image = Image.frombytes("P", (2, 1), bytes([0, 1]))
    image.putpalette([10, 20, 30, 40, 50, 60])
    image.save(folder / "t.png", transparency=1)
    assert read_pixels(folder / "t.png").tolist() == [[[10, 20, 30, 255], [40, 50, 60, 0]]]


@pytest.mark.parametrize(
    ("name", "alpha", "channels"), [("t.png", 255, 3), ("t.png", 0, 4), ("t.tga", 0, 3)]
)
def test_alpha_that_means_nothing_is_dropped(write, name, alpha, channels):
    assert read_pixels(write(name, np.full((1, 1, 4), alpha, np.uint8))).shape[2] == channels


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_fitting_averages_the_pixels(dtype):
    stripes = np.tile(np.array([[[0, 10, 0], [100, 10, 200]]], dtype), (2, 4, 1))
    assert_array_equal(
        fit_pixels(stripes, 4), np.full((2, 4, 3), (50, 10, 100), dtype), strict=True
    )
    assert fit_pixels(stripes, 8) is stripes


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [16385, 100_000])
def test_a_picture_over_the_limit_is_refused_by_its_header(write, side):
    data = write("t.png", RED_OVER_BLUE).read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(RendererError, match="over the limit of 16384 x 16384"):
        read_pixels(
            write("t.png", data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
        )


def test_a_damaged_picture_is_one_warning(read_library, write):
    write("t.png", write("t.png", RED_OVER_BLUE).read_bytes()[:50])
    write("u.png", "<!DOCTYPE html>")
    damaged, page = read_library("newmtl a\nmap_Kd t.png\nmap_Ks u.png\nbump t.png\n").problems
    assert "t.png: cannot read the picture" in damaged
    assert "u.png: this is a saved web page" in page


def radiance(rows, resolution):
    """Each pixel is three mantissas and an exponent: m * 2 ** (e - 136)."""
    return (
        b"#?RGBE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
        + resolution
        + b"\n"
        + bytes(np.ravel(rows).tolist())
    )


@pytest.mark.parametrize(("resolution", "order"), [(b"-Y 2 +X 1", 1), (b"+Y 2 +X 1", -1)])
def test_radiance_is_linear_and_unclamped(write, resolution, order):
    pixels = read_pixels(
        write("t.hdr", radiance([[128, 64, 0, 140], [128, 128, 32, 128]], resolution))
    )
    assert_array_equal(
        pixels[::order], np.float32([[[2048, 1024, 0]], [[0.5, 0.5, 0.125]]]), strict=True
    )


def test_exr_is_unpremultiplied_and_finite(folder):
    stored = np.float16([[[50, 1, 0, 0.5], [np.inf, np.nan, 2, 1]]])
    OpenEXR.File({}, {"RGBA": stored}).write(str(folder / "t.exr"))
    assert_array_equal(
        read_pixels(folder / "t.exr"), np.float32([[[100, 2, 0, 0.5], [50, 0, 2, 1]]]), strict=True
    )


def test_a_float_picture_that_is_cut_off_or_too_large_is_refused(write):
    exr = encode_exr(np.random.default_rng(0).random((8, 8, 3), np.float32))
    window = struct.pack("<4i", 0, 0, 7, 7)
    for data, cause in [
        (exr[:-50], "damaged or cut off"),
        (exr[:20], "damaged or cut off"),
        (
            exr.replace(window, struct.pack("<4i", 0, 0, 70000, 7000)) + bytes(8000),
            "over the limit",
        ),
        (radiance([1, 2, 3, 4], b"-Y 2 +X 1"), "damaged or cut off"),
        (radiance([1, 2, 3, 4], b"-Y 99999 +X 99999"), "over the limit"),
    ]:
        with pytest.raises(RendererError, match=cause):
            read_pixels(write("t.exr", data))


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("t.png", "RGB", {}),
        ("t.png", "RGBA", {}),
        ("t.jpg", "RGB", {}),
        ("t.jpg", "L", {}),
        ("t.jpg", "RGB", {"progressive": True, "comment": b"\xff\xc0" * 9}),
    ],
)
def test_plain_pictures_have_pillows_pixels_without_it(folder, monkeypatch, name, mode, options):
    noise = np.random.default_rng(0).integers(0, 256, (21, 35, 4), np.uint8)
    Image.fromarray(noise).convert(mode).save(folder / name, **options)
    with Image.open(folder / name) as image:
        expected = np.atleast_3d(image)
    monkeypatch.delattr(Image, "open")
    assert_array_equal(read_pixels(folder / name), expected, strict=True)
