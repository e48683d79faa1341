"""A watched or probed value is the one that made the pixel."""

import numpy as np
import paper
import pytest
from random_scenes import HERE, generator, pairs, random_scene

import renderer as r
from renderer.bundled import SHADERS

# These change a pixel after its shader has run, or mix several runs into one.
AFTERWARDS = {"translucent", "cut-out", "lens", "multisampled", "tone map", "post"}


def line_of(path, words):
    return 1 + next(k for k, line in enumerate(path.read_text().splitlines()) if words in line)


def inner_pixels(offscreen, scene):
    ids = offscreen.render(scene, "id", image=False).id
    return (ids > 0) & paper.interior(ids)


@pairs("probe", without=AFTERWARDS)
def test_the_probed_terms_add_up_to_the_pixel(offscreen, pair):
    scene = random_scene(pair)
    is_traced = scene.indirect == "path"
    scene.update(denoise=False, samples=1024 if is_traced else 0)
    picture = paper.linear(offscreen, scene)
    for y, x in generator(pair).permutation(np.argwhere(inner_pixels(offscreen, scene)))[:3]:
        probe = r.probe(scene, x, y, offscreen=offscreen)
        lights = [*probe.lights, *filter(None, [probe.environment])]
        total = probe.emissive + probe.ambient + probe.other
        total = total + sum(light.diffuse + light.specular for light in lights)
        assert total == pytest.approx(probe.color, abs=1e-4)
        noise = {"rel": 0.1, "abs": 0.03} if is_traced else {"rel": 2e-3, "abs": 2e-3}
        assert probe.color == pytest.approx(picture[y, x, :3], **noise)


@pairs("watch", without={*AFTERWARDS, "path", "fragment shader"})
def test_the_watched_colour_is_the_pixel(offscreen, pair):
    scene = random_scene(pair)
    picture = paper.linear(offscreen, scene)
    shading = "phong" if scene.indirect == "radiosity" else scene.shading
    frag = SHADERS / "shading" / f"{shading}.frag"
    watch = frag, line_of(frag, "combine("), "fragColor"
    watched = paper.linear(offscreen, scene.replace(watch=watch))
    inner = inner_pixels(offscreen, scene)
    np.testing.assert_allclose(watched[inner], picture[inner], rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("environment", ["studio", "white"])
@pytest.mark.parametrize("shading", ["phong", "gouraud"])
def test_an_environments_own_calls_of_a_lighting_file_are_not_watched(
    offscreen, environment, shading
):
    path = HERE / "pulse.glsl"
    line = line_of(path, "float NoL")
    scene = paper.head_on(paper.square(), lighting=path, environment=environment, shading=shading)
    scene.lights = r.DirectionalLight(direction=(0, -0.8, -0.6))
    watched = paper.linear(offscreen, scene.replace(watch=(path, line, "NoL")))
    assert watched[:, :, 0] == pytest.approx(0.6, abs=1e-5)

    traced = r.trace(scene, 9, 9, offscreen=offscreen)
    values = [each for each in traced.values if each.path == path and line in each.lines]
    values = [each for each in values if each.runs]
    assert values and all(each.value == pytest.approx(0.6, abs=1e-5) for each in values)
    assert {each.runs for each in values} == {2 if environment == "studio" else 1}  # with its sun
