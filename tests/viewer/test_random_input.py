"""Thousands of seeded random events, and no exception. RANDOM_EVENTS=20000 makes it a long run."""

import os
import random

import numpy as np

from renderer.bundled import ASSETS, SHADERS
from renderer.viewer.keys import BY_KEY

_X_NAMES = {
    "BACKSPACE": "BackSpace",
    "SPACE": "space",
    "PAGE DOWN": "Next",
    "PAGE UP": "Prior",
    "PERIOD": "period",
}
KEYS = [
    _X_NAMES.get(key, key.lower() if len(key) == 1 or "+" in key else key.title())
    for key in BY_KEY
    # With no window manager, a window that has filled the screen loses the keys.
    if key not in ("Q", "ESCAPE", "F11")
]
KEYS += ["Return", "minus", "period", "9", "0", "e", "F5", "Delete"]


def random_event(chance, size, window_id):
    x, y = chance.randrange(size[0] + 20), chance.randrange(size[1] + 20)
    if chance.random() < 0.5:
        x = max(size[0] - chance.randrange(320), 0)  # the panel
    return chance.choices(
        [
            f"mousemove {x} {y}",
            f"mousemove {x} {y} click --delay 0 1",
            f"mousemove {x} 46 click --delay 0 1",  # its tabs
            f"{chance.choice(['mousedown', 'mouseup', 'mouseup'])} {chance.randint(1, 3)}",
            f"click --delay 0 --repeat {chance.randint(1, 9)} {chance.choice([1, 4, 5, 6, 8])}",
            f"key --delay 0 {chance.choice(['', '', 'shift+'])}{chance.choice(KEYS)}",
            f"windowsize {window_id} {chance.choice([1, 40, 380, 440, 480])} "
            f"{chance.choice([1, 30, 300, 560])}",
        ],
        weights=[30, 20, 6, 20, 8, 12, 1],
    )[0]


def test_random_keys_mouse_and_resizing(whole_opengl, window, folder, desktop):
    chance, count = (
        random.Random(int(os.environ.get("RANDOM_SEED", 8))),
        int(os.environ.get("RANDOM_EVENTS", 2000)),
    )
    (folder / "broken.frag").write_text("void main() {")
    drops = [
        folder,
        folder / "broken.frag",
        folder / "no.obj",
        ASSETS / "models" / "leaf.obj",
        SHADERS / "lib" / "srgb.glsl",
    ]
    user = window("gem.obj", "sphere.obj", "--size", "120x560", "--samples", "0")
    viewer, window_id = user.viewer, desktop.window()
    try:
        for _ in range(count // 20):
            desktop.send(
                " ".join(random_event(chance, viewer.window.size, window_id) for _ in range(20))
            )
            if chance.random() < 0.05:
                with viewer.state.complaining():
                    viewer.events.drop([str(chance.choice(drops))])
            for _ in range(4):
                viewer.tick(wait=False)
            assert viewer.is_open
    finally:
        desktop.send("mouseup 1 mouseup 2 mouseup 3")
    assert viewer.painter.gpu.ctx.error == "GL_NO_ERROR"
    assert np.isfinite(viewer.viewport.layout().view().clip_from_world).all()
