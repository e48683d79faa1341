import os
import shutil
import subprocess
import sys
import textwrap

import pytest

WITHOUT_SLOW_PLUGINS = "-p", "no:hypothesispytest", "-p", "no:anyio"


@pytest.fixture
def suite(tmp_path):
    """Write a user's test module, if given one, and run pytest on it in a process of its own."""
    (tmp_path / "pytest.ini").touch()
    (tmp_path / "checks").mkdir()

    def run(*options, module=None, **environment):
        if module:
            (tmp_path / "checks" / "test_look.py").write_text(textwrap.dedent(module), "utf-8")
        command = [sys.executable, "-m", "pytest", "-q", *WITHOUT_SLOW_PLUGINS, *options]
        env = os.environ | environment
        result = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600
        )
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """Headless Chromium, which is kept from going to the network by itself."""
    webdriver = pytest.importorskip("selenium.webdriver")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1200,900",
        f"--user-data-dir={tmp_path_factory.mktemp('chromium')}",
    ):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root with one
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as chromium:
        yield chromium
