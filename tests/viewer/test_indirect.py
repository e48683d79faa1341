import subprocess
import warnings

import numpy as np
import pytest
from benchmark.desktop import wait_for

import renderer as r
from renderer.bundled import ASSETS


def test_one_key_steps_through_the_three_and_the_probe_splits_a_pixel(
    window, casts_rays, monkeypatch
):
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1)
    user = window(ASSETS / "room.toml", "--indirect", "ambient", "--samples", 1, "--bounces", 1)
    assert np.median(user.picture()) == 0  # the lamp lights nothing
    for method in ("radiosity", "path"):
        user.do("key i")
        assert (
            user.scene.indirect == method
            and np.median(user.picture()) > 20
            and not user.state.errors
        )
    width, height = user.viewer.viewport.layout().area
    user.click(width / 2, 0.06 * height)  # the ceiling, which cannot see the lamp
    direct, indirect = user.viewer.inspector.split
    assert direct == pytest.approx(0, abs=1e-4) and indirect.min() > 0.01


def test_a_warning_is_shown_in_the_window(window):
    with pytest.warns(r.RendererWarning):
        user = window("gem.obj", "--size", "64x64")
        warnings.warn("the picture is too dark", r.RendererWarning, stacklevel=1)
        assert user.state.notice.text == "the picture is too dark"
        window.close()


def test_a_window_that_has_cast_rays_closes_without_a_word(
    casts_rays, on_screen, our_part, desktop, folder
):
    desktop.send("mousemove 9 9")
    options = "--indirect", "path", "--samples", "1", "--size", "32x32"
    process = desktop.start("gem.obj", *options, stderr=subprocess.PIPE)
    wait_for(lambda: desktop.pixels[16, 16].any())
    desktop.send("key q")
    assert (our_part(process.communicate(timeout=60)[1]), process.returncode) == ("", 0)
