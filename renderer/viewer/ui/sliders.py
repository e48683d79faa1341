"""Sliders that show their place by a bar under the number, where a handle would cover it."""

import math
from typing import Any

import numpy as np
from slimgui import imgui

from renderer.viewer.ui import theme

_HANDLE = imgui.Col.SLIDER_GRAB, imgui.Col.SLIDER_GRAB_ACTIVE


def slider(
    kind: str, id_: str, value: Any, low: float, high: float, text: str, flags: imgui.SliderFlags
) -> tuple[bool, Any]:
    """`kind` is "int", "float", "float3" and so on. Return whether it was edited, and its value."""
    for part in _HANDLE:
        imgui.push_style_color(part, (0, 0, 0, 0))
    edited, value = getattr(imgui, f"slider_{kind}")(id_, value, low, high, text, flags)
    imgui.pop_style_color(len(_HANDLE))

    is_logarithmic = flags & imgui.SliderFlags.LOGARITHMIC and low > 0
    scale = math.log if is_logarithmic else float
    values = np.clip(np.atleast_1d(value), min(low, high), max(low, high)).tolist()
    left, _ = imgui.get_item_rect_min()
    right, bottom = imgui.get_item_rect_max()
    gap = imgui.get_style().item_inner_spacing[0]
    width = (right - left + gap) / len(values) - gap
    for number, each in enumerate(values):
        share = (scale(each) - scale(low)) / (scale(high) - scale(low) or 1)
        start = left + number * (width + gap)
        corners = (start, bottom - theme.em(0.18)), (start + max(share * width, 2), bottom)
        imgui.get_window_draw_list().add_rect_filled(*corners, imgui.get_color_u32(theme.ACCENT))
    return edited, value
