import subprocess
import sys


def test_pyrr_compiles_with_no_warning(tmp_path):
    """As after an install with uv, which writes no bytecode."""
    program = (
        f"import sys, numpy; sys.pycache_prefix = {str(tmp_path)!r}; import renderer.scene.view"
    )
    result = subprocess.run(
        [sys.executable, "-W", "error", "-c", program], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
