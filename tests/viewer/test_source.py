"""The source beside the picture: its colours, dragging its numbers, and opening an editor."""

import sys
from pathlib import Path

import pytest

from renderer.viewer import editor
from renderer.viewer.colouring import coloured
from renderer.viewer.tweaks import Literal

# With a byte order mark, Windows line ends and an accent, which must all be kept.
GREY = (
    "\ufeff#version 330 core\r\nout vec3 c; // gris é\r\nvoid main() {\r\nc = vec3(0.2);\r\n}\r\n"
)


@pytest.fixture
def user(window):
    Path("a b.frag").write_bytes(GREY.encode())
    user = window("a b.frag", "--size", "660x300")
    user.do("key e")
    return user


@pytest.fixture
def opened(folder, display, monkeypatch):
    """Set an editor that only notes its arguments, and return the file that they go to."""
    Path("editor.py").write_text("import sys\nopen('opened', 'w').write('|'.join(sys.argv[1:]))")
    monkeypatch.setenv("VISUAL", f"{sys.executable} editor.py")
    return Path("opened")


def drag_the_grey(user):
    x, y = user.spot("number 1 of line 4")
    user.drag((round(x), y), (round(x) + 300, y))  # a hundred steps of 0.001


def test_a_dragged_number_is_drawn_at_once_and_written_only_on_request(user):
    drag_the_grey(user)
    assert user.picture()[150, 9, 0] in (76, 77) and Path("a b.frag").read_bytes() == GREY.encode()
    user.press("Revert")
    assert user.picture()[150, 9, 0] == 51
    drag_the_grey(user)
    user.press("Write to the file")
    assert Path("a b.frag").read_bytes() == GREY.replace("0.2", "0.3").encode()
    assert user.picture()[150, 9, 0] in (76, 77) and "Revert" not in user.widgets


def test_a_save_from_the_editor_wins_and_what_is_left_unwritten_is_told(user, window, capsys):
    drag_the_grey(user)
    Path("a b.frag").write_bytes(GREY.replace("0.2", "0.8").encode())
    user.until(lambda: user.picture()[150, 9, 0] == 204)
    user.settle()
    drag_the_grey(user)
    window.close()
    assert "not written: a b.frag:4: c = vec3(0.9);" in capsys.readouterr().err


def test_a_click_on_a_line_or_an_error_opens_the_editor_there(user, opened, folder):
    user.press("line 3")
    user.until(lambda: opened.exists() and opened.read_text())
    assert opened.read_text() == f"+3|{folder / 'a b.frag'}"
    opened.unlink()
    Path("a b.frag").write_bytes(GREY.replace("0.2", "oops").encode())
    user.until(lambda: user.state.error_boxes)
    (left, top, _, _), _ = user.state.error_boxes[-1]
    user.click(left + 5, top + 5)
    user.until(lambda: opened.exists() and opened.read_text())
    assert opened.read_text() == f"+4|{folder / 'a b.frag'}"


@pytest.mark.parametrize(
    ("chosen", "words"),
    [("code -r", "code -r --goto F:7"), ("subl", "subl F:7"), ("gvim", "gvim +7 F")],
)
def test_each_editor_is_told_the_line_in_its_own_way(monkeypatch, tmp_path, chosen, words):
    monkeypatch.setenv("VISUAL", chosen)
    path = tmp_path / "{x} $y.frag"
    assert editor.command_for(path, 7) == [word.replace("F", str(path)) for word in words.split()]


@pytest.mark.parametrize(
    ("line", "pixels", "expected"),
    [
        ("x = [1.0];", 30, "x = 1.1;"),
        ("x = [1.0];", 300, "x = 2.0;"),
        ("x = y -[.1f];", -600, "x = y -(-0.1f);"),
        ("f(-[0.5])", 3000, "f(0.5)"),
        ("i < [8]", -24, "i < 6"),
        ("[1u]", -99, "0u"),
        ("[1e-3]", 30, "0.0011"),
        ("[0.50]", 1, "0.50"),
    ],
)
def test_a_dragged_number_is_still_glsl_of_its_type(line, pixels, expected):
    start, end = line.index("["), line.index("]") - 1
    assert Literal(line.replace("[", "").replace("]", ""), start, end).dragged(pixels) == expected


def test_the_source_tells_of_the_probed_pixel_after_the_picture_has_made_room(window):
    user = window("sphere.obj", "--size", "600x400")
    user.click(340, 160)
    user.do("key e")
    inspector = user.viewer.inspector
    (NoL,) = (value for value in inspector.source.trace.values if value.expression == "NoL")
    cosines = [inspector.probe.N @ light.L for light in inspector.probe.lights]
    assert min(abs(NoL.value[0] - cosine) for cosine in cosines) < 1e-4


def test_of_a_material_only_the_members_that_the_file_reads_are_listed(window):
    user = window("sphere.obj", "--size", "600x400", "--lighting", "lambert")
    user.do("key e")
    user.click(130, 200)
    values = user.viewer.inspector.source.values.values()
    listed = {value.expression for line in values for value in line}
    assert {name for name in listed if name.startswith("m.")} == {"m.diffuse"}
    assert {"N", "L", "V"} <= listed


def test_in_a_narrow_window_the_source_takes_the_panels_place(window):
    user = window("gem.obj", "--size", "320x300")
    user.do("key e")
    assert "Close" in user.widgets and "Lights" not in user.widgets
    assert user.viewer.viewport.layout().source_width > 320
    user.do("key e")
    assert "Lights" in user.widgets and user.viewer.viewport.layout().area == (320, 300)


def test_colours():
    lines = ("#version 330", "#define K 2.0 /* 1.0", "if */ if (x) vec3(f(0x1F)); // 3.0")
    pieces = coloured(lines)
    assert ["".join(piece.text for piece in line) for line in pieces] == list(lines)
    kinds = {piece.text.strip(): piece.kind for line in pieces for piece in line}
    expected = {"330": "directive", "2.0": "number", "/* 1.0": "comment", "if */": "comment"}
    expected |= {"if": "keyword", "vec3": "type", "f": "function", "0x1F": "plain"}
    assert {text: kinds[text] for text in expected} == expected
