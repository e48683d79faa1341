"""No output replaces a file that an input of the run reads."""

import contextlib
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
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
READ = [
    "scene.toml",
    "chair.obj",
    "chair.mtl",
    "chair.png",
    "mapped.png",
    "sampled.png",
    "own.frag",
    "part.glsl",
]


def model(name, texture, geometry=TRIANGLE):
    Path(f"{name}.obj").write_text(f"mtllib {name}.mtl\nusemtl a\n{geometry}")
    Path(f"{name}.mtl").write_text(f"newmtl a\nmap_Kd {texture}\n")
    shutil.copy(LEAF, texture)


def symlink(source, name):
    with contextlib.suppress(OSError):
        Path(name).symlink_to(source)
    if not Path(name).is_symlink():  # Windows wants a privilege, and Wine does nothing
        pytest.skip("this system makes no symbolic links")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(cli):
    model("chair", "chair.png")
    shutil.copy(LEAF, "mapped.png"), shutil.copy(LEAF, "sampled.png")
    Path("scene.toml").write_text(SCENE)
    Path("part.glsl").write_text("uniform sampler2D u_Picture;")
    Path("own.frag").write_text(
        '#include "part.glsl"\nvoid main() { gl_FragColor = texture(u_Picture, vec2(0.5)); }'
    )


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


@pytest.mark.parametrize("link", [symlink, os.link])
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
    assert (
        status == 1
        and "would be taken for the missing texture" in err
        and not Path("Chair.png").exists()
    )


@pytest.mark.parametrize("link", [symlink, os.link])
def test_a_frame_knows_its_files_after_its_scene_has_changed(offscreen, link):
    link("scene.toml", "link.png")
    scene = r.load_scene("scene.toml").replace(size=(8, 8), parameters={"u_Picture": "sampled.png"})
    frames = [offscreen.render(scene), r.compare(scene, "flat,own.frag", offscreen=offscreen)]
    scene.objects.clear()
    before = everything()
    for frame in pickle.loads(pickle.dumps(frames)):
        for name in ("chair.png", "mapped.png", "sampled.png", "link.png"):
            with pytest.raises(r.RendererError, match="would replace"):
                frame.save(name)
    assert everything() == before


@pytest.mark.parametrize("link", [symlink, os.link])
@pytest.mark.parametrize("source", READ)
def test_no_frame_is_written_if_the_last_would_replace_an_input(refused, source, link):
    link(source, "out2.png")
    assert refused("scene.toml", "--turntable", 3, "-o", "out#.png")


def test_a_loop_does_not_replace_its_texture(refused):
    model("wheel", "wheel.webp")
    assert refused("wheel.obj", "--turntable", 2, "-o", "wheel.webp")


@pytest.mark.parametrize(("name", "texture"), [("f#.png", "f0.png"), ("f.webp", "f.webp")])
@pytest.mark.parametrize(
    ("when", "shutter"), [(lambda frame: frame == 11, 0), (lambda frame: frame > 11, 1)]
)
def test_nor_one_that_only_a_later_moment_reads(offscreen, name, texture, when, shutter):
    shutil.copy(LEAF, texture)
    mesh = r.load("chair.obj")

    def scene_at(frame):
        material = r.Material(diffuse_map=texture) if when(frame) else None
        return r.Scene(r.Object(mesh, material=material), size=(8, 8), shutter=shutter, samples=2)

    with pytest.raises(r.RendererError, match="would replace"):
        r.Animation(scene_at, 12).save(name, offscreen=offscreen)
    assert Path(texture).read_bytes() == LEAF.read_bytes()


def batch(inputs, **options):
    with ThreadPoolExecutor(1) as executor:
        return r.render_batch(inputs, ".", executor=executor, size=(8, 8), **options)


PLY = "ply\nformat ascii 1.0\ncomment TextureFile chair.png\nend_header\n"
LATER = {
    "good.obj": f"mtllib chair.mtl\nusemtl a\n{TRIANGLE}",
    "broken.obj": "v 0 0 zero\nf 1 2 3\n  MTLLIB \\\nchair.mtl\nusemtl a\n",
    "cut.gltf": '{"images": [{"uri": "ch%61ir.png"}], "nod',
    "empty.ply": PLY,
    "map.toml": '[[objects]]\nmesh = "plain.obj"\nmaterial.diffuse_map = "chair.png"',
    "sampler.toml": (
        'frag = "own.frag"\nparameters.u_Picture = "chair.png"\n[[objects]]\nmesh = "plain.obj"'
    ),
    "key.toml": (
        'shadng = "flat"\n[[objects]]\nmesh = "plain.obj"\nmaterial.diffuse_map = "chair.png"'
    ),
    "syntax.toml": "[[objects]\nmesh = 'chair.obj'",
}


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("later", LATER)
def test_a_batch_spares_the_texture_of_a_later_input_whether_it_loads_or_not(later, resume):
    Path("plain.obj").write_text(TRIANGLE), Path(later).write_text(LATER[later])
    Path("first").mkdir(), Path("first/chair.obj").write_text(TRIANGLE)
    result = batch(["first/chair.obj", "plain.obj", later], resume=resume)
    assert "would replace the texture" in result.failures[Path("first/chair.obj")]
    assert (
        Path("chair.png").read_bytes() == LEAF.read_bytes() and Path("plain.obj") in result.pictures
    )


@pytest.mark.parametrize("fails", [False, True])
def test_and_one_that_an_edit_gives_it(fails):
    Path("mapped.obj").write_text(TRIANGLE), Path("later.obj").write_text(TRIANGLE)

    def edit(scene):
        if scene.objects[0].mesh.path.stem == "later":
            scene.objects[0].material = r.Material(diffuse_map="mapped.png")
            scene.frag = "gone.frag" if fails else None

    result = batch(["mapped.obj", "later.obj"], edit=edit)
    assert "would replace the texture" in result.failures[Path("mapped.obj")]
    assert Path("mapped.png").read_bytes() == LEAF.read_bytes()


def test_and_one_that_an_option_names(cli):
    Path("sampled.obj").write_text(TRIANGLE)
    before = everything()
    status, _, err = cli(
        "render", "sampled.obj", "-o", "./", "--frag", "own.frag", "--set", "u_Picture=sampled.png"
    )
    assert status == 1 and "would replace" in err and everything() == before


def test_a_contact_sheet_is_refused_before_any_picture_is_drawn(refused):
    assert refused("chair.obj", "-o", "out/", "--sheet", "chair.png") and not Path("out").exists()


@pytest.mark.parametrize(
    "words", ["-o a.png", "--turntable 2 -o a.png", "--turntable 2 -o a.gif", "-o ./ --sheet s.png"]
)
def test_a_run_replaces_its_own_earlier_outputs(cli, words):
    inputs = everything().keys()
    assert cli("render", "scene.toml", *words.split(), "--size", "8x8")[0] == 0
    first = {path: data for path, data in everything().items() if path not in inputs}
    assert cli("render", "scene.toml", *words.split(), *SMALL)[0] == 0
    assert first and all(path.read_bytes() != data for path, data in first.items())


def test_a_difference_does_not_replace_a_picture_under_another_name(cli):
    os.link("chair.png", "twin.png")
    assert cli("diff", "chair.png", "mapped.png", "-o", "twin.png")[0] == 2
