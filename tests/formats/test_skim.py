"""Skimming a file finds the files that loading it reads."""

import json
import shutil
import warnings
from pathlib import Path

import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.formats.inputs import open_inputs
from renderer.formats.skim import skim_inputs, skim_model
from renderer.formats.sources import files_of

FACE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a b.png", "c.png", "unused.png"):
        shutil.copy(ASSETS / "textures" / "leaf.png", name)
    Path("m.mtl").write_text(
        "newmtl a\nmap_Kd -s 2 A B.png\nmap_Ka c.png\nbump gone.png\nnewmtl b\nmap_Kd unused.png"
    )


@pytest.mark.parametrize(
    "path",
    sorted([*ASSETS.glob("scenes/*.toml"), *ASSETS.glob("models/*.obj")]),
    ids=lambda p: p.name,
)
def test_the_bundled_files(path):
    assert files_of(skim_inputs([path])) == files_of(open_inputs([path]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        f"mtllib m.mtl\nusemtl a\n{FACE}",
        f"# mtllib no.mtl\n USEMTL a # first\n{FACE}\tMtlLib \\\n m.mtl",
        f'mtllib renamed.mtl\nusemat "a"\n{FACE}',
    ],
    ids=["plain", "irregular", "renamed"],
)
def test_an_obj_however_it_is_written(text, ending, encoding):
    Path("m.obj").write_text(text, encoding, newline=ending)
    with warnings.catch_warnings(action="ignore"):
        loaded = r.load("m.obj").sources
    assert set(skim_model(Path("m.obj")).sources) == set(loaded)
    assert {path.name.lower() for path in loaded} >= {"m.mtl", "a b.png", "c.png", "gone.png"}


def test_a_binary_gltfs_buffers_and_pictures():
    header = {
        "buffers": [{"uri": "m.bin"}, {"uri": "data:;base64,AA=="}],
        "images": [{"uri": "a%20b.png"}],
    }
    text = json.dumps(header).encode()
    Path("m.glb").write_bytes(
        b"glTF" + bytes(8) + len(text).to_bytes(4, "little") + b"JSON" + text + b'"uri":"c.png"'
    )
    assert [path.name for path in skim_model(Path("m.glb")).sources] == [
        "m.glb",
        "m.bin",
        "a b.png",
    ]
