"""The pytest plugin.

Every pytest run imports this, so the renderer itself is imported only inside the fixtures.
"""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from renderer.headless.offscreen import Offscreen
    from renderer.testing.fixtures import AssertRender, CallGlsl

# On a test's reports, which pytest-xdist carries to the main process.
RECORD, MODULE, NARROWED = "render_record", "render_module", "render_narrowed"
_RECORD = pytest.StashKey[dict[str, list[Any]]]()
_COLLECTED = pytest.StashKey[int]()  # tests, before any option or plugin has left some out
REPORT = "render-report.html"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("renderer", "render tests").addoption
    add(
        "--update-renders",
        action="store_true",
        help="write the references that are missing or do not match",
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
        help="a number from `renderer doctor`, or no GPU",
    )


def _device(text: str) -> object:
    from renderer.gpu.choice import device

    return device(text)


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Summary(config))


def pytest_itemcollected(item: pytest.Item) -> None:
    item.config.stash[_COLLECTED] = item.config.stash.get(_COLLECTED, 0) + 1


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    narrowed = len(item.session.items) < item.config.stash.get(_COLLECTED, 0)
    vars(report).update(
        {RECORD: item.stash.get(_RECORD, None), MODULE: str(item.path), NARROWED: narrowed}
    )
    return report


def failures_folder(config: pytest.Config) -> Path:
    return config.invocation_params.dir / (
        config.getoption("render_failures") or config.rootpath / "render-failures"
    )


@pytest.fixture(scope="session")
def render_offscreen(pytestconfig: pytest.Config) -> Iterator["Offscreen"]:
    """The Offscreen that render tests share. It draws samples one by one, alike on every driver."""
    from renderer.headless.offscreen import Offscreen

    with Offscreen(
        device=pytestconfig.getoption("render_device"), multisampling=False
    ) as offscreen:
        yield offscreen


@pytest.fixture
def assert_render(request: pytest.FixtureRequest) -> "AssertRender":
    """assert_render(scene): compare a Scene, a scene or mesh file, or a Frame with its reference
    picture.
    """
    from renderer.gpu.preload import preload_driver

    preload_driver()  # while the rest is imported
    from renderer.testing.fixtures import AssertRender

    record: dict[str, list[Any]] = {"failures": [], "written": [], "used": []}
    request.node.stash[_RECORD] = record
    return AssertRender(request, failures_folder(request.config), record)


@pytest.fixture
def call_glsl(request: pytest.FixtureRequest, render_offscreen: "Offscreen") -> "CallGlsl":
    """call_glsl(file, function, *arrays): run a GLSL function on the GPU, and return its results as
    arrays.
    """
    from renderer.testing.fixtures import CallGlsl

    return CallGlsl(render_offscreen, request.path.parent)


class _Summary:
    """Gathers a run's failures into one page, and says which references were written and which were
    not used.
    """

    def __init__(self, config: pytest.Config) -> None:
        self.config, self.page = config, failures_folder(config) / REPORT
        self.records: dict[str, dict[str, list[Any]]] = {}  # by test
        self.failed: set[str] = set()
        self.modules: set[str] = set()
        # Modules; what a skipped test would have used is not known.
        self.with_skips: set[str] = set()
        self.finished: set[str] = set()
        self.is_narrowed = False
        self.lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if record := getattr(report, RECORD, None):
            self.records[report.nodeid] = record
        self.is_narrowed |= getattr(report, NARROWED, False)
        if report.failed:
            self.failed.add(report.nodeid)
        if report.when == "call" or report.skipped:
            self.finished.add(report.nodeid)
        (self.with_skips if report.skipped else self.modules).add(getattr(report, MODULE, ""))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        failures = [
            failure
            for test in self.failed & self.records.keys()
            for failure in self.records[test]["failures"]
        ]
        self.lines += sorted(
            f"wrote {self._shown(path)}: {change}" for path, change in self._all("written")
        )
        if self.records or self.config.getoption("prune_renders"):
            self._tidy(self._why_partial(session, exitstatus))
        if failures:
            from renderer.testing.report import Failure, write_report

            write_report([Failure(*failure) for failure in sorted(failures)], self.page)
            self.lines.append(f"Render report: {self.page.as_uri()}")
        elif self.records and self.page.is_file():
            self.page.unlink()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in self.lines:
            terminalreporter.write_line(line)

    def _why_partial(self, session: pytest.Session, exitstatus: int) -> str | None:
        """Say why a reference that was not used may still be needed."""
        narrowing = ("lf", "collectonly")
        if exitstatus:
            return "the run did not pass"
        if self.is_narrowed or any(self.config.getoption(option, None) for option in narrowing):
            return "some tests were left out"
        if (
            any("::" in argument for argument in self.config.args)
            or len(self.finished) < session.testscollected
        ):
            return "some tests were left out"
        return None

    def _tidy(self, why_partial: str | None) -> None:
        from renderer.testing.references import unused

        prune = self.config.getoption("prune_renders")
        if why_partial:
            self.lines += [f"no reference was removed, since {why_partial}"] if prune else []
            return
        whole = map(Path, self.modules - self.with_skips - {""})
        with_orphans = all(
            Path(self.config.invocation_params.dir, argument).is_dir()
            for argument in self.config.args
        )
        paths = unused(whole, map(Path, self._all("used")), with_orphans)
        for path in paths:
            if prune:
                path.unlink()
            self.lines.append(f"{'removed' if prune else 'no test used'} {self._shown(path)}")
        if paths and not prune:
            self.lines.append("`pytest --prune-renders` removes them.")

    def _all(self, key: str) -> list[Any]:
        return [item for record in self.records.values() for item in record[key]]

    def _shown(self, path: str | Path) -> Path:
        here = self.config.invocation_params.dir
        return Path(path).relative_to(here) if Path(path).is_relative_to(here) else Path(path)
