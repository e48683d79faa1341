"""The controls of shaders that run over time: the clock, and a thumbnail of each buffer."""

from slimgui import imgui

from renderer.viewer import actions
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui.form import Form, edit_numbers
from renderer.viewer.words import printable

_COLUMNS = 2
_SCRUBBED_SECONDS = 20  # the slider's length, which doubles as time outruns it


def build_clock(state: State, form: Form) -> None:
    now, length = state.clock.over(state.scene), _SCRUBBED_SECONDS
    while length < now.time:
        length *= 2
    if imgui.is_any_item_active():  # or the slider would grow under the hand
        length = form.scrubbed_seconds or length
    form.scrubbed_seconds = length
    if new := edit_numbers(
        form.label("time"), [now.time], (0, length), 0, f"%.2f s, frame {now.frame}"
    ):
        state.scene.time, state.playing = new[0], False
        form.changed()
    form.explain("u_Time and u_Frame; drag to scrub")
    form.label("")
    form.buttons(
        (
            "Pause###time" if state.playing else "Run###time",
            "pause or run (Space)",
            lambda: actions.toggle(state, "playing"),
        ),
        ("Step", "go on by one frame (.)", lambda: actions.step_clock(state)),
        (
            "Reset",
            "go back to frame 0, and clear the buffers (Home)",
            lambda: actions.reset_clock(state),
        ),
    )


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
