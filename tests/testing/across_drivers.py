"""A reference made on one driver passes on another.

softpipe is slow, so .ci/drivers runs this file, and its name keeps it out of the usual suite.
RENDER_TEST_SIZE=640x360 runs this at the fixture's own size.
"""

import os
import subprocess
import sys

import pytest

from renderer.bundled import ASSETS, SHADERS

MODULE = """
    import os
    import pytest
    from renderer.bundled import ASSETS, SHADERS
    from renderer.glsl.roles import with_partners
    from renderer.headless.frame import PASSES

    SIZE = os.environ["SIZE"]

    def test_driver(render_offscreen):
        assert os.environ["GALLIUM_DRIVER"] in render_offscreen.device_name

    SCENES = sorted(path.name for path in (ASSETS / "scenes").glob("*.toml"))

    @pytest.mark.parametrize("name", SCENES)
    def test_scene(assert_render, name):
        assert_render(ASSETS / "scenes" / name, size=SIZE)

    def test_passes(assert_render):
        assert_render(ASSETS / "models" / "vase.obj", size=SIZE, passes=PASSES)

    @pytest.mark.parametrize("name", sorted(path.name for path in (SHADERS / "examples").iterdir()))
    def test_example(assert_render, name):
        shaders = with_partners(SHADERS / "examples" / name)
        assert_render(ASSETS / "models" / "knot.obj", size=SIZE, time=0.7, **shaders)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs both of Mesa's software drivers")
def test_references_from_llvmpipe_pass_on_softpipe(suite, in_software):
    bare = (
        "import moderngl; moderngl.create_context(standalone=True, backend='egl', "
        "libgl='libEGL.so.1')"
    )
    if subprocess.run(
        [sys.executable, "-c", bare], env=os.environ | {"GALLIUM_DRIVER": "softpipe"}
    ).returncode:
        pytest.skip("this Mesa was built without softpipe")
    count = 2 + len([*(ASSETS / "scenes").glob("*.toml"), *(SHADERS / "examples").iterdir()])
    shared = {"SIZE": os.environ.get("RENDER_TEST_SIZE", "128x72"), "LIBGL_ALWAYS_SOFTWARE": "1"}
    for driver, options in (("llvmpipe", ["--update-renders"]), ("softpipe", [])):
        status, output = suite(*options, module=MODULE, GALLIUM_DRIVER=driver, **shared)
        assert status == 0 and f"{count} passed" in output, output
