"""The bundled lessons, and the shapes' slider."""

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.viewer.state import State

LESSONS = sorted((ASSETS / "lessons").glob("*.toml"))


def pictures_of(offscreen, lesson):
    state = State(r.load_scene(lesson).replace(size=(96, 96), samples=0))
    state.take_variants()
    scenes = [variant.of(state.scene) for variant in state.comparison.shown]
    return [offscreen.render(scene, passes=["linear"]).linear[:, :, :3] for scene in scenes]


def test_the_cards_are_as_bright_as_the_caption_says(offscreen):
    scene = r.load_scene(LESSONS[0]).replace(size=(160, 90))
    ids = offscreen.render(scene, passes=["id"]).id
    for number, cosine in enumerate((1, 0.71, 0.5, 0.17), 1):
        y, x = np.argwhere(ids == number).mean(axis=0).round().astype(int)
        assert r.probe(scene, x, y, offscreen=offscreen).color == pytest.approx(
            [cosine] * 3, abs=0.005
        )


def test_the_three_terms_add_up(offscreen):
    *terms, whole = pictures_of(offscreen, LESSONS[1])
    on_model = (whole != whole[0, 0]).any(axis=2)
    assert sum(terms)[on_model] == pytest.approx(whole[on_model], abs=1e-3)


@pytest.mark.parametrize("lesson", LESSONS[2:], ids=lambda path: path.stem)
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


@pytest.mark.parametrize(
    "tables", [[{"label": "a"}], [{}, {}], [{"label": "a", "shadin": "flat"}] * 2, "flat"]
)
def test_bad_variants_are_refused(tables):
    with pytest.raises(r.RendererError, match="variants"):
        r.Scene(variants=tables)
