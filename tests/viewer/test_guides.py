"""Follow the README and each guide as a reader would, in a folder like the repository's.

| a block of | is                                                                       |
| sh         | run; a command that ends in `# fails` must end with status 1             |
| text       | what the last command printed, apart from its numbers; `...` is anything |
| diff       | an edit to the file in its title                                         |
| any other  | saved as the file in its title; a workflow's steps are then run          |
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from renderer.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
COMMAND_IN_A_TABLE = re.compile(r"\| `((?:renderer|pytest) [^`]+)` (?=\|)")
# These change the machine. `.ci/run` does the same set-up, and installs the wheel.
SET_UP = ("scripts/run", "scripts/test", "sudo apt", "pip install")


@pytest.fixture
def reader(tmp_path, cli, request):
    for folder in ("assets", "shaders/workbench", "docs/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("renders"))
    return Reader(cli, lambda: request.getfixturevalue("window"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_reader_can_follow(page, reader):
    text = page.read_text("utf-8")
    for command in COMMAND_IN_A_TABLE.findall(text):
        reader.run(command)
    for language, title, body in BLOCK.findall(text):
        if language == "sh":
            for command in body.replace("\\\n", "").splitlines():
                reader.run(command)
        elif language == "text":
            reader.expect(body)
        elif language == "diff":
            edit(Path(title), body)
        else:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, "utf-8")
            for command in re.findall(r"- run: (.*)", body):
                reader.run(command)
    assert reader.commands_run >= 3


class Reader:
    def __init__(self, cli, window):
        self._cli, self._window = cli, window
        self.printed, self.commands_run = "", 0

    def run(self, command):
        if command.startswith(SET_UP):
            return
        program, *words = shlex.split(command, comments=True)
        assert program in ("renderer", "pytest")
        if program == "pytest":
            status, self.printed = run_pytest(words)
        elif words[0] in COMMANDS:
            status, out, err = self._cli(*words)
            self.printed = out + err
        else:
            status, self.printed = self._open(words)
        assert status == command.endswith("# fails"), f"{command}\n{self.printed}"
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).exists()
        self.commands_run += 1

    def _open(self, words):
        window = self._window()
        state = window(*words, "--time=0", on_model=True).state  # paused, so that it comes to rest
        assert state.scene.objects or state.scene.frag
        errors = "\n".join(state.errors.values())
        window.close()
        return bool(errors), errors

    def expect(self, shown):
        for piece in shown.split("..."):
            assert wording(piece) in wording(self.printed)


def wording(text):
    """Drivers differ in a few pixels, and a page breaks long lines."""
    return " ".join(re.sub(r"(?<= )\d[\d,.]*(?=\s)", "0", text).split())


def edit(path, diff):
    text = path.read_text("utf-8")
    for hunk in diff.split("...\n"):
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] != "+")
        after = "".join(line[1:] for line in lines if line[0] != "-")
        assert text.count(before) == 1
        text = text.replace(before, after)
    path.write_text(text, "utf-8")


def run_pytest(words):
    without_slow_plugins = "-p", "no:hypothesispytest", "-p", "no:anyio", "-p", "no:xdist"
    command = [sys.executable, "-m", "pytest", *without_slow_plugins, *words]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    return result.returncode, result.stdout + result.stderr
