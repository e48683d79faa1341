"""No output replaces a file that an input of the run reads."""

import os
import pickle
import shutil
from pathlib import Path

import pytest

import renderer as r
from renderer.bundled import ASSETS

LEAF = ASSETS / "textures" / "leaf.png"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
SMALL = "--size", "16x16"
SCENE = """
frag = "own.frag"
parameters = { u_Picture = "sampled.png" }
[[objects]]
mesh = "chair.obj"
material = { specular_map = "mapped.png" }
"""
READ = ["scene.toml", "chair.obj", "chair.mtl", "chair.png", "mapped.png", "sampled.png", "own.frag", "part.glsl"]


def model(name, texture, geometry=TRIANGLE):
    Path(f"{name}.obj").write_text(f"mtllib {name}.mtl\nusemtl a\n{geometry}")
    Path(f"{name}.mtl").write_text(f"newmtl a\nmap_Kd {texture}\n")
    shutil.copy(LEAF, texture)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(cli):
    model("chair", "chair.png")
    shutil.copy(LEAF, "mapped.png"), shutil.copy(LEAF, "sampled.png")
    Path("scene.toml").write_text(SCENE)
    Path("part.glsl").write_text("uniform sampler2D u_Picture;")
    Path("own.frag").write_text('#include "part.glsl"\nvoid main() { gl_FragColor = texture(u_Picture, vec2(0.5)); }')


@pytest.fixture
def refused(cli):
    def run(*words):
        before = everything()
        status, _, err = cli("render", *words, *SMALL)
        return status == 1 and "would replace" in err and everything() == before

    return run


@pytest.mark.parametrize("words", [[], ["--compare"], ["--pass", "depth"]])
def test_a_picture_does_not_replace_its_texture(refused, words):
    assert refused("chair.obj", "-o", "chair.png", *words)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("source", READ)
def test_nor_any_other_input_by_any_other_name(refused, source, link):
    link(source, "out.png")
    assert refused("scene.toml", "-o", "out.png")


def test_a_name_in_another_case_is_refused_only_where_it_is_the_same_file(cli):
    same = Path("CHAIR.png").exists()
    assert cli("render", "chair.obj", "-o", "CHAIR.png", *SMALL)[0] == (1 if same else 0)
    assert Path("chair.png").read_bytes() == LEAF.read_bytes()


def test_a_picture_does_not_become_its_models_missing_texture(cli):
    Path("chair.png").unlink()
    status, _, err = cli("render", "chair.obj", "-o", "Chair.png", *SMALL)
    assert status == 1 and "would be taken for the missing texture" in err and not Path("Chair.png").exists()


def test_a_frame_knows_its_files_after_its_scene_has_changed(offscreen):
    Path("link.png").symlink_to("scene.toml")
    scene = r.load_scene("scene.toml").replace(size=(8, 8), parameters={"u_Picture": "sampled.png"})
    frames = [offscreen.render(scene), r.compare(scene, "flat,own.frag", offscreen=offscreen)]
    scene.objects.clear()
    before = everything()
    for frame in pickle.loads(pickle.dumps(frames)):
        for name in ("chair.png", "mapped.png", "sampled.png", "link.png"):
            with pytest.raises(r.RendererError, match="would replace"):
                frame.save(name)
    assert everything() == before


def test_a_difference_does_not_replace_a_picture_under_another_name(cli):
    os.link("chair.png", "twin.png")
    assert cli("diff", "chair.png", "mapped.png", "-o", "twin.png")[0] == 2
