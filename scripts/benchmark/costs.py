"""What one feature costs, as milliseconds for a frame from Python and in a render test: `costs.py
MESH FEATURE`.
"""

import json
import sys
import time
from pathlib import Path

WORKBENCH = Path(__file__).parents[2] / "shaders" / "workbench"
FEATURES = {
    "none": {},
    "shadows and ground": {"ground": True},
    "section": {"section": "1,0,0,0"},
    "translucency": {"opacity": 0.5},
    "environment and skybox": {"environment": "sky", "skybox": True, "lighting": "ggx"},
    "glass": {"environment": "studio", "transmission": 1, "lighting": "ggx"},
    "post-processing": {"post": WORKBENCH / "outline.frag"},
    "8 instances": {"vert": WORKBENCH / "ring.vert", "instances": 8},
    "watch": {"watch": "blinn_phong.glsl:6:N"},
    "radiosity": {"indirect": "radiosity"},
    "path tracing, 4 samples": {"indirect": "path", "samples": 4},
}


def options_of(feature: str) -> list[str]:
    return [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in FEATURES[feature].items()
    ]


def measure(mesh: str, feature: str) -> list[float]:
    import renderer as r
    from renderer.headless.overrides import with_overrides

    scene, times = with_overrides(r.Scene(r.load(mesh), size=(1280, 720)), **FEATURES[feature]), []
    for multisampling in (True, False):  # which is how the pytest fixture differs
        with r.Offscreen(multisampling=multisampling) as offscreen:
            for degrees in range(0, 40, 10):
                scene.camera.orbit, started = (degrees, 20), time.perf_counter()
                offscreen.render(scene)
            times.append(1000 * (time.perf_counter() - started))
    return times


if __name__ == "__main__":
    print(json.dumps({"ms": measure(*sys.argv[1:])}))
