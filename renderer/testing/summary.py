"""The end of a run: the page of failures, and what became of the references."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from renderer.errors import plural
from renderer.testing.references import unused

if TYPE_CHECKING:
    from renderer.testing.checks import Record

REPORT = "render-report.html"


class Summary:
    """`reports` have the `render_` attributes that the plugin gives them."""

    def __init__(self, session: pytest.Session, reports: list[Any], failures: Path) -> None:
        self._session, self._config = session, session.config
        self._reports = reports
        self._page = failures / REPORT
        self._failed = {report.nodeid for report in reports if report.failed}
        self._records: dict[str, Record] = {
            report.nodeid: report.render_record
            for report in reports
            if getattr(report, "render_record", None)
        }

    def finish(self, passed: bool) -> list[str]:
        """Write the page, remove references if asked to, and return the lines to print."""
        written = [
            f"wrote {self._shown(path)}: {change}"
            for record in self._records.values()
            for path, change in record["written"]
        ]
        return [*sorted(written), *self._tidy(passed), *self._leniencies(), *self._write_page()]

    def _leniencies(self) -> list[str]:
        tests_by_reason = defaultdict(set)
        for test, record in self._records.items():
            for reason in record["lenient"]:
                tests_by_reason[reason].add(test)
        if not (lenient := set().union(*tests_by_reason.values())):
            return []
        total = len(self._records)
        lines = [
            f"Compared leniently, which can miss a small change: "
            f"{len(lenient)} of {total} render {plural(total, 'test')}"
        ]
        for reason, tests in sorted(tests_by_reason.items()):
            lines.append(f"  {len(tests)}, because {reason}.")
            if self._config.getoption("verbose") > 0:
                lines += [f"    {test}" for test in sorted(tests)]
        return lines

    def _write_page(self) -> list[str]:
        failures = [
            failure
            for test in self._failed & self._records.keys()
            for failure in self._records[test]["failures"]
        ]
        if not failures:
            if self._records and self._page.is_file():
                self._page.unlink()
            return []
        from renderer.testing.report import Failure, write_report

        write_report([Failure(*failure) for failure in sorted(failures)], self._page)
        return [f"Render report: {self._page.as_uri()}"]

    def _tidy(self, passed: bool) -> list[str]:
        prune = self._config.getoption("prune_renders")
        if not passed or self._left_tests_out():
            reason = "some tests were left out" if passed else "the run did not pass"
            return [f"no reference was removed, since {reason}"] if prune else []

        # What a skipped test would have used is not known.
        ran = {_module_of(report) for report in self._reports if not report.skipped}
        skipped = {_module_of(report) for report in self._reports if report.skipped}
        used = [Path(path) for record in self._records.values() for path in record["used"]]
        here = self._config.invocation_params.dir
        with_orphans = all(Path(here, argument).is_dir() for argument in self._config.args)
        paths = unused(map(Path, ran - skipped - {""}), used, with_orphans)
        if prune:
            for path in paths:
                path.unlink()
            return [f"removed {self._shown(path)}" for path in paths]
        lines = [f"no test used {self._shown(path)}" for path in paths]
        return [*lines, "`pytest --prune-renders` removes them."] if lines else []

    def _left_tests_out(self) -> bool:
        finished = {it.nodeid for it in self._reports if it.when == "call" or it.skipped}
        return (
            len(finished) < self._session.testscollected
            or any(getattr(report, "render_narrowed", False) for report in self._reports)
            or any(self._config.getoption(option, None) for option in ("lf", "collectonly"))
            or any("::" in argument for argument in self._config.args)
        )

    def _shown(self, path: str | Path) -> Path:
        here = self._config.invocation_params.dir
        return Path(path).relative_to(here) if Path(path).is_relative_to(here) else Path(path)


def _module_of(report: pytest.TestReport) -> str:
    return getattr(report, "render_module", "")
