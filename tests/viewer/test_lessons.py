"""The bundled lessons, and the shapes' slider."""

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.viewer.folders import models_in
from renderer.viewer.merging import snapshot
from renderer.viewer.state import State

LESSONS = models_in(ASSETS / "lessons")


def pictures_of(offscreen, lesson, **settings):
    state = State(r.load_scene(lesson).replace(size=(96, 96), **settings))
    state.take_variants()
    scenes = [variant.of(state.scene) for variant in state.comparison.shown]
    return [offscreen.render(scene, passes=["linear"]).linear[:, :, :3] for scene in scenes]


def test_the_cards_are_as_bright_as_the_caption_says(offscreen):
    scene = r.load_scene(LESSONS[0]).replace(size=(640, 360), ambient=0, samples=0)
    frame = offscreen.render(scene, passes=["id", "linear"])
    for number, cosine in enumerate((1, 0.71, 0.5, 0.17), 1):
        light = frame.linear[frame.id == number][:, 0]
        assert np.median(light[light > 0]) == pytest.approx(cosine, abs=0.01)


def test_the_three_terms_add_up(offscreen):
    *terms, whole = pictures_of(offscreen, LESSONS[1], samples=0)
    on_model = (whole != whole[0, 0]).any(axis=2)
    assert sum(terms)[on_model] == pytest.approx(whole[on_model], abs=1e-3)


@pytest.mark.parametrize("lesson", LESSONS[2:10], ids=lambda path: path.stem)
def test_the_last_two_variants_plainly_differ(offscreen, lesson):
    *_, first, second = pictures_of(offscreen, lesson)
    assert np.abs(first - second).max() > 0.3


def test_a_lesson_opens_with_its_comparison_and_its_sphere_gets_finer(window, folder):
    user = window("gem.obj", "--size", "300x700")
    user.press("Open")
    user.press("3 three shadings")
    user.until(lambda: user.scene.caption)
    user.settle()
    assert [variant.label for variant in user.state.comparison.shown] == [
        f"{name} shading" for name in ("Flat", "Gouraud", "Phong")
    ]
    user.press("resolution", across=0.999)
    assert len(user.scene.objects[0].mesh.triangles) == 2 * 128 * 63
    user.do("key ctrl+s")
    saved = r.load_scene(folder / "3_three_shadings.toml")
    assert (saved.objects[0].mesh.path.name, saved.variants) == (
        "shape:sphere:128",
        user.scene.variants,
    )
    user.do("key ctrl+z")
    assert len(user.scene.objects[0].mesh.triangles) == 2 * 12 * 5

    user.press("Open")
    user.press("cube")
    user.until(lambda: user.viewer.document.name == "shape:cube")
    assert not (user.scene.caption or user.scene.variants or user.state.comparison.on)


def test_lessons_follow_in_order_with_their_own_controls(window):
    user = window(LESSONS[7], "--size", "200x400")
    assert {"shadows", "ambient"} <= user.widgets.keys() and "Lights" not in user.widgets
    user.state.playing = False
    user.do("key Right")
    user.until(lambda: not user.scene.objects)  # the wagon wheel, whose variants must not stay
    user.state.playing = False
    user.do("key Next")
    user.until(lambda: user.viewer.document.name == "10_the_lens.toml")
    user.settle()
    assert "focus" in user.widgets and "shadows" not in user.widgets
    assert [variant.label for variant in user.state.comparison.shown] == ["pinhole", "lens"]
    x, y = user.spot("focus")
    user.drag((x, y), (x + 20, y))
    assert 6 < user.scene.camera.focus < 7  # on from the target, which is 5.98 away
    user.press("all controls")
    assert "Lights" in user.widgets


def test_compare_draws_a_scenes_own_variants_with_their_materials(offscreen):
    obj = r.Object(r.load(ASSETS / "models" / "vase.obj"))
    obj.materials = dict.fromkeys(obj.mesh.materials, r.Material(emissive=(0, 1, 0)))
    glows = {"red": (1, 0, 0), "blue": (0, 0, 1)}
    variants = [{"label": name, "material": {"emissive": glow}} for name, glow in glows.items()]
    scene = r.Scene(obj, variants=variants, view="emissive", size=(21, 21))
    sheet = r.compare(scene, "variants", offscreen=offscreen).image
    assert sheet[10, [10, 31], :3].tolist() == [[255, 0, 0], [0, 0, 255]]
    with pytest.raises(r.RendererError, match="no variants"):
        r.compare(r.Scene(obj), "variants", offscreen=offscreen)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_saved_as_it_was_read(lesson, tmp_path):
    r.save_scene(scene := r.load_scene(lesson), tmp_path / "a.toml")
    assert snapshot(r.load_scene(tmp_path / "a.toml")) == snapshot(scene)


def test_a_control_that_does_not_exist_is_named():
    with pytest.raises(r.RendererError, match=r"material\.shininess"):
        r.Scene(controls=["material.shinines"])


@pytest.mark.parametrize(
    "tables", [[{"label": "a"}], [{}, {}], [{"label": "a", "shadin": "flat"}] * 2, "flat"]
)
def test_bad_variants_are_refused(tables):
    with pytest.raises(r.RendererError, match="variants"):
        r.Scene(variants=tables)


def test_a_control_that_has_no_effect_says_so(window, folder, monkeypatch):
    from slimgui import imgui

    texts = []
    monkeypatch.setattr(imgui, "text_wrapped", texts.append)
    (folder / "lesson.toml").write_text(
        'lighting = "lambert"\ncontrols = ["material.shininess"]\n[[objects]]\nmesh = "shape:cube"'
    )
    window("lesson.toml", "--size", "200x400")
    assert any(text.startswith("shininess has no effect") for text in texts)
