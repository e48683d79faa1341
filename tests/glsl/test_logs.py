from pathlib import Path

import pytest

from renderer.glsl.logs import compile_error
from renderer.glsl.source import Line

LINES = [
    Line("#version 330 core"),
    Line("a", Path("mine.frag"), 7, "float a;"),
    Line("b", Path("lib.glsl"), 40, " x = b; "),
]


@pytest.mark.parametrize(
    "log",
    [
        "0:2(1): warning: unused\n0:3(12): error: b is undeclared",
        "0(2) : warning C7050: unused\n0(3) : error C1008: b is undeclared",
        "WARNING: 0:2: unused\nERROR: 0:3: b is undeclared\n"
        "ERROR: 1 compilation errors.  No code generated.",
    ],
    ids=["Mesa", "NVIDIA", "Apple and AMD"],
)
def test_each_drivers_format(log):
    assert str(compile_error(log, LINES)) == "lib.glsl:40: b is undeclared\n    x = b;"


def test_any_other_log_is_passed_on_whole():
    assert "first line\nsecond line" in str(compile_error("first line\nsecond line\n", LINES))
