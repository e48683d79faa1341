"""glTF's material extensions: the rasteriser and the tracer agree, and neither makes light."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.scene.mesh import Part

METAL = {"metallic": 1, "roughness": 0.35}
GLASS = {"transmission": 1, "roughness": 0.05, "diffuse": 1}
MATERIALS = {
    "clearcoat": {"clearcoat": 1, "clearcoat_roughness": 0.1},
    "rough clearcoat": {"clearcoat": 1, "clearcoat_roughness": 0.6} | METAL,
    "sheen": {"sheen": 1, "sheen_roughness": 0.5},
    "smooth sheen": {"sheen": 1},
    "specular_strength": {"specular_strength": 0.2},
    "specular_tint": {"specular_tint": (1, 0.5, 0.1), "ior": 2},
    "anisotropy": {"anisotropy": 0.8, "anisotropy_rotate": 30} | METAL,
    "iridescence": {"iridescence": 1, "iridescence_ior": 1.8, "roughness": 0.2},
    "iridescent metal": {"iridescence": 1} | METAL,
    "volume": {"attenuation_color": (0.9, 0.5, 0.3), "attenuation_distance": 1} | GLASS,
    "rough metal": {"metallic": 1, "roughness": 1},
}


@pytest.fixture(scope="module")
def mean_of_ball(offscreen):
    mesh = r.load("shape:sphere:32")

    def mean(material, **settings):
        ball = r.Object(mesh, material={"roughness": 0.6} | material)
        scene = paper.head_on(ball, size=(24, 24), lights=None, lighting="ggx", skybox=True)
        scene.update(denoise=False, **settings)
        scene.camera.update(eye=(0, 0, 5), fov=2 * np.degrees(np.arctan(0.2)))
        x, y = np.meshgrid(*[np.linspace(-1, 1, 24)] * 2)
        return paper.linear(offscreen, scene)[np.hypot(x, y) < 0.9, :3].mean(axis=0)

    return mean


@pytest.mark.parametrize("name", MATERIALS)
def test_a_ball_in_the_studio_is_as_bright_either_way(mean_of_ball, name):
    material = {"diffuse": (0.5, 0.2, 0.05)} | MATERIALS[name]
    drawn = mean_of_ball(material, environment="studio", samples=16)
    traced = mean_of_ball(material, environment="studio", indirect="path", samples=256)
    assert drawn == pytest.approx(traced, rel=0.1)


@pytest.mark.parametrize("indirect", ["ambient", "path"])
@pytest.mark.parametrize("name", MATERIALS)
def test_a_white_furnace_gains_no_energy(mean_of_ball, name, indirect):
    samples = 128 if indirect == "path" else 0
    material = {"diffuse": 1} | MATERIALS[name]
    seen = mean_of_ball(material, environment=(1, 1, 1), indirect=indirect, samples=samples)
    assert seen.max() < 1.015
    if name != "volume":
        assert seen.max() > 0.9


def test_no_samples_means_a_ray_through_each_pixels_middle(light):
    card = r.Object(paper.square(), rotate=(0, 0, 20), material={"unlit": True, "diffuse": 1})
    camera = r.Camera(eye=(0, 0, 4), target=(0, 0, 0))
    traced = light(card, camera=camera, indirect="path", samples=0)
    assert np.array_equal(traced, light(card, camera=camera, samples=0))


@pytest.mark.parametrize("indirect", ["ambient", "path"])
def test_seventy_faint_layers_pass_their_share(offscreen, indirect):
    faint = {"unlit": True, "diffuse": 0, "opacity": 0.01}
    layers = [r.Object(paper.square(), translate=(0, 0, -k / 100)) for k in range(70)]
    scene = paper.head_on(*(layer.replace(material=faint) for layer in layers), size=(8, 8))
    scene.update(background=1, indirect=indirect, denoise=False)
    scene.samples = 256 if indirect == "path" else 0
    assert paper.linear(offscreen, scene)[:, :, 0].mean() == pytest.approx(0.99**70, rel=0.03)


@pytest.mark.parametrize("indirect", ["ambient", "path"])
@pytest.mark.parametrize("one_mesh", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_decal_shows_on_the_translucent_sheet_that_it_lies_in(
    offscreen, indirect, one_mesh, order
):
    red, blue = ({"unlit": True, "opacity": 0.5, "diffuse": c} for c in ((1, 0, 0), (0, 0, 1)))
    square = paper.square()
    objects = [r.Object(square, material=blue), r.Object(square, scale=0.6, material=red)][::order]
    if one_mesh:
        mesh = r.Mesh(
            np.vstack([square.positions * obj.scale for obj in objects]),
            np.vstack([square.triangles, square.triangles + 4]),
            parts=[Part(material=str(k), triangles=range(2 * k, 2 * k + 2)) for k in (0, 1)],
            materials={str(k): obj.material for k, obj in enumerate(objects)},
        )
        objects = [r.Object(mesh)]
    scene = paper.head_on(*(obj.replace(rotate=(20, 35, 10)) for obj in objects), background=0)
    scene.update(indirect=indirect, denoise=False, samples=256 if indirect == "path" else 0)
    middle = paper.linear(offscreen, scene)[13:19, 13:19, :3]
    assert middle.mean(axis=(0, 1)) == pytest.approx([0.5, 0, 0.25], abs=0.02)
