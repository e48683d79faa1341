import numpy as np
import pytest
from gltf_files import TRIANGLE, Gltf, turn
from numpy.testing import assert_allclose

import renderer as r
from renderer.cli.main import main
from renderer.scene.model_choices import with_model_choices
from renderer.scene.playback import posed


def at(mesh, time, clip=0):
    return posed(r.Object(mesh, animation=clip), time).mesh


@pytest.mark.parametrize(
    ("interpolation", "xs", "expected"),
    [
        ("STEP", [2, 6], [2, 2, 6, 6]),
        ("LINEAR", [2, 6], [2, 3, 6, 6]),
        # At a quarter of the way, Hermite's four weights are 27/32, 9/64, 5/32 and -3/64, and the
        # span is 2 s.
        (
            "CUBICSPLINE",
            [99, 2, 1, 4, 6, 99],
            [2, 27 / 32 * 2 + 9 / 64 * 2 + 5 / 32 * 6 - 3 / 64 * 8, 6, 6],
        ),
    ],
)
def test_interpolation_and_the_ends_of_a_clip(read, interpolation, xs, expected):
    gltf = Gltf()
    gltf.clip(
        gltf.node(mesh=gltf.mesh()),
        "translation",
        [1, 3],
        [[x, 0, 0] for x in xs],
        interpolation,
        name="go",
    )
    mesh = read(gltf.glb(), "a.glb")
    assert [at(mesh, time, "go").positions[0, 0] for time in (0, 1.5, 3, 9)] == pytest.approx(
        expected
    )
    assert mesh.positions.tolist() == TRIANGLE


def test_a_rotation_turns_steadily_the_short_way(read):
    gltf = Gltf()
    gltf.clip(gltf.node(mesh=gltf.mesh()), "rotation", [0, 1], [turn(0), np.negative(turn(120))])
    assert_allclose(
        at(read(gltf.glb(), "a.glb"), 0.25).positions[1], [3**0.5 / 2, 0.5, 0], atol=1e-6
    )


def test_morph_targets_have_default_weights_and_animated_ones(read):
    gltf = Gltf()
    targets = [gltf.attributes(POSITION=[offset] * 3) for offset in ([1, 0, 0], [0, 0, 1])]
    gltf.mesh({"targets": targets})
    gltf["meshes"][0]["weights"] = [0.5, 0]
    gltf.node(mesh=0)
    gltf.clip(gltf.node(mesh=0, weights=[0, 1], scale=[2, 2, 2]), "weights", [0, 1], [0, 0, 1, 0.5])
    mesh = read(gltf.glb(), "a.glb")
    assert mesh.positions[[0, 3]].tolist() == [[0.5, 0, 0], [0, 0, 2]]
    assert at(mesh, 0.5).positions[[0, 3]].tolist() == [[0.5, 0, 0], [1, 0, 0.5]]


def test_a_skin_follows_its_joints_and_not_its_node(read):
    gltf = Gltf()
    joints = gltf.accessor([[0, 1, 0, 0]] * 3, "uint8")
    weights = [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 1, 0, 0]]
    gltf.node(
        mesh=gltf.mesh(JOINTS_0=joints, WEIGHTS_0=weights, NORMAL=[[1, 0, 0]] * 3),
        skin=0,
        scale=[0.01] * 3,
    )
    gltf.node(children=[2], scale=[2, 2, 2])
    gltf.clip(gltf.node(translation=[1, 0, 0]), "rotation", [0, 1], [turn(0), turn(90)])
    unbind = np.tile(np.eye(4), (2, 1, 1))
    unbind[1, 3, 0] = -1  # column by column
    gltf["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.accessor(unbind)}]
    mesh = read(gltf.glb(), "a.glb")
    assert_allclose(mesh.positions, np.multiply(TRIANGLE, 2))
    bent = at(mesh, 1).with_normals()
    assert_allclose(bent.positions, [[0, 0, 0], [2, 0, 0], [0, -2, 0]], atol=1e-6)
    assert_allclose(bent.normals, [[1, 0, 0], [0.5**0.5, 0.5**0.5, 0], [0, 1, 0]], atol=1e-6)


@pytest.fixture
def staged(write):
    """A triangle that slides 2 along X in 2 s, two cameras and a spot light."""
    light = {
        "type": "spot",
        "intensity": 25 * np.pi,
        "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.6},
    }
    gltf = Gltf(extensions={"KHR_lights_punctual": {"lights": [light]}})
    gltf["cameras"] = [
        {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 4, "znear": 0, "zfar": 9}},
        {"type": "perspective", "name": "wide", "perspective": {"yfov": np.pi / 2, "znear": 0.1}},
    ]
    gltf.clip(
        gltf.node(mesh=gltf.mesh()), "translation", [0, 2], [[0, 0, 0], [2, 0, 0]], name="slide"
    )
    gltf.node(camera=1, translation=[0, 0, 2], rotation=turn(90))
    gltf.node(camera=0, translation=[0, 0, 5], extensions={"KHR_lights_punctual": {"light": 0}})
    return write("a.glb", gltf.glb())


def left_and_bottom(frame):
    rows, columns = np.nonzero(frame.id)
    return columns.min(), rows.max()


