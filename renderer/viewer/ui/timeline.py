"""The timeline, for a model's clips and for shaders that run over time."""

from functools import partial

from slimgui import imgui

from renderer.scene.playback import clips_of
from renderer.viewer import actions
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui.form import Form, edit_numbers
from renderer.viewer.ui.theme import em

_SECONDS = 20  # its length with no clip, which doubles as time outruns it


def is_needed(state: State, painter: Painter) -> bool:
    return painter.is_animated or any(map(clips_of, state.scene.objects))


def build(state: State, painter: Painter, form: Form) -> None:
    is_playing = state.playing and painter.is_animated
    for label, hint, action in (
        ("Pause###time" if is_playing else "Play###time", "play or pause (Space)", actions.play),
        ("Step", "go on by one frame (.)", actions.step_clock),
        ("Reset", "go back to frame 0, and clear the buffers (Home)", actions.reset_clock),
    ):
        if imgui.button(label, (em(3.3), 0)):
            form.asked.append(partial(action, state))
        form.explain(hint)
        imgui.same_line()

    now = state.clock.over(state.scene)
    length = _length(state, painter, form)
    has_clip = _clip_seconds(state, painter)
    text = f"%.2f of {length:.2f} s" if has_clip else f"%.2f s, frame {now.frame}"
    imgui.set_next_item_width(-1)
    if new := edit_numbers("##time", [now.time], (0, length), 0, text):
        actions.start_first_clips(state)
        state.scene.time, state.playing = new[0], False
        form.changed()
    form.explain("the time of the clip, and u_Time; drag to scrub")


def _clip_seconds(state: State, painter: Painter) -> float:
    """Return the length of the clip that is on show, or else of the one that Space would play."""
    first_clips = (clip for obj in state.scene.objects for clip in clips_of(obj)[:1])
    return painter.clip_seconds or max((clip.duration for clip in first_clips), default=0)


def _length(state: State, painter: Painter, form: Form) -> float:
    if seconds := _clip_seconds(state, painter):
        return seconds
    length = _SECONDS
    while length < state.clock.over(state.scene).time:
        length *= 2
    if imgui.is_any_item_active():  # or the slider would grow under the hand
        length = form.scrubbed_seconds or length
    form.scrubbed_seconds = length
    return length
