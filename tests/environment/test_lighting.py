import base64
import json

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r

SUN = paper.unit([0.5, 0.6, 0.62])
V = np.array([0, 0, 1.0])


def sunny(d):
    return 0.3 + 0.25 * d + 900 * (d @ SUN > np.cos(0.04))[..., None] * np.array([1, 0.9, 0.7])


def cloudy(d):
    return 0.6 + 0.4 * d + 2 * np.exp(6 * (d @ SUN - 1))[..., None]


def samples(offscreen, scene, every=5):
    """Return the colours and the normals of some pixels of the ball."""
    frame = offscreen.render(scene, ["linear", "normal"], image=False)
    chosen = frame.normal[::every, ::every, 2] > 0.3
    return frame.linear[::every, ::every][chosen, :3], frame.normal[::every, ::every][
        chosen
    ].astype(float)


@pytest.mark.parametrize(
    ("shading", "radiance"), [("flat", sunny), ("gouraud", cloudy), ("phong", sunny)]
)
def test_a_matte_ball(offscreen, sky, ball, shading, radiance):
    """Gouraud shading interpolates a sun's light between the vertices, as it does any light's."""
    around = sky(radiance)
    colors, normals = samples(
        offscreen,
        ball({"diffuse": 0.5}, lighting="lambert", environment=around.path, shading=shading),
    )
    expected = [0.5 * around.reflected(lambda L, N=N: np.maximum(L @ N, 0)) for N in normals]
    assert colors == pytest.approx(np.array(expected), rel=0.02)


def test_a_white_environment_is_an_ambient_light_of_one_and_others_add(offscreen, ball):
    scene = ball(
        {"diffuse": (0.2, 0.5, 0.9)},
        lighting="lambert",
        environment="white",
        environment_intensity=0.5,
    )
    del vars(scene)["ambient"]
    assert paper.linear(offscreen, scene)[9, 9, :3] == pytest.approx([0.1, 0.25, 0.45], rel=1e-3)
    scene.update(ambient=0.5, lights=r.DirectionalLight())
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx([0.4, 1, 1.8], rel=0.01)


@pytest.mark.parametrize("roughness", [0, 0.1, 0.25, 0.5, 0.75, 1])
def test_white_metal_keeps_its_energy(offscreen, ball, roughness):
    color = paper.linear(
        offscreen,
        ball({"diffuse": 1, "metallic": 1, "roughness": roughness}, lighting="ggx", environment=1),
    )
    assert color[color[:, :, 3] == 1] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("turn", [0, 70])
def test_a_mirror_ball_shows_each_direction(offscreen, sky, ball, turn):
    mirror = {"diffuse": 1, "metallic": 1, "roughness": 0}
    scene = ball(
        mirror, lighting="ggx", environment=sky(lambda d: 1 + d).path, environment_rotate=turn
    )
    colors, N = samples(offscreen, scene, every=2)
    assert colors - 1 == pytest.approx(
        (2 * N[:, 2:] * N - V) @ paper.rotation([0, turn, 0]), abs=0.02
    )


TERMS = {
    "phong": lambda N, L: np.maximum(L @ (2 * N[2] * N - V), 0) ** 40,
    "blinn-phong": lambda N, L: np.maximum(paper.unit(L + V) @ N, 0) ** 40,
    "normalized-blinn-phong": lambda N, L: 6 * np.maximum(paper.unit(L + V) @ N, 0) ** 40 * (L @ N),
    "own.glsl": lambda N, L: 3 * np.maximum(L @ (2 * N[2] * N - V), 0) ** 9,
}
OWN = """uniform float power = 200;
Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    return Reflection(vec3(0), 3.0 * m.specular * lobe(dot(reflect(-V, N), L), power)); }"""


