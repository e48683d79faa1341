import pytest

import renderer as r


@pytest.fixture
def light(offscreen):
    """Return the linear RGB of a scene of some objects, with no light but what is given, and nothing smoothed."""

    def render(*objects, **settings):
        plain = {"lights": [], "ambient": 0, "background": 0, "size": (16, 16), "lighting": "lambert", "denoise": False}
        return offscreen.render(r.Scene(*objects, **plain | settings), "linear", image=False).linear[:, :, :3]

    return render
