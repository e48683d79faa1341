"""The pytest plugin. Every pytest run imports this, so the renderer itself is imported only inside the fixtures."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from renderer.headless.offscreen import Offscreen
    from renderer.testing.fixtures import AssertRender, CallGlsl

FAILURES = "render_failures"  # a test's user property, which pytest-xdist carries to the main process
REPORT = "render-report.html"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("renderer", "render tests").addoption
    add("--update-renders", action="store_true", help="write the references that are missing or do not match")
    add("--render-failures", metavar="FOLDER", help="where failures are shown (default render-failures)")
    add("--render-device", type=int, metavar="N", help="a GPU's number, from `renderer doctor`")


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Summary(failures_folder(config) / REPORT))


def failures_folder(config: pytest.Config) -> Path:
    return config.invocation_params.dir / (config.getoption("render_failures") or config.rootpath / "render-failures")


@pytest.fixture(scope="session")
def render_offscreen(pytestconfig: pytest.Config) -> Iterator["Offscreen"]:
    """The Offscreen that render tests share. It draws samples one by one, alike on every driver."""
    from renderer.headless.offscreen import Offscreen

    with Offscreen(device=pytestconfig.getoption("render_device"), multisampling=False) as offscreen:
        yield offscreen


@pytest.fixture
def assert_render(request: pytest.FixtureRequest) -> "AssertRender":
    """assert_render(scene): compare a Scene, a scene or mesh file, or a Frame with its reference picture."""
    from renderer.testing.fixtures import AssertRender

    failures: list[list[str]] = []
    request.node.user_properties.append((FAILURES, failures))
    return AssertRender(request, failures_folder(request.config), failures)


@pytest.fixture
def call_glsl(request: pytest.FixtureRequest, render_offscreen: "Offscreen") -> "CallGlsl":
    """call_glsl(file, function, *arrays): run a GLSL function on the GPU, and return its results as arrays."""
    from renderer.testing.fixtures import CallGlsl

    return CallGlsl(render_offscreen, request.path.parent)


class _Summary:
    """Gathers a run's failures into one page."""

    def __init__(self, page: Path) -> None:
        self.page, self.used = page, False
        self.failures: list[list[str]] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        own: Any = dict(report.user_properties).get(FAILURES)
        if own is not None:
            self.used = True
            self.failures += [failure for failure in own if report.failed and failure not in self.failures]

    def pytest_sessionfinish(self) -> None:
        if self.failures:
            from renderer.testing.report import Failure, write_report

            write_report([Failure(*failure) for failure in sorted(self.failures)], self.page)
        elif self.used and self.page.is_file():
            self.page.unlink()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.failures:
            terminalreporter.write_line(f"Render report: {self.page.as_uri()}")
