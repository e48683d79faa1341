import os
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def suite(tmp_path):
    """Write a user's test module, if given one, and run pytest on it in a process of its own."""
    (tmp_path / "pytest.ini").touch()
    (tmp_path / "checks").mkdir()

    def run(*options, module=None, **environment):
        if module:
            (tmp_path / "checks" / "test_look.py").write_text(textwrap.dedent(module), "utf-8")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *options]
        env = os.environ | environment
        result = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600
        )
        return result.returncode, result.stdout + result.stderr

    return run