@pytest.mark.parametrize("name", TERMS)
def test_each_model_reflects_the_sum_of_its_own_highlight(offscreen, sky, ball, tmp_path, name):
    (tmp_path / "own.glsl").write_text(OWN)
    around, is_own = sky(cloudy), name == "own.glsl"
    scene = ball(
        {"diffuse": 0, "specular": (1, 0.5, 0.25), "shininess": 40}, environment=around.path
    )
    scene.update(
        lighting=tmp_path / name if is_own else name, parameters={"power": 9} if is_own else {}
    )
    colors, normals = samples(offscreen, scene)
    expected = np.array(
        [around.reflected(lambda L, N=N: TERMS[name](N, L) * (L @ N > 0)) for N in normals]
    ) * (
        1,
        0.5,
        0.25,
    )
    assert np.abs(colors / expected - 1).mean() < 0.07 and colors.mean() == pytest.approx(
        expected.mean(), rel=0.04
    )


def test_ggx_plastic_reflects_fresnels_share(offscreen, ball):
    colors, N = samples(
        offscreen, ball({"diffuse": 0, "roughness": 0}, lighting="ggx", environment=1), every=2
    )
    assert colors[:, 0] == pytest.approx(0.04 + 0.96 * (1 - N[:, 2]) ** 5, rel=0.06)


@pytest.mark.parametrize("blur", [0, 0.2])
def test_the_skybox_shows_each_rays_direction(offscreen, sky, blur):
    camera = r.Camera(eye=(1, 2, 3), target=(2, 2.5, 1), fov=70)
    scene = r.Scene(
        camera=camera,
        size=(40, 30),
        samples=0,
        skybox=True,
        skybox_blur=blur,
        environment_rotate=-30,
    )
    found = paper.linear(offscreen, scene.replace(environment=sky(lambda d: 1 + d).path))[:, :, :3]
    assert found - 1 == pytest.approx(
        paper.rays(camera, (40, 30))[1] @ paper.rotation([0, -30, 0]), abs=0.03
    )


def test_six_faces_of_ordinary_pictures(offscreen, tmp_path):
    for number, name in enumerate(["px", "nx", "py", "ny", "pz", "nz"]):
        face = np.full((16, 16, 3), 40 * number + 20, np.uint8)
        face[:8, :, 1] = 255
        Image.fromarray(face).save(tmp_path / f"{name}.png")
    for number, target in {0: (1, 0, 0), 1: (-1, 0, 0), 4: (0, 0, 1), 5: (0, 0, -1)}.items():
        scene = r.Scene(
            camera=r.Camera(eye=(0, 0, 0), target=target, fov=60),
            size=(8, 8),
            environment=tmp_path,
            skybox=True,
        )
        assert offscreen.render(scene).image[[0, 7], 4, :2].tolist() == [
            [40 * number + 20, 255],
            [40 * number + 20] * 2,
        ]


def test_the_sun_casts_a_shadow_and_the_ground_has_a_soft_one(offscreen, sky, ball):
    scene = ball({}, environment=1, ground=True, size=(201, 201), background=1)
    scene.camera.update(eye=(0, 5, 0), up=(0, 0, -1), fov=2 * np.degrees(np.arctan(0.402)))
    # A ball of radius 1 hides (1 + d^2)^-1.5 of an even sky from the floor at a distance d from
    # where it rests.
    assert 1 - paper.linear(offscreen, scene)[100, 155, 0] == pytest.approx(2.21**-1.5, abs=0.06)
    scene.environment = sky(
        lambda d: 0.01 + 900 * (d @ paper.unit([-1, 1, 0]) > np.cos(0.04))[..., None]
    ).path
    shade = paper.linear(offscreen, scene)[100, :, 0]
    assert shade[175] < 0.05 and shade[25] > 0.8


