"""Text stays text: a name is never taken for an option, nor obeyed by the terminal."""

import io
import os
import shlex
import shutil
import subprocess
import sys
import time
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import renderer as r
from renderer.bundled import ASSETS
from renderer.formats.files import progress

GEM = ASSETS / "models" / "gem.obj"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
RED = "\x1b[31m\x07\x9b"  # turns the text red, rings the bell, and starts another command
NAME = f"a{RED}\r\nforged"


def controls(text):
    return {letter for letter in text if unicodedata.category(letter) == "Cc"}


@pytest.fixture
def files(cli):
    if sys.platform == "win32":
        pytest.skip("a file's name cannot hold a control character")
    Path("m.obj").write_text(
        f"mtllib m.mtl\no a{RED}\ng a{RED}\nusemtl a{RED}\n{TRIANGLE}", "utf-8"
    )
    Path("m.mtl").write_text(f"newmtl a{RED}\nmap_Kd a{RED}.png\n", "utf-8")
    Path("key.toml").write_text('"a\\u001b[31m\\nforged" = 1')
    Path("error.frag").write_text("#error a\x1b[31m\x07\nvoid main() {}")
    Path(f"{NAME}.frag").write_text("void main() { gl_FragColor = vec4(1); }")
    Path(f"{NAME}.toml").touch()
    shutil.copy(GEM, f"{NAME}.obj")


@pytest.mark.parametrize(
    "words",
    [
        ["info", "m.obj"],
        ["info", f"{NAME}.obj"],
        ["info", f"{NAME}.stl"],
        ["render", "m.obj", "-o", "a.png"],
        ["render", "key.toml", "-o", "a.png"],
        ["render", f"{NAME}.toml", "-o", "a.png"],
        ["render", GEM, "-o", f"{NAME}.gig"],
        ["render", GEM, "-o", "a.png", "--frag", "error.frag"],
        ["render", f"{NAME}.stl", "-o", "out/"],
        ["check", f"{NAME}.frag"],
        ["new", f"{NAME}.vert"],
        ["diff", f"{NAME}.png", "b.png"],
        ["doctor", NAME],
    ],
    ids=lambda words: ascii(words[:2]).replace(str(GEM), "gem"),
)
def test_no_control_character_reaches_the_terminal(cli, files, words):
    said = "".join(cli(*words)[1:])
    assert r"a\x1b[31m" in said and controls(said) == {"\n"} and "\nforged" not in said


def test_nor_through_a_traceback():
    program = (
        "from renderer.cli import main; main.main = lambda: exec('raise ValueError(chr(27))'); "
        "main.command()"
    )
    said = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60
    ).stderr
    assert said.startswith("Traceback") and said.endswith("ValueError: \\x1b\n")


def test_nor_through_a_progress_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with progress.terminal_bar(NAME):
        while not terminal.getvalue():
            time.sleep(0.01)
    assert r"a\x1b[31m" in terminal.getvalue() and controls(terminal.getvalue()) == {"\r"}


@given(st.text())
def test_nor_through_the_text_of_an_error_or_a_warning(text):
    for kind in (r.RendererError, r.RendererWarning):
        assert not controls(str(kind(text + RED)))
        assert str(kind(*kind(text).args)) == str(kind(text))


def test_names_in_any_script_are_left_alone():
    assert (
        str(r.RendererError("C:\\椅子\u3000é.obj", "    line two"))
        == "C:\\椅子\u3000é.obj\n    line two"
    )


def test_whatever_follows_two_dashes_is_a_file(cli):
    shutil.copy(GEM, "-q.obj"), shutil.copy(GEM, "-1.obj")
    assert "-q.obj" in cli("info", "--", "-q.obj")[1]
    assert (
        cli("render", "-o", "./-a.png", "--size", "8x8", "--shadows", "--", "-1.obj", "-q.obj")[0]
        == 0
    )
    assert cli("render", "-o", "b.png", "--size", "8x8", "--compare", "--", "-q.obj")[0] == 0
    assert cli("diff", "--", "-a.png", "-a.png")[0] == 0
    hint = cli("new", "--", "-x.frag")[1].splitlines()[-1].replace(os.sep, "/")
    assert cli("render", GEM, "-o", "c.png", "--size", "8x8", *shlex.split(hint)[1:])[0] == 0
    status, out, _ = cli("check", "--", "-x.frag")
    assert (status, out.splitlines()[0]) == (0, "-x.frag: ok")
    for command in (["info"], ["view"], []):
        status, _, err = cli(*command, "--", "--verbose")
        assert status == 1 and err.startswith("--verbose: no such file")
    assert cli("doctor", "--", "--device=0")[0] == 2
