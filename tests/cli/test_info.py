import argparse
import json

import pytest

from renderer.bundled import ASSETS
from renderer.cli import info
from renderer.errors import RendererWarning

# A 2 x 1 sheet whose second square is wound backwards, a face with no area, and a vertex that
# nothing uses.
MODEL = """\
mtllib model.mtl
v 0 0 0.1\nv 1 0 0.1\nv 2 0 0.1\nv 0 1 0.1\nv 1 1 0.1\nv 2 1 0.1\nv 99 99 99
o sheet\ng left\nusemtl paper\nf 1 2 5 4\ng right\nf 2 5 6 3\nf 1 1 2\nl 1 2 3\np 1
"""


@pytest.fixture
def run(tmp_path, capsys):
    (tmp_path / "model.obj").write_text(MODEL)
    (tmp_path / "model.mtl").write_text(
        "newmtl paper\nKd 1 0.5 0\nmap_Kd gone.png\nmap_Ka model.obj\n"
    )

    def run(*options):
        parser = argparse.ArgumentParser()
        info.add_arguments(parser)
        assert info.run(parser.parse_args([str(tmp_path / "model.obj"), *options])) == 0
        return capsys.readouterr().out

    return run


def test_json(run, tmp_path):
    with pytest.warns(RendererWarning, match="gone.png"):
        facts = json.loads(run("--json"))
    expected = {
        "faces": 3,
        "triangles": 5,
        "lines": 2,
        "points": 1,
        "area": 2,
        "bounds": [[0, 0, 0.1], [2, 1, 0.1]],
    }
    expected |= {
        "objects": ["sheet"],
        "groups": ["left", "right"],
        "missing_files": [str(tmp_path / "gone.png")],
    }
    expected |= {
        "degenerate_faces": 1,
        "open_edges": 6,
        "inconsistent_edges": 1,
        "non_manifold_edges": 0,
    }
    assert {key: facts[key] for key in expected} == expected
    assert facts["materials"]["paper"]["diffuse"] == [1, 0.5, 0]
    assert len(facts["problems"]) == 4


@pytest.mark.filterwarnings("error")
def test_text_lists_each_problem_once(run):
    text = " ".join(run().split())
    for phrase in (
        "triangles 5",
        "size 2 x 1 x 0",
        "materials paper",
        "gone.png",
        "1 degenerate face",
        "6 open edges",
    ):
        assert text.count(phrase) == 1
    assert "1 edge with inconsistent winding" in text


def test_strict_fails_on_a_problem_and_only_then(cli, run):
    assert cli("info", "model.obj", "--strict")[0] == 1 and cli("info", "model.obj")[0] == 0
    assert cli("info", ASSETS / "models" / "sphere.obj", "--strict")[0] == 0
