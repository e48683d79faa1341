"""The choice of drafts, against a made-up driver whose times are known."""

import pytest

from renderer.viewer.pace import Pace


def drag(pace, seconds_at, frames=60):
    levels = []
    for frame in range(frames):
        levels.append(pace.draft_level(moving=True, compiling=False))
        pace.drafted(levels[-1], seconds_at(levels[-1], frame), 1)
    return levels


@pytest.mark.parametrize(("full", "level"), [(0.01, 0), (0.04, 1), (0.3, 4)])
@pytest.mark.parametrize("start", [0, 6])
def test_it_settles_on_the_finest_draft_that_holds_30_frames_a_second(full, level, start):
    pace = Pace()
    pace.level = start
    assert set(drag(pace, lambda level, _: full / 2**level)[30:]) == {level}


def test_one_slow_frame_changes_nothing():
    assert set(drag(Pace(), lambda _, frame: 0.5 if frame == 9 else 0.01)) == {0}


def test_pixels_are_not_given_up_for_nothing():
    pace = Pace()
    assert set(drag(pace, lambda level, _: 0.1 + 0.004 / 2**level)[40:]) == {0}
    assert pace.plain


def test_a_quick_picture_is_never_drafted_and_a_slow_one_comes_in_bands():
    pace = Pace()
    pace.stepped(0.002, 4)
    assert (pace.draft_level(moving=True, compiling=False), pace.bands()) == (None, 1)
    pace.stepped(1, 4)
    assert pace.draft_level(moving=False, compiling=False) == 0 and 1 / pace.bands() < 0.1
