import pytest

import renderer as r


@pytest.fixture(autouse=True)
def a_driver_that_casts_rays(casts_rays):
    """Every test here needs one."""


@pytest.fixture
def light(offscreen):
    """Return the linear RGB of a scene of some objects, with no light but what is given, and
    nothing smoothed.
    """

    def render(*objects, **settings):
        plain = {
            "lights": [],
            "ambient": 0,
            "background": 0,
            "size": (16, 16),
            "lighting": "lambert",
            "denoise": False,
        }
        return offscreen.render(
            r.Scene(*objects, **plain | settings), "linear", image=False
        ).linear[:, :, :3]

    return render


@pytest.fixture(autouse=True)
def few_paths(monkeypatch):
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1 << 15)
    monkeypatch.setattr("renderer.render.path_tracing.gather._TRIAL", 1 << 10)
    monkeypatch.setattr("renderer.render.path_tracing.patches._ACROSS_SCENE", 16)
