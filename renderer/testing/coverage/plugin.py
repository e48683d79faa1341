"""Measuring for the length of a run, in each process, and reporting in the main one."""

from __future__ import annotations

import contextlib
from typing import Any

import pytest

from renderer.formats.files.atomic import replacing
from renderer.glsl.coverage.folder import ShaderFolder
from renderer.glsl.coverage.planner import Planner
from renderer.glsl.coverage.tally import Tally
from renderer.gpu.coverage.hooks import measuring
from renderer.testing.coverage.reports import FileCoverage, as_lcov, as_table, by_file

_KEY = "glsl_coverage"


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        here = config.invocation_params.dir
        folders = [here / name for name in config.getoption("glsl_cov")]
        if not folders:
            raise pytest.UsageError("--glsl-cov-lcov needs --glsl-cov FOLDER")
        for folder in folders:
            if not folder.is_dir():
                raise pytest.UsageError(f"--glsl-cov: {folder} is not a folder")
        self._config = config
        self._folder = ShaderFolder(folders)
        self._planner = Planner(self._folder)
        self._total = Tally()
        self._files: list[FileCoverage] = []
        stack = contextlib.ExitStack()
        stack.enter_context(measuring(self._planner))
        config.add_cleanup(stack.close)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """A worker of pytest-xdist has ended. One that crashed has sent nothing."""
        self._total.add(getattr(node, "workeroutput", {}).get(_KEY, {}))

    def pytest_sessionfinish(self) -> None:
        data = self._planner.tally.as_plain_data()
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[_KEY] = data
            return
        self._total.add(data)
        compiled = {path for path, _ in self._total.compiled}
        for path in compiled | {path.resolve() for path in self._folder.paths()}:
            self._total.add_uncompiled(path)
        self._files = by_file(self._total)
        if name := self._config.getoption("glsl_cov_lcov"):
            with replacing(self._config.invocation_params.dir / name) as scratch:
                scratch.write_text(as_lcov(self._files), "utf-8", "surrogateescape")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_sep("-", "GLSL coverage")
        for line in as_table(self._files):
            terminalreporter.write_line(line)
