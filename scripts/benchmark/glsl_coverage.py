"""What `--glsl-cov` costs: `python scripts/benchmark/glsl_coverage.py`.

This is also the suite that it times. Each shader has a branch that is never taken, since a stage
that is wholly covered is measured no more.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from renderer.bundled import ASSETS

TESTS = range(30)
SHADERS = {
    "stripes.frag": """#version 330 core
in vec3 v_Position;
out vec4 color;
float stripes(vec3 p) {
    float sum = 0.0;
    for (int i = 1; i < 9; i++) sum += sin(float(i * i) * p[i % 3]) / float(i);
    return sum;
}
void main() {
    if (v_Position.x > 1e6) discard;
    color = vec4(0.5 + 0.2 * stripes(v_Position), 0.4, 0.2, 1.0);
}""",
    "sprite.vert": """#version 330 core
uniform vec2 place;
out vec3 v_Position;
void main() {
    v_Position = vec3(gl_VertexID % 2, gl_VertexID / 2, 0);
    gl_Position = vec4(place + 0.1 * v_Position.xy, place.x > 1e6 ? 1 : 0, 1);
}""",
}
ROWS = {
    "`assert_render` with a shader": "scene",
    "`call_glsl` on 100,000 rows": "call",
    "your own program, 100 draws a test": "own and few",
    "the same, 1000 draws a test": "own and many",
}


@pytest.mark.parametrize("turn", TESTS)
def test_scene(assert_render, turn):
    assert_render(ASSETS / "models" / "knot.obj", frag="shaders/stripes.frag", orbit=(turn, 20))


@pytest.mark.parametrize("seed", TESTS)
def test_call(call_glsl, seed):
    points = np.random.default_rng(seed).random((100_000, 3))
    assert np.isfinite(call_glsl("shaders/stripes.frag", "stripes", points)).all()


@pytest.mark.parametrize("seed", TESTS)
@pytest.mark.parametrize("draws", [100, 1000], ids=["few", "many"])
def test_own(gl_context, assert_render, draws, seed):
    program = gl_context.program(SHADERS["sprite.vert"], SHADERS["stripes.frag"])
    triangle = gl_context.vertex_array(program, [])
    for place in np.random.default_rng(seed).uniform(-1, 1, (draws, 2)):
        program["place"] = place
        triangle.render(vertices=3)
    assert_render(gl_context.screen)


def seconds(folder: str, *options: str) -> float:
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-p", "no:xdist"]
    # It keeps its bytecode, as an installed package does.
    cached = {"PYTHONPYCACHEPREFIX": f"{folder}/.bytecode", "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    subprocess.run(
        [*command, *options], cwd=folder, env=os.environ | cached, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main() -> None:
    print("\n| 30 tests (s) | plain | with coverage | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(__file__, Path(folder, "test_costs.py"))
        Path(folder, "shaders").mkdir()
        for name, text in SHADERS.items():
            Path(folder, "shaders", name).write_text(text)
        seconds(folder, "--update-renders", "--glsl-cov", "shaders")
        for label, tests in ROWS.items():
            runs = [
                (
                    seconds(folder, "-k", tests),
                    seconds(folder, "-k", tests, "--glsl-cov", "shaders"),
                )
                for _ in range(3)
            ]
            plain, covered = np.median(runs, axis=0)
            print(f"| {label} | {plain:.2f} | {covered:.2f} | {covered / plain:.1f} |", flush=True)


if __name__ == "__main__":
    main()
