import os
import subprocess
import sys

import pytest

from renderer.bundled import DEFAULT_SCENE


def test_it_lists_devices_and_draws(cli, offscreen):
    status, out, _ = cli("doctor")
    assert status == 0 and out.endswith("ok\n") and "####" in out
    assert (
        "device 0" in out and f"name: {offscreen.device_name}" in out and "largest picture" in out
    )


@pytest.mark.parametrize("words", [["doctor"], ["render", DEFAULT_SCENE, "-o", "a.png"]])
@pytest.mark.parametrize("device", [99, -1])
def test_a_device_that_is_not_there(cli, words, device):
    status, _, err = cli(*words, "--device", device)
    assert status == 1 and f"cannot use device {device}" in err


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers from libglvnd")
@pytest.mark.parametrize(
    "words",
    [
        ["doctor"],
        ["render", DEFAULT_SCENE, "-o", "a.png"],
        ["render", DEFAULT_SCENE, "-o", "a.gif", "--turntable", "2"],
        ["render", DEFAULT_SCENE.parent.parent / "models", "-o", "out/"],
    ],
)
def test_with_no_driver_the_packages_are_named_once(tmp_path, words):
    hidden = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    command = [sys.executable, "-m", "renderer", *words]
    result = subprocess.run(
        command, cwd=tmp_path, env=hidden, capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1
    assert "apt install libegl1 libegl-mesa0 libgl1-mesa-dri" in result.stderr


def test_software_can_be_asked_for(cli, in_software):
    assert cli("doctor", "--device", "software")[0] == 0
    assert (
        cli("render", DEFAULT_SCENE, "-o", "a.png", "--size", "8x8", "--device", "software")[0] == 0
    )
    assert cli("doctor", "--device", "fast")[0] == 2