def test_bad_texels_do_not_spread(offscreen, sky, ball):
    def damaged(d):
        radiance = np.ones_like(d)
        radiance[40, 3], radiance[70, 100] = np.nan, -1e9
        return radiance

    colors, _ = samples(
        offscreen, ball({"diffuse": 1}, lighting="lambert", environment=sky(damaged).path)
    )
    assert colors == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n\x02\x02", "damaged or cut off"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 99999 +X 199998\n", "over the limit"),
    ],
)
def test_a_bad_map_is_an_error(offscreen, ball, tmp_path, data, message):
    (tmp_path / "a.hdr").write_bytes(data)
    with pytest.raises(r.RendererError, match=rf"a\.hdr.*{message}"):
        offscreen.render(ball({}, environment=tmp_path / "a.hdr"))


def test_a_scene_file_keeps_it_and_a_changed_map_is_read_again(offscreen, sky, ball, tmp_path):
    r.save_scene(
        ball({"diffuse": 1}, lighting="lambert", environment=sky(lambda d: 0.25).path),
        tmp_path / "a.toml",
    )
    assert 'environment = "sky.exr"' in (tmp_path / "a.toml").read_text()
    for level in (0.25, 2):
        sky(lambda d, level=level: level)
        assert paper.linear(offscreen, tmp_path / "a.toml")[16, 16, 0] == pytest.approx(
            level, rel=1e-3
        )


def test_gltf_gets_ggx_in_the_studio_until_the_user_chooses(offscreen, tmp_path):
    data = base64.b64encode(np.eye(3, dtype="f4").tobytes()).decode()
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{data}"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    scene = r.Scene(r.load(tmp_path / "a.gltf"), size=(32, 32))
    plain, studio, rig = (
        offscreen.render(scene.replace(**own)).image
        for own in ({}, {"lighting": "ggx", "environment": "studio"}, {"lighting": "ggx"})
    )
    assert (plain == studio).all() and (plain != rig).any()
    for light in ({"lights": [r.PointLight(position=(2, 2, 2))]}, {"environment": "sky"}):
        lit = scene.replace(**light)
        as_ggx = offscreen.render(lit.replace(lighting="ggx")).image
        assert (offscreen.render(lit).image == as_ggx).all()


def test_the_probe_has_the_environments_terms(offscreen, ball):
    scene = ball(
        {"diffuse": 0.5, "specular": 1, "shininess": 30},
        lighting="phong",
        environment=1,
        lights=r.DirectionalLight(),
    )
    probe = r.probe(scene, 16, 16, offscreen=offscreen)
    assert probe.environment.diffuse == pytest.approx([0.5] * 3, rel=0.01)
    assert probe.environment.specular == pytest.approx([2 / 31] * 3, rel=0.03)
    assert probe.lights[0].diffuse == pytest.approx([0.5] * 3, rel=0.01)


@pytest.mark.parametrize("indirect", ["ambient", "path"])
def test_the_sun_turns_with_its_environment(offscreen, sky, ball, request, indirect):
    """A quarter turn about Y takes +Z to +X."""
    if indirect == "path":
        request.getfixturevalue("casts_rays")
    sunny = sky(lambda d: np.where(d[..., 2:] > np.cos(np.radians(3)), 300.0, 0.01))
    scene = ball({"diffuse": 1}, lighting="lambert", environment=sunny.path, indirect=indirect)
    scene.update(environment_rotate=90, samples=32 if indirect == "path" else 0)
    row = paper.linear(offscreen, scene)[16, :, 0]
    irradiance = sunny.reflected(lambda d: np.maximum(d[..., 2], 0))[0]
    x = (np.arange(32) + 0.5) / 16 - 1
    assert row[20:30] == pytest.approx(irradiance * x[20:30], rel=0.1)
    assert row[2:12].max() < 0.02


@pytest.mark.parametrize("strength", [1, 0.5])
def test_an_occlusion_map_dims_the_environment(offscreen, ball, strength):
    crease = {"pixels": np.full((2, 2), 51, np.uint8), "strength": strength}
    scene = ball({"diffuse": 0.5, "occlusion_map": crease}, lighting="lambert", environment="white")
    expected = 0.5 * (1 + strength * (0.2 - 1))
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx(expected, rel=0.02)
