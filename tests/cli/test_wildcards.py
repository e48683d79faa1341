import shutil
from pathlib import Path

from renderer.bundled import ASSETS, SHADERS


def test_they_are_expanded_where_no_shell_has_done_it(cli):
    Path("models [old]").mkdir()
    for name in ("a.obj", "b.obj", "c.txt", ".hidden.obj"):
        shutil.copy(ASSETS / "models" / "leaf.obj", Path("models [old]", name))
    status, _, err = cli(
        "render", Path("models [old]", "*.obj"), "-o", "out/", "--size", "8x8", "-j", "1"
    )
    assert status == 0, err
    assert sorted(path.name for path in Path("out").glob("*.png")) == ["a.png", "b.png"]
    assert cli("check", SHADERS / "examples" / "too?.glsl")[0] == 0


def test_one_that_matches_nothing_is_named(cli):
    status, _, err = cli("render", "*.obj", "-o", "out/")
    assert (status, err) == (1, "*.obj: no such file, and none matches it\n")
