"""The pytest plugin.

Every pytest run imports this, with whatever version of pytest it has. So the renderer itself is
imported only inside the fixtures, and the hooks use nothing newer than pytest 6.2.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pytest

if TYPE_CHECKING:
    from renderer.gpu.user_context import Context
    from renderer.headless.offscreen import Offscreen
    from renderer.testing.checks import Record
    from renderer.testing.devices import Devices
    from renderer.testing.fixtures import AssertRender, CallGlsl

_NOTES = "renderer-notes"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("renderer", "render tests").addoption
    add(
        "--update-renders",
        action="store_true",
        help="write the references that are missing, do not match or are out of date",
    )
    add(
        "--prune-renders",
        action="store_true",
        help="after a full run that passes, remove references that no test used",
    )
    add(
        "--render-failures",
        metavar="FOLDER",
        help="where failures are shown (default render-failures)",
    )
    add(
        "--render-device",
        type=_device,
        metavar="N|software",
        help="a number from `renderer doctor`, or no GPU; by default each reference's own device",
    )
    add(
        "--glsl-cov",
        action="append",
        default=[],
        metavar="FOLDER",
        help="show which lines and branches of the shaders under this folder ran; repeatable",
    )
    add("--glsl-cov-lcov", metavar="FILE", help="also write that as an lcov file")


def _device(text: str) -> object:
    from renderer.gpu.choice import device

    return device(text)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Notes(), _NOTES)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Run(config))
    if config.getoption("glsl_cov") or config.getoption("glsl_cov_lcov"):
        from renderer.testing.coverage.plugin import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config))


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Runs after a test that has raised nothing, so that an error of OpenGL's is its failure."""
    __tracebackhide__ = True
    if ctx := _notes(item.config).context:
        from renderer.gpu.user_context import raise_pending_errors

        raise_pending_errors(ctx)


def failures_folder(config: pytest.Config) -> Path:
    chosen = config.getoption("render_failures")
    return config.invocation_params.dir / Path(chosen or config.rootpath / "render-failures")


@pytest.fixture(scope="session")
def render_offscreen(pytestconfig: pytest.Config) -> Iterator[Offscreen]:
    """The Offscreen that render tests share. It draws samples one by one, alike on every driver."""
    from renderer.headless.offscreen import Offscreen

    device = pytestconfig.getoption("render_device")
    with Offscreen(device=device, multisampling=False) as offscreen:
        yield offscreen


@pytest.fixture(scope="session")
def _render_devices(pytestconfig: pytest.Config) -> Iterator[Devices]:
    from renderer.gpu.preload import preload_driver

    preload_driver()  # while the rest is imported
    from renderer.testing.devices import Devices

    devices = Devices(pytestconfig.getoption("render_device"))
    yield devices
    devices.close()


@pytest.fixture
def gl_context(request: pytest.FixtureRequest, _render_devices: Devices) -> Iterator[Context]:
    """A new moderngl.Context with no display, current for the test. An OpenGL error fails it."""
    from renderer.gpu.health import pending_errors
    from renderer.gpu.user_context import context, is_released
    from renderer.testing.references import driver_of_test

    notes = _notes(request.config)
    with context(device=_render_devices.device_for(driver_of_test(request.node))) as ctx:
        notes.context, notes.has_failed = ctx, False
        yield ctx
        notes.context = None
        if notes.has_failed and not is_released(ctx):
            pending_errors(ctx)  # one failure is enough


@pytest.fixture
def assert_render(request: pytest.FixtureRequest, _render_devices: Devices) -> AssertRender:
    """assert_render(source): compare a scene, a mesh, a framebuffer or a picture with its
    reference.
    """
    from renderer.testing.fixtures import AssertRender

    notes = _notes(request.config)
    notes.record = {"failures": [], "written": [], "used": [], "lenient": []}
    return AssertRender(
        request,
        devices=_render_devices,
        own_context=lambda: notes.context,
        failures=failures_folder(request.config),
        record=notes.record,
    )


@pytest.fixture
def call_glsl(request: pytest.FixtureRequest, render_offscreen: Offscreen) -> CallGlsl:
    """call_glsl(file, function, *arrays): run a GLSL function on the GPU, and return its results as
    arrays.
    """
    from renderer.testing.fixtures import CallGlsl

    return CallGlsl(render_offscreen, request.path.parent)


class _Notes:
    """What is known of the test that this process is running, to be put on its reports."""

    def __init__(self) -> None:
        self.context: Context | None = None
        self.record: Record | None = None
        self.has_failed = False
        self._item: Any = None
        self._collected = 0  # tests, before any option or plugin has left some out

    def pytest_itemcollected(self) -> None:
        self._collected += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self._item, self.record = item, None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.has_failed |= report.failed
        # pytest-xdist carries a report's attributes to its main process, which runs no test.
        if item := self._item:
            vars(report).update(
                render_record=self.record,
                render_module=str(getattr(item, "path", None) or item.fspath),
                render_narrowed=len(item.session.items) < self._collected,
            )


def _notes(config: pytest.Config) -> _Notes:
    return cast(_Notes, config.pluginmanager.get_plugin(_NOTES))


class _Run:
    """Keeps every test's reports, and has them summed up if any was a render test."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._reports: list[pytest.TestReport] = []
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        has_renders = any(getattr(report, "render_record", None) for report in self._reports)
        if has_renders or self._config.getoption("prune_renders"):
            from renderer.testing.summary import Summary

            summary = Summary(session, self._reports, failures_folder(self._config))
            self._lines = summary.finish(passed=not exitstatus)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self._lines:
            terminalreporter.write_line(line)
