"""The strict rule holds wherever it can, and a run says where it could not."""

import shutil
import sys
from pathlib import Path

import pytest

from renderer.testing.origins import Leniency, Provenance, leniency

MESA_22 = "llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5 (Core Profile) Mesa 22.3.6"
MESA_24 = "llvmpipe (LLVM 17.0.6, 256 bits), OpenGL 4.5 (Core Profile) Mesa 24.0.9-0ubuntu0.1"
GEFORCE = "NVIDIA GeForce RTX {}/PCIe/SSE2, OpenGL 3.3.0 NVIDIA {}"
MODULE = """
    import os
    import numpy as np
    import pytest
    import renderer as r

    @pytest.mark.parametrize("name", ["image", "depth"])
    def test_it(assert_render, name):
        image = np.full((20, 30, 4), (50, 50, 50, 255), np.uint8)
        image[5:15, 5:15, :3] = 200
        image[5, 5, 0] -= int(os.environ.get("SPECK", 0))
        image[18, :, 0] += int(os.environ.get("LINE", 0))
        frame = r.Frame(**{name: image if name == "image" else image[:, :, 0].astype("f4")})
        frame.driver, frame.rendering = os.environ["DRIVER"], int(os.environ.get("RENDERING", 2))
        assert_render(frame)
"""


@pytest.mark.parametrize(
    ("expected", "actual", "reason"),
    [
        ((MESA_22, 2), (MESA_22, 2), None),
        ((MESA_22, None), (MESA_22, None), None),
        ((MESA_22, None), (MESA_22, 2), Leniency.OLDER_RENDERING),
        ((MESA_22, 3), (MESA_24, 2), Leniency.NEWER_RENDERING),
        ((MESA_22, 2), (MESA_24, 2), Leniency.OLDER_DRIVER),
        ((MESA_24, 1), (MESA_22, 2), Leniency.OTHER_DRIVER),
        (
            (GEFORCE.format(3080, "535.54"),),
            (GEFORCE.format(3080, "535.104"),),
            Leniency.OLDER_DRIVER,
        ),
        (
            (GEFORCE.format(3080, "535.54"),),
            (GEFORCE.format(4090, "550.40"),),
            Leniency.OTHER_DRIVER,
        ),
        (("",), (MESA_22,), Leniency.UNRECORDED),
    ],
)
def test_why_a_comparison_is_lenient(expected, actual, reason):
    assert leniency(Provenance(*expected), Provenance(*actual)) is reason


@pytest.mark.parametrize(
    ("upgrade", "reason"),
    [
        ({"DRIVER": MESA_24}, "an older version of the driver"),
        ({"DRIVER": MESA_22, "RENDERING": "3"}, "an older release of renderer"),
    ],
)
def test_an_upgrade_is_counted_until_the_references_are_renewed(suite, upgrade, reason):
    assert "leniently" not in suite("--update-renders", module=MODULE, DRIVER=MESA_22)[1]
    status, said = suite("-n", "1", SPECK="2", **upgrade)
    assert status == 0 and "2 of 2 render tests" in said and f"2, because {reason}" in said
    assert "2 of 2 render tests" in suite(**upgrade)[1]  # though no pixel differs

    said = suite("--update-renders", **upgrade)[1]
    assert said.count("wrote") == 2 and "leniently" not in said
    assert "2 failed" in suite(SPECK="2", **upgrade)[1]
    said = suite("--update-renders", DRIVER=MESA_22)[1]
    assert "wrote" not in said and "2 of 2 render tests" in said


def test_a_failure_across_drivers_mentions_per_driver(suite):
    suite("--update-renders", module=MODULE, DRIVER=MESA_22)
    assert "per_driver" not in suite(LINE="60", DRIVER=MESA_22)[1]
    assert "`per_driver=True` keeps one" in suite(LINE="60", DRIVER="Acme, OpenGL 4.6")[1]


@pytest.mark.skipif(sys.platform != "linux", reason="only EGL gives a choice of devices")
def test_a_test_draws_on_the_device_that_drew_its_reference(suite, tmp_path):
    (tmp_path / "conftest.py").write_text(
        """
from renderer.gpu import context

real_open = context._open

def two_devices(number):
    if number > 1:
        return "requested device index 2, but found 2 devices"
    ctx = real_open(0)
    ctx.info["GL_RENDERER"] = ["Acme GPU", "Acme Software"][number]
    return ctx

context._open = two_devices
"""
    )
    module = """
        import numpy as np

        def test_scene(assert_render):
            assert_render("shape:sphere", size=(16, 16))

        def test_own(assert_render, gl_context):
            assert_render(gl_context.texture((2, 1), 1, b"ab"), "named")
    """
    assert suite("--update-renders", "--render-device", "1", module=module)[0] == 0
    status, said = suite()
    assert status == 0 and "leniently" not in said
    assert "2 of 2 render tests" in suite("--render-device", "0")[1]


@pytest.mark.parametrize("kind", ["plain", "with_driver"])
def test_references_that_earlier_releases_stored_still_pass(suite, tmp_path, kind, in_software):
    released = Path(__file__).parent / "released"
    shutil.copytree(released / kind, tmp_path / "checks" / "renders" / "test_look")
    status, said = suite(module=(released / "suite.py").read_text())
    count = len(list((released / kind).iterdir()))
    assert status == 0 and f"{count} of {count} render tests" in said, said
