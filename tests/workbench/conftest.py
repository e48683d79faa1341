import numpy as np
import pytest


@pytest.fixture
def write(tmp_path):
    def written(name, text, version="#version 330 core\n"):
        (tmp_path / name).write_text(("" if name.endswith((".toml", ".glsl")) else version) + text)
        return tmp_path / name

    return written


@pytest.fixture
def pixels():
    """Return x and y of each pixel's centre, from the bottom left, with the top row first."""
    return lambda width, height: np.meshgrid(np.arange(width) + 0.5, np.arange(height)[::-1] + 0.5)