def test_a_models_camera_sees_its_clip(offscreen, staged):
    scene = r.Scene(r.Object(r.load(staged), animation="slide"), model_camera=0, size=(64, 64))
    for scene.time in (0, 1, 2, 1):
        assert left_and_bottom(offscreen.render(scene, "id")) == (32 + 8 * scene.time, 31)
    scene.model_camera = "wide"  # rolled, so that X is down
    frame = offscreen.render(scene, ["id", "depth"])
    assert (frame.id[49, 33], frame.id[47, 33], frame.depth[49, 33]) == (1, 0, pytest.approx(2))


def test_the_framing_keeps_still_through_a_clip(offscreen, staged):
    scene = r.Scene(r.Object(r.load(staged), animation=0), size=(64, 64))
    frames = [offscreen.render(scene.replace(time=time), "id") for time in (0, 0.77, 2)]
    assert len({frame.camera.eye for frame in frames}) == 1
    assert (
        left_and_bottom(frames[0])[0]
        < left_and_bottom(frames[1])[0]
        < left_and_bottom(frames[2])[0]
    )


def test_a_models_light_gives_the_irradiance_that_it_states(offscreen, staged):
    obj = r.Object(r.load(staged), translate=(1, 0, 0))
    (light,) = with_model_choices(r.Scene(obj, model_lights=True)).lights
    assert (light.position, light.direction, light.softness) == ((1, 0, 5), (0, 0, -1), 0.5)
    scene = r.Scene(
        obj, model_camera=0, model_lights=True, lighting="lambert", ambient=0, size=(64, 64)
    )
    # Pi lux on white.
    assert offscreen.render(scene, "linear").linear[30, 33, 0] == pytest.approx(1, abs=0.01)


def test_model_lights_that_burn_the_picture_out_get_a_warning(offscreen, read, recwarn):
    def scene_under(lux):
        gltf = Gltf()
        gltf.node(mesh=gltf.mesh())
        gltf.node(extensions={"KHR_lights_punctual": {"light": 0}})
        light = {"type": "directional", "intensity": lux}
        gltf["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
        mesh = read(gltf.glb(), f"{lux}.glb")
        return r.Scene(mesh, model_lights=True, lighting="lambert", size=(64, 64))

    offscreen.render(scene_under(2))
    offscreen.render(scene_under(5000).replace(exposure=-1))
    assert not recwarn.list
    with pytest.warns(r.RendererWarning, match="burn out.*--exposure"):
        offscreen.render(scene_under(5000))


def test_the_command_names_the_clips_that_there_are(staged, tmp_path, capsys):
    assert main(["render", str(staged), "--animation", "walk", "-o", str(tmp_path / "a.png")]) == 1
    assert "its clips are 0 'slide'" in capsys.readouterr().err


def test_a_saved_scene_keeps_its_choices(offscreen, staged):
    scene = r.Scene(
        r.Object(r.load(staged), animation=0), model_camera="wide", time=0.5, size=(32, 32)
    )
    r.save_scene(scene, staged.with_suffix(".toml"))
    assert np.array_equal(
        offscreen.render(staged.with_suffix(".toml")).image, offscreen.render(scene).image
    )


def test_a_mesh_that_no_file_holds_is_saved_with_all_its_arrays(read, folder):
    gltf = Gltf()
    gltf.node(
        mesh=gltf.mesh(NORMAL=np.eye(3), TANGENT=[[0, 1, 0, -1]] * 3, TEXCOORD_1=[[0.1, 0.2]] * 3)
    )
    mesh = read(gltf.glb(), "a.glb")
    mesh.path = None
    mesh.materials["default"].emissive_map = r.Texture(
        pixels=np.float32([[[9, 0, 1, 0.3]]]), wrap="mirror", uv_set=1
    )
    r.save_scene(r.Scene(mesh), folder / "a.toml")
    (saved,) = r.load_scene(folder / "a.toml").objects
    assert saved.mesh.keep_winding
    assert all(
        np.array_equal(getattr(saved.mesh, name), rows) for name, rows in mesh.arrays().items()
    )
    texture = saved.material_named("default").emissive_map
    assert (texture.wrap, texture.uv_set) == (("mirror", "mirror"), 1)
    assert np.array_equal(texture.pixels, np.float32([[[9, 0, 1, 0.3]]]))


def test_a_spot_is_full_within_its_inner_cone_and_gone_at_its_outer_one(read):
    cone = {"innerConeAngle": np.radians(10), "outerConeAngle": np.radians(40)}
    gltf = Gltf(extensions={"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": cone}]}})
    gltf.node(mesh=gltf.mesh(), extensions={"KHR_lights_punctual": {"light": 0}})
    ((_, light),) = read(gltf.text(), "a.gltf").rig.lights
    assert light.beam().cone == pytest.approx((10, 40))


@pytest.mark.parametrize("alpha", [[], [0]])
def test_morph_targets_add_linear_light_to_colours(read, alpha):
    gltf = Gltf()
    target = gltf.attributes(COLOR_0=[[-1, 1, 4, *alpha]] * 3)
    gltf.mesh({"targets": [target]}, COLOR_0=[[1, 0, 0]] * 3)
    gltf.clip(gltf.node(mesh=0), "weights", [0, 1], [0, 1])
    mesh = read(gltf.glb(), "a.glb")
    half = 1.055 * 0.5 ** (1 / 2.4) - 0.055
    assert mesh.problems == []
    assert_allclose(at(mesh, 0.5).colors, [[half, half, 1]] * 3, atol=1e-5)
    assert_allclose(at(mesh, 0).colors, [[1, 0, 0]] * 3, atol=1e-5)
