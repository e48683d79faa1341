"""A suite of render tests, for the tool that BENCHMARK_JOB names.

It is copied to a scratch folder and run twice.
"""

import json
import os
from pathlib import Path

import pytest
from tools import FOV, TOOLS, eye_at

TOOL, SAMPLES, MESH, COUNT = json.loads(os.environ["BENCHMARK_JOB"])
SIZE = 640, 480


@pytest.fixture(scope="session")
def peer():
    return TOOLS[TOOL](SIZE, SAMPLES, "smooth")


@pytest.mark.parametrize("degrees", range(COUNT))
def test_view(request, degrees):
    if TOOL == "renderer":
        import renderer as r

        camera = r.Camera(eye=eye_at(degrees), target=(0, 0, 0), fov=FOV)
        request.getfixturevalue("assert_render")(
            r.Scene(r.load(MESH), camera=camera, size=SIZE, samples=SAMPLES)
        )
        return
    # A peer keeps its context, and compares in the plainest way.
    import numpy as np
    from PIL import Image

    tool = request.getfixturevalue("peer")
    tool.open(MESH)
    pixels = np.frombuffer(bytes(memoryview(tool.frame(degrees))), np.uint8).reshape(
        SIZE[1], SIZE[0], -1
    )
    reference = Path(f"{degrees}.png")
    if not reference.exists():
        Image.fromarray(pixels).save(reference)
    assert np.abs(np.asarray(Image.open(reference), np.int16) - pixels).mean() < 1
