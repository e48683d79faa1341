import errno
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS

GEM = ASSETS / "models" / "gem.obj"
SMALL = ("--size", "48x32")


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def test_options_mean_what_the_settings_do(cli, offscreen):
    toon = SHADERS / "examples" / "toon.glsl"
    options = (
        "--shading gouraud --eye -3,2,4 --target 0,.5,0 --fov 40 --samples 0 --background "
        "transparent --shadows"
    )
    lights = (
        "--light -1,4,2 --light directional:1,-1,0:color=red:intensity=0.5 "
        "--light spot:0,5,0:angle=10"
    )
    words = f"{options} {lights} --diffuse 0.2,0.4,0.9 --set u_Bands=5".split()
    assert cli("render", GEM, "-o", "a.png", *SMALL, "--lighting", toon, *words) == (0, "", "")
    scene = r.Scene(
        r.Object(r.load(GEM), material=r.Material(diffuse=(0.2, 0.4, 0.9))),
        size=(48, 32),
        samples=0,
    )
    scene.update(
        shading="gouraud",
        lighting=toon,
        background=(0, 0, 0, 0),
        shadows=True,
        parameters={"u_Bands": 5},
    )
    scene.camera = r.Camera(eye=(-3, 2, 4), target=(0, 0.5, 0), fov=40)
    scene.lights = [
        r.PointLight(position=(-1, 4, 2)),
        r.DirectionalLight(direction=(1, -1, 0), color=(1, 0, 0), intensity=0.5),
        r.SpotLight(position=(0, 5, 0), direction=(0, -1, 0), angle=10),
    ]
    assert (pixels("a.png") == offscreen.render(scene).image).all()


def test_options_override_a_scene_file_and_its_objects(cli, offscreen):
    path = ASSETS / "scenes" / "shadings.toml"
    cli("render", path, "-o", "a.png", "--size", "90x30", "--shading", "flat")
    scene = r.load_scene(path).replace(size=(90, 30))
    for obj in scene.objects:
        obj.shading = "flat"
    assert (pixels("a.png") == offscreen.render(scene).image).all()


def test_the_suffix_picks_the_format(cli):
    for name in ("a.png", "a.JPG", "a.webp", "a.npy"):
        assert (
            cli(
                "render", GEM, "-o", Path("new folder", name), *SMALL, "--background", "transparent"
            )[0]
            == 0
        )
    png = pixels("new folder/a.png").astype(int)
    assert (pixels("new folder/a.webp") == png)[png[:, :, 3] > 0].all()
    assert (
        np.abs(pixels("new folder/a.JPG") - png)[png[:, :, 3] == 255].mean() < 3
        and pixels("new folder/a.JPG")[0, 0].min() > 250
    )
    linear = np.load("new folder/a.npy")
    assert linear.dtype == np.float32 and np.abs(linear[:, :, 3] * 255 - png[:, :, 3]).max() <= 1


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["gone.obj"], 1, "gone.obj: no such file"),
        (["gone.toml"], 1, "gone.toml: no such file"),
        ([GEM, "--frag", "gone.frag"], 1, "gone.frag: no such shader file"),
        ([GEM, "--set", "u_Gone=1"], 1, "declares a uniform 'u_Gone'"),
        ([GEM, "--eye", "0,0,0", "--target", "0,0,0"], 1, "eye and target are the same point"),
        ([GEM, "--shading", "gourad"], 2, "did you mean 'gouraud'"),
        ([GEM, "--shadng", "flat"], 2, "did you mean '--shading'"),
        ([GEM, "--size", "99999x2"], 2, "from 1 to 16384"),
        ([GEM, "--light", "sun:1,1,1"], 2, "not 'sun'"),
        ([GEM, "-o", "a.gig"], 2, "must end in"),
    ],
)
def test_a_failure_is_one_line_and_leaves_the_old_output(cli, words, status, cause):
    Path("a.png").write_text("old")
    code, _, error = cli("render", "-o", "a.png", *words)
    assert code == status and cause in error and error.count("\n") == 1
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.png", "old")]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (KeyboardInterrupt(), 130),
        (OSError(errno.ENOSPC, "No space left"), 1),
        (OSError(errno.EROFS, "Read-only"), 1),
    ],
)
def test_an_interrupted_write_leaves_the_old_output(cli, monkeypatch, fault, status):
    def half_written(scratch, target):
        assert scratch.stat().st_size > 0
        raise fault

    Path("a.png").write_text("old")
    monkeypatch.setattr(Path, "replace", half_written)
    assert cli("render", GEM, "-o", "a.png", *SMALL)[0] == status
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.png", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs setrlimit")
def test_a_write_that_runs_out_of_room_leaves_the_old_output(tmp_path, our_part):
    (tmp_path / "a.npy").write_text("old")
    program = (
        "import resource, sys; from renderer.cli.main import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, 1 << 22)); "
        "sys.exit(main(sys.argv[1:]))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program, "render", GEM, "-o", "a.npy"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and our_part(result.stderr).startswith("a.npy: cannot write it")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.npy", "old")]


def test_a_misspelt_command_is_bad_usage(cli):
    assert cli("rendr", GEM) == (
        2,
        "",
        "renderer: 'rendr' is neither a command nor a file; did you mean 'render'?\n",
    )


def test_verbose_lets_the_traceback_through(cli):
    with pytest.raises(r.RendererError):
        cli("render", "gone.obj", "-o", "a.png", "--verbose")


def test_a_plain_picture_imports_nothing_that_only_other_inputs_need(tmp_path):
    program = (
        "import sys; from renderer.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, "render", "shape:cube", "-o", tmp_path / "a.png"]
    imported = set(subprocess.check_output(command, text=True).split())
    assert "moderngl" in imported
    assert not imported & {"PIL", "nanoarrow", "psutil", "tqdm", "renderer.glsl.flow"}


def test_importing_and_rendering_load_no_window_library():
    program = "import renderer as r, sys; r.Offscreen(size=(8, 8)).render(r.Scene());"
    program += "print({'glfw', 'slimgui'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
