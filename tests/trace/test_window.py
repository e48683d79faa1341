"""The painter, with no window around it."""

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.viewer.painter import Painter


@pytest.mark.parametrize("indirect", ["radiosity", "path"])
def test_the_picture_refines_in_short_steps_to_the_headless_one(offscreen, monkeypatch, indirect):
    from renderer.render.output.present import Screen

    monkeypatch.setattr("renderer.viewer.painter._SLICE_SECONDS", 0)
    scene = r.load_scene(ASSETS / "room.toml").replace(indirect=indirect, size=(48, 48), samples=20, bounces=1)
    with offscreen.current() as gpu:
        painter, said = Painter(Screen(gpu)), []
        painter.begin([scene], moving=False)
        while not painter.is_exact:
            painter.refine()
            said.append(painter.progress)
        shown = painter.panes[0].picture.read()[::-1]
    assert "gathering light, 0%" in said if indirect == "radiosity" else "10 of 20 samples" in said
    assert len(set(said)) > 8 and said[-1] == ""
    assert np.array_equal(shown, offscreen.render(scene).image)
