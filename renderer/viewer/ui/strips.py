"""What lies under the picture: the scene's caption, and the timeline."""

from slimgui import imgui

from renderer.viewer.layout import WindowLayout
from renderer.viewer.painter import Painter
from renderer.viewer.ui import theme, timeline
from renderer.viewer.ui.form import Form
from renderer.viewer.words import printable

_CAPTION_SHARE = 0.25  # of the window's height, at most; a longer caption gets smaller letters
_SMALLEST = 12  # pixels


def build(layout: WindowLayout, painter: Painter, form: Form, ratio: float) -> tuple[int, int]:
    """Return the heights that the two need, in pixels."""
    width, top = (side / ratio for side in layout.area)
    caption, line = 0.0, 0.0
    if text := layout.state.scene.caption:
        caption = _caption(text, top, width, _CAPTION_SHARE * layout.window[1] / ratio)
    if timeline.is_needed(layout.state, painter):
        line = imgui.get_frame_height() + 2 * imgui.get_style().window_padding[1]
        imgui.set_next_window_pos((0, top + caption))
        imgui.set_next_window_size((width, line))
        imgui.begin("timeline", flags=theme.DOCKED)
        timeline.build(layout.state, painter, form)
        imgui.end()
    return round(caption * ratio), round(line * ratio)


def _caption(text: str, top: float, width: float, room: float) -> float:
    text = printable(text[:4000])
    pad = theme.em(0.5)
    wrap = max(width - 2 * pad, pad)
    for size in range(theme.FONT_SIZE, 2, -1):
        imgui.push_font(None, size)
        length, height = imgui.calc_text_size(text, wrap_width=wrap)
        pixels = theme.em(1)
        imgui.pop_font()
        if height + 2 * pad <= room or pixels <= _SMALLEST:
            break
    corner = round((width - length) / 2), top + pad
    ink = imgui.get_color_u32(theme.TEXT)
    imgui.get_background_draw_list().add_text(imgui.get_font(), pixels, corner, ink, text, wrap)
    return min(height + 2 * pad, 2 * room)
