"""The user's passes: the time that each takes, and a thumbnail of each buffer."""

from slimgui import imgui

from renderer.viewer.painter import Painter
from renderer.viewer.ui.form import Form
from renderer.viewer.words import printable

_COLUMNS = 2


def build_pass_times(painter: Painter, form: Form) -> None:
    if not (times := painter.pass_times()):
        return
    imgui.separator_text("Passes")
    for name, seconds in times.items():
        form.label(printable(name).replace("buffer Buffer", "buffer"))
        imgui.text(f"{1000 * seconds:.1f} ms")
        form.explain("the driver's time for this pass, in the last frame")


def build_thumbnails(painter: Painter, form: Form) -> None:
    if not (thumbnails := painter.thumbnails()):
        return
    imgui.separator_text("Buffers")
    width = imgui.get_content_region_avail()[0] / _COLUMNS - imgui.get_style().item_spacing[0]
    for number, (name, (texture, size)) in enumerate(thumbnails.items()):
        if number % _COLUMNS:
            imgui.same_line()
        imgui.begin_group()
        imgui.image(texture, (width, min(width * size[1] / size[0], width)), (0, 1), (1, 0))
        form.explain(f"{size[0]} x {size[1]}; red, green and blue from 0 to 1")
        imgui.text_disabled(printable(name)[:18])
        imgui.end_group()
