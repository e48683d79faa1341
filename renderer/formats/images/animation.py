"""Writing GIF, WebP and MP4 files a frame at a time, so that their length costs no memory."""

import contextlib
import itertools
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing
from renderer.formats.images.writer import encode_picture, over_white
from renderer.geometry.chunks import in_threads

Picture = NDArray[np.uint8]

ANIMATION_SUFFIXES = (".gif", ".webp", ".mp4")
# Browsers show a frame of 10 ms or less for 100 ms.
_MAX_FPS = {".gif": 50, ".webp": 90, ".mp4": 1000}
_BACKGROUND, _CLEAR = 254, 255  # entries of a GIF's palette


def save_animation(
    pictures: Iterable[Picture], path: Path, size: tuple[int, int], fps: float
) -> None:
    """Write RGBA pictures as a loop. Each is encoded while the next is being made."""
    suffix = path.suffix.lower()
    if fps > _MAX_FPS[suffix]:
        raise RendererError(
            f"{path}: a {suffix} file plays at most {_MAX_FPS[suffix]} frames a second"
        )
    write = {".gif": _write_gif, ".webp": _write_webp, ".mp4": _write_mp4}[suffix]
    with replacing(path) as scratch:
        write(pictures, scratch, size, fps)


def _timed(pictures: Iterable[Picture], fps: float, tick: int) -> Iterator[tuple[Picture, int]]:
    """Pair each picture with its milliseconds, in whole ticks whose rounding does not add up."""
    starts = (tick * round(1000 * number / fps / tick) for number in itertools.count())
    return zip(pictures, (end - start for start, end in itertools.pairwise(starts)), strict=False)


def _write_gif(pictures: Iterable[Picture], path: Path, size: tuple[int, int], fps: float) -> None:
    from PIL import GifImagePlugin, Image

    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})[0])
        file.writelines(in_threads(lambda frame: _gif_frame(*frame), _timed(pictures, fps, 10)))
        file.write(b";")


def _gif_frame(picture: Picture, milliseconds: int) -> bytes:
    from PIL import GifImagePlugin, Image

    rgb = Image.fromarray(picture).convert("RGB")
    # Choosing by coverage, not by count, leaves colours for small highlights.
    sample = rgb.resize((min(rgb.width, 192), min(rgb.height, 192)), Image.Resampling.NEAREST)
    palette = sample.quantize(_BACKGROUND, Image.Quantize.MAXCOVERAGE)
    indices = np.array(rgb.quantize(palette=palette))
    # A dithered background would shimmer, and compress badly.
    words = np.ascontiguousarray(picture).view(np.uint32)[:, :, 0]
    indices[words == words[0, 0]] = _BACKGROUND
    indices[picture[:, :, 3] < 128] = _CLEAR
    frame = Image.fromarray(indices)
    colors = bytes(palette.getpalette() or []).ljust(3 * _BACKGROUND, b"\0")
    background = picture[0, 0, :3].tobytes()
    frame.putpalette(colors + 2 * background)
    clear = _CLEAR if indices.max() == _CLEAR else None
    return b"".join(
        GifImagePlugin.getdata(
            frame, duration=milliseconds, include_color_table=True, transparency=clear, disposal=2
        )
    )


def _write_webp(pictures: Iterable[Picture], path: Path, size: tuple[int, int], fps: float) -> None:
    """Wrap still pictures in the container of RFC 9649.

    Pillow's own writer needs every frame before it starts.
    """
    sides = b"".join((side - 1).to_bytes(3, "little") for side in size)

    def chunk(name: bytes, data: bytes) -> bytes:
        return name + struct.pack("<I", len(data)) + data

    def frame(timed: tuple[Picture, int]) -> bytes:
        picture, milliseconds = timed
        still = encode_picture(picture, ".webp")[12:]  # without its RIFF header
        origin, duration, no_blending = bytes(6), milliseconds.to_bytes(3, "little"), b"\x02"
        return chunk(b"ANMF", origin + sides + duration + no_blending + still)

    with path.open("wb") as file:
        animated_with_alpha, clear_and_endless = b"\x12\0\0\0", bytes(6)
        file.write(b"RIFF\0\0\0\0WEBP" + chunk(b"VP8X", animated_with_alpha + sides))
        file.write(chunk(b"ANIM", clear_and_endless))
        for data in in_threads(frame, _timed(pictures, fps, 1)):
            if (length := file.tell() + len(data) - 8) > 2**32 - 10:
                raise RendererError("a WebP file holds at most 4 GiB; write MP4 or numbered frames")
            file.write(data)
        file.seek(4)
        file.write(struct.pack("<I", length))


def _write_mp4(pictures: Iterable[Picture], path: Path, size: tuple[int, int], fps: float) -> None:
    import subprocess

    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        raise RendererError("MP4 needs the 'video' extra: `pip install imageio-ffmpeg`") from None
    options = (
        f"-v error -f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {fps} -i - "
        # Players want even sides and 4:2:0, and guess the colours unless they are told.
        f"-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={size[0] % 2}:bottom={size[1] % 2},"
        "scale=out_color_matrix=bt709,format=yuv420p "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
        "-c:v libx264 -preset veryfast -crf 18 -movflags +faststart"
    )
    command = [get_ffmpeg_exe(), *options.split(), "-y", f"file:{path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        try:
            with contextlib.suppress(BrokenPipeError):  # it has stopped, and its log says why
                for data in in_threads(lambda picture: over_white(picture).tobytes(), pictures):
                    ffmpeg.stdin.write(data)
            log = ffmpeg.communicate()[1].decode(errors="replace").strip()
        except BaseException:  # left to itself, it would finish the file after we had deleted it
            ffmpeg.kill()
            ffmpeg.communicate()
            raise
    if ffmpeg.returncode:
        cause = log.splitlines()[0] if log else f"exit status {ffmpeg.returncode}"
        raise OSError(f"ffmpeg: {cause}")
