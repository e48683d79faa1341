"""The command, Python, a scene file, a render test and the window give one picture."""

import numpy as np
import pytest
from PIL import Image
from random_scenes import generator, give, pairs, plain_scene, settings_of

import renderer as r
from renderer.cli.options import options
from renderer.render.output.present import Screen
from renderer.viewer.painter import Painter


def words_for(settings):
    for name, value in settings.items():
        option = f"--{name.replace('_', '-')}"
        text = ",".join(map(str, value)) if isinstance(value, tuple) else value
        yield option if value is True else f"{option}={text}"


def painted(offscreen, scene):
    """Return what the window would come to show."""
    with offscreen.current() as gpu:
        painter = Painter(Screen(gpu))
        painter.begin([scene], moving=False)
        while not painter.is_exact:
            painter.refine()
        return painter.panes[0].picture.read()[::-1]


@pairs("ways in")
def test_one_picture_for_one_set_of_settings(offscreen, cli, tmp_path, pair):
    settings = settings_of(pair)
    r.save_scene(plain_scene(generator(pair)), tmp_path / "plain.toml")
    scene = r.load_scene(tmp_path / "plain.toml")
    give(scene, settings, scene.objects)
    expected = offscreen.render(scene).image

    assert cli("render", "plain.toml", *words_for(settings), "-o", "a.png")[0] == 0
    assert np.array_equal(Image.open(tmp_path / "a.png").convert("RGBA"), expected)
    r.save_scene(scene, tmp_path / "whole.toml")
    assert np.array_equal(offscreen.render(tmp_path / "whole.toml").image, expected)
    assert np.array_equal(painted(offscreen, scene), expected)


@pairs("render tests")
def test_a_render_test_draws_that_picture_too(
    assert_render, render_offscreen, monkeypatch, tmp_path, pair
):
    settings = settings_of(pair)
    scene = plain_scene(generator(pair))
    give(scene, settings, scene.objects)
    stem = tmp_path / "renders" / "module" / "test"
    stem.parent.mkdir(parents=True)
    monkeypatch.setattr("renderer.testing.fixtures.stem_for", lambda *_: stem)
    render_offscreen.render(scene).save(stem.with_suffix(".png"))
    assert_render(plain_scene(generator(pair)), exact=True, **settings)


def test_every_setting_of_a_material_is_an_option():
    assert r.Material.declared.keys() - options().keys() == {"extras"}


@pytest.mark.parametrize(
    "settings",
    [{"rotate": (0, 40, 10), "scale": 0.5}, {"up": "z"}, {"up": (1, 1, 0), "shift": (0.1, 0)}],
    ids=str,
)
def test_options_of_objects_and_of_the_camera(offscreen, cli, tmp_path, settings):
    scene = r.Scene(r.load("shape:torus"), size=(40, 30))
    (scene.camera if "shift" in settings else scene.objects[0]).update(**settings)
    assert cli("render", "shape:torus", "--size=40x30", *words_for(settings), "-o", "a.png")[0] == 0
    image = Image.open(tmp_path / "a.png").convert("RGBA")
    assert np.array_equal(image, offscreen.render(scene).image)


def test_an_object_with_groups_is_hidden_by_its_name_everywhere(offscreen, cli, tmp_path):
    corners = "".join(f"v {x} 0 0\nv {x + 1} 0 0\nv {x} 1 0\n" for x in range(3))
    faces = "o Wheels.001\ng left\nf 1 2 3\ng right\nf 4 5 6\no Body\ng\nf 7 8 9\n"
    (tmp_path / "car.obj").write_text(corners + faces)
    (tmp_path / "car.toml").write_text('objects = [{ mesh = "car.obj", hide = "Wheels.001" }]')
    by_python = r.Object(r.load(tmp_path / "car.obj"), hide="Wheels.001")

    assert cli("render", "car.obj", "--hide=Wheels.001", "--pass=part", "-o", "a.npy")[0] == 0
    for parts in (
        np.load(tmp_path / "a.npy"),
        offscreen.render(tmp_path / "car.toml", "part").part,
        offscreen.render(r.Scene(by_python), "part").part,
    ):
        assert set(np.unique(parts)) == {0, 3}
