"""The public interface type-checks as it behaves."""

import ast
import inspect
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import renderer as r
from renderer.scene.kinds import Choice, Color, File, Size, Vector
from renderer.scene.settings import Settings

ROOT = Path(__file__).parent.parent
GROUPS = [
    it for it in map(r.__getattr__, r.__all__) if isinstance(it, type) and issubclass(it, Settings)
]
START = """
import numpy as np
import renderer as r
from typing import assert_type
from renderer.scene.kinds import Vec3
mesh = r.Mesh(np.eye(3), np.array([[0, 1, 2]], np.uint32))
scene = r.Scene(mesh, size=(8, 8))
def uses(offscreen: r.Offscreen) -> None:
"""
RIGHT = [
    'r.Material(diffuse="red", specular=0.5, emissive=np.ones(3), diffuse_map="wood.png")',
    "r.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], uvs=np.zeros((3, 2)))",
    'r.Camera(eye=[0, 1, 5], target=np.zeros(3), projection="orthographic")',
    'r.PointLight(position=np.ones(3), color="#fc8")',
    'r.Object(mesh, scale=2, translate=np.ones(3), material={"opacity": 0.5})',
    'r.Scene(mesh, [r.Object(mesh)], shading="gouraud", size="64x48", frag="a.frag", '
    "lights=[r.SpotLight()])",
    'scene.camera.eye = [0, 1, 5]; scene.background = "transparent"',
    'assert_type(r.Camera(up=[0, 0, 1]).up, Vec3); assert_type(r.Scene(ambient="red").ambient, '
    "Vec3)",
    'np.asarray(offscreen.render(scene, passes=["depth", "uv"])).shape',
]
WRONG = [
    'r.Scene(mesh, shading="gourad")',
    'scene.shading = "gourad"',
    'scene.replace(shading="gourad")',
    'scene.update(shading="gourad")',
    'r.Object(mesh, up="w")',
    "r.Scene(mesh, shadow=True)",
    "r.Camera(eyes=(0, 1, 5))",
    "r.Camera(eye=5)",
    "r.Material(difuse=1)",
    "scene.camera.fow = 40",
    'offscreen.render(scene, passes=["deph"])',
    "offscreen.render(scene).deph",
]


def test_mypy_refuses_the_wrong_lines_and_no_others(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(
        START + "".join(f"    {line}\n" for line in RIGHT + WRONG)
    )
    said = subprocess.run(
        [sys.executable, "-m", "mypy", program], cwd=ROOT, capture_output=True, text=True
    ).stdout
    lines = program.read_text().splitlines()
    refused = {
        lines[int(number) - 1].strip() for number in re.findall(r"program\.py:(\d+): error", said)
    }
    assert refused == set(WRONG), said


def test_those_lines_run_or_raise_to_match(offscreen):
    names = {"offscreen": offscreen}
    exec(f"{START}    pass", names)
    for line in RIGHT[::-1]:
        exec(line, names)
    for line in WRONG:
        with pytest.raises((r.RendererError, AttributeError)):
            exec(line, names)


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: group.__name__)
def test_each_setting_is_typed_as_its_kind_behaves(group):
    for name, hint in typing.get_type_hints(group).items():
        kind = group.declared[name].kind if name in group.declared else None
        if isinstance(kind, Choice):
            assert re.findall(r"'(.*?)'", str(hint)) == list(kind.options), (
                f"{name} needs a Literal of its options"
            )
        elif isinstance(kind, Color | Vector | Size | File):
            assert "Field[" in str(hint), f"{name} takes more than it holds; see scene/fields.py"
    assert group.declared.keys() <= inspect.signature(group).parameters.keys()


def test_a_mesh_is_typed_to_take_each_of_its_fields():
    (stub,) = (
        node
        for node in ast.walk(ast.parse(inspect.getsource(r.Mesh)))
        if getattr(node, "name", "") == "__init__"
    )
    assert [argument.arg for argument in stub.args.args[1:]] == list(
        inspect.signature(r.Mesh).parameters
    )


def test_the_keywords_are_current():
    script = runpy.run_path(str(ROOT / "scripts" / "setting_keywords.py"))
    written = [
        node
        for node in ast.parse(script["MODULE"].read_text("utf-8")).body
        if isinstance(node, ast.ClassDef)
    ]
    wanted = ast.parse(script["classes"]()).body
    assert list(map(ast.dump, written)) == list(map(ast.dump, wanted)), (
        "run python scripts/setting_keywords.py"
    )
