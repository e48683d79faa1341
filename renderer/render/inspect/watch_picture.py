"""A watched expression as a picture, from its lowest value as black to its highest as white."""

import numpy as np
from numpy.typing import NDArray

NEVER_RAN = 0x7FC0_0001  # the bits of the NaN that stands where the line did not run
NAN_COLOR, INFINITY_COLOR, NEVER_RAN_COLOR = (255, 0, 255), (0, 255, 255), (38, 44, 62)

_SMALLEST_LABELLED = 200, 100


def watch_picture(values: NDArray[np.float32], label: str) -> NDArray[np.uint8]:
    ran = values.view(np.uint32)[:, :, 0] != NEVER_RAN
    seen = values[ran]
    finite = np.where(np.isfinite(seen), seen, 0)
    # The rest is padding.
    width = 1 + max((channel for channel in range(4) if finite[:, channel].any()), default=0)
    # In any channel.
    is_nan, is_infinite = (test(seen).view(np.uint32)[:, 0] != 0 for test in (np.isnan, np.isinf))
    shown = finite[:, : min(width, 3)]
    counted = shown[~(is_nan | is_infinite)] if is_nan.any() or is_infinite.any() else shown
    low, high = (float(counted.min()), float(counted.max())) if len(counted) else (0, 0)

    if high > low:
        levels = (shown / 2 - low / 2) / (high / 2 - low / 2)  # halved, so that nothing overflows
    else:
        levels = np.full_like(shown, 0.5)
    colors = np.zeros((len(seen), 4), np.uint8)
    colors[:, : 3 if width == 1 else shown.shape[1]] = np.clip(levels, 0, 1) * 255 + 0.5
    colors[:, 3] = 255
    colors[is_infinite, :3] = INFINITY_COLOR
    colors[is_nan, :3] = NAN_COLOR
    pixels = np.full(ran.shape, np.array([*NEVER_RAN_COLOR, 255], np.uint8).view(np.uint32)[0])
    pixels[ran] = colors.view(np.uint32)[:, 0]

    if not len(counted):
        span = "no value"
    else:
        span = f"{low:.4g} to {high:.4g}" if high > low else f"{low:.4g}"
    legend = [(f"{label}: {span}", (235, 235, 235))]
    if is_nan.any():
        legend.append((f"NaN at {is_nan.sum():,} pixels", NAN_COLOR))
    if is_infinite.any():
        legend.append((f"infinite at {is_infinite.sum():,}", INFINITY_COLOR))
    return _with_legend(pixels[:, :, None].view(np.uint8), legend)


def _with_legend(
    picture: NDArray[np.uint8], legend: list[tuple[str, tuple[int, int, int]]]
) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw, ImageFont

    height, width = picture.shape[:2]
    if width < _SMALLEST_LABELLED[0] or height < _SMALLEST_LABELLED[1]:
        return picture
    size = max(11, height // 40)
    font, gap = ImageFont.load_default(size), size // 2
    lengths = [round(font.getlength(text)) + 2 * gap for text, _ in legend]
    strip = Image.new("RGBA", (min(sum(lengths), width), size + gap), (16, 17, 20, 255))
    for number, (text, color) in enumerate(legend):
        left = sum(lengths[:number]) + gap
        ImageDraw.Draw(strip).text((left, strip.height / 2), text, color, font, anchor="lm")
    picture[-strip.height :, : strip.width] = np.asarray(strip)
    return picture
