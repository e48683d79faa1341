import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS


def test_the_bundled_models_and_textures_are_what_the_script_writes(tmp_path):
    subprocess.run(
        [sys.executable, ASSETS.parent / "scripts" / "make_assets.py", tmp_path], check=True
    )
    made = sorted(path.relative_to(tmp_path) for path in tmp_path.glob("*/*"))
    assert made == sorted(
        path.relative_to(ASSETS) for path in ASSETS.glob("*/*") if path.suffix != ".toml"
    )
    for name in made:
        if name.suffix == ".png":
            assert (
                np.abs(
                    np.asarray(Image.open(tmp_path / name), int) - Image.open(ASSETS / name)
                ).max()
                <= 1
            )
        elif name.suffix == ".obj":
            assert r.load(tmp_path / name).positions == pytest.approx(
                r.load(ASSETS / name).positions, abs=2e-4
            )
