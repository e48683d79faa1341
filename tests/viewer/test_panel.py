"""The panel, compare, the probe and saving, with real input events."""

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import SHADERS
from renderer.viewer.light_handles import handles

SIZE = "--size", "360x700"
SCENE = """\
# My scene.
size = [360, 700]
shading = "gouraud"  # for the lesson

[camera]
eye = [0, 0, 12]  # far off
target = [0, 0, 0]

[[lights]]
position = [1, 2, 2]

# The ball.
[[objects]]
mesh = "sphere.obj"

[[objects]]
mesh = "gem.obj"
translate = [0, -2.4, 0]
scale = 0.8
"""


@pytest.fixture
def user(window, folder):
    (folder / "scene.toml").write_text(SCENE)
    return window("scene.toml")


def test_buttons_lists_and_sliders_edit_the_scene(fine_cosines, user):
    user.press("Flat")
    user.press("lighting")
    user.press("phong")
    user.press("shininess", across=0.97)
    assert (user.scene.shading, user.scene.lighting) == ("flat", "phong")
    shininess = user.scene.objects[0].material.shininess
    assert 700 < shininess <= 1000
    plot = user.viewer.inspector.falloff
    # With the eye on N, R.V is N.L.
    lobe = 0.25 * np.maximum(np.cos(np.radians(plot.angles)), 0) ** shininess
    assert plot.specular[:, 0] == pytest.approx(lobe, abs=2e-3)
    user.press("shininess", button=3)
    assert user.scene.objects[0].material.shininess == 32
    user.forget_notice()
    assert np.array_equal(user.picture(), user.rendered(user.scene))


def test_input_over_the_panel_never_moves_the_camera(user):
    before = dict(vars(user.scene.camera))
    for button in (1, 2, 3):
        user.drag((500, 560), (100, 300), button)
    user.do("mousemove 500 560 click 4 click 5 click 4")
    user.press("lighting")
    user.drag((50, 50), (200, 200))  # this only closes the list
    assert vars(user.scene.camera) == before
    user.drag((50, 50), (500, 560))
    assert vars(user.scene.camera) != before


def test_typing_in_a_field_is_not_a_shortcut(user):
    user.press("View")
    user.press("background", across=0.3)
    user.do("key ctrl+a")
    user.do("type #1f2a3c")
    user.do("key Return")
    assert user.picture()[0, 0].tolist() == [0x1F, 0x2A, 0x3C]
    assert (user.scene.shading, user.scene.axes, user.state.comparison.on) == (
        "gouraud",
        False,
        False,
    )


@pytest.mark.parametrize(
    ("tab", "field", "text"), [("Objects", "scale", "1e-40"), ("View", "eye", "1e30")]
)
def test_an_absurd_number_does_not_close_the_window(window, tab, field, text):
    user = window("gem.obj", "--grid", *SIZE)
    user.press(tab)
    for across in (0.1, 0.5, 0.9):
        user.do("keydown ctrl")
        user.press(field, across)
        user.do(f"keyup ctrl type --delay 0 {text}")
        user.do("key Return")
    value = getattr(user.scene.objects[0] if tab == "Objects" else user.scene.camera, field)
    assert value == pytest.approx([float(text)] * 3, rel=1e-3, abs=0)
    user.drag((50, 50), (70, 80))
    assert user.viewer.is_open


def test_escape_closes_a_list_or_the_keys_before_it_quits(user):
    plain = user.picture()
    user.do("key h")
    assert not np.array_equal(user.picture(), plain)
    user.do("key Escape")
    assert np.array_equal(user.picture(), plain)
    user.press("lighting")
    user.do("key Escape")
    assert user.viewer.is_open and "ggx" not in user.widgets
    user.do("key Escape")
    assert not user.viewer.is_open


def test_tab_gives_the_picture_the_whole_window(on_screen, user):
    user.do("key Tab")
    above_the_caption = user.rendered(user.scene.replace(size=(680, 700)))[:660]
    assert np.array_equal(user.desktop.pixels[:660, :680], above_the_caption)
    user.do("key Tab")
    assert np.array_equal(user.picture(), user.rendered(user.scene))


def test_lights_are_added_dragged_and_removed(user):
    user.press("Lights")
    layout = user.viewer.viewport.layout()
    # As much as the pane holds.
    center, radius = layout.bounds.center, 0.85 * 12 * np.tan(np.radians(15)) * 360 / 700
    distance, way = np.linalg.norm((1, 2, 2) - center), paper.unit(np.array([-0.4, -0.3, 0.8]))
    user.drag(handles(layout, 0)[0], layout.position(layout.view(), center + radius * way, 0))
    assert user.scene.lights[0].position == pytest.approx(center + distance * way, abs=0.03)
    user.do("click --repeat 2 --delay 1 5")
    assert user.scene.lights[0].position == pytest.approx(
        center + 1.2**2 * distance * way, abs=0.05
    )
    assert user.scene.camera.eye == (0, 0, 12)
    user.press("Spot")
    assert [light.type for light in user.scene.lights] == ["point", "spot"]
    user.press("Light 1: point", across=0.96)
    assert [light.type for light in user.scene.lights] == ["spot"]


@pytest.mark.parametrize("light", ["900,0,900", "directional:-1,0,-1"])
def test_a_short_drag_carries_a_far_light_to_the_other_side_of_a_close_view(window, light):
    user = window(
        "sphere.obj", *SIZE, "--eye", "0,0,2", "--target", "0,0,0", "--light", light, "--markers"
    )
    x, y = handles(user.viewer.viewport.layout(), 0)[0]
    user.drag((x, y), (360 - x, y))
    light = user.scene.lights[0]
    found = light.position if light.type == "point" else np.multiply(light.direction, -900 * 2**0.5)
    assert found == pytest.approx((-900, 0, 900), abs=10)


def test_dragging_a_light_of_the_rig_makes_it_shine_from_the_cursor(window):
    user = window("sphere.obj", *SIZE, "--projection", "orthographic")
    user.press("Lights")
    user.drag(handles(user.viewer.viewport.layout(), 0)[0], (180, 350))
    assert len(user.scene.lights) == 2 and user.scene.lights[0].direction == pytest.approx(
        (0, 0, -1), abs=0.01
    )


def test_objects_are_hidden_and_isolated(user):
    user.press("Objects")
    user.press("visible", number=1)
    assert [obj.visible for obj in user.scene.objects] == [True, False]
    user.press("gem.obj")
    user.press("Isolate")
    assert [obj.visible for obj in user.scene.objects] == [False, True]
    assert np.array_equal(user.picture(), user.rendered(user.scene))
    user.press("Show all")
    assert [obj.visible for obj in user.scene.objects] == [True, True]


def test_parameters_get_controls(window):
    user = window(
        "sphere.obj", SHADERS / "examples" / "rim.frag", SHADERS / "examples" / "toon.glsl", *SIZE
    )
    user.press("u_RimPower", across=0.99)
    user.press("u_Bands", across=0.01)
    assert user.scene.parameters == {"u_RimPower": 8, "u_Bands": 1} and "u_RimColor" in user.widgets
    assert np.array_equal(user.picture(), user.rendered(user.scene))
    user.press("Reset parameters")
    assert user.scene.parameters == {}


def test_compare_side_by_side_wipe_and_difference(window):
    user = window("sphere.obj", "--size", "600x200", "--no-ui")
    user.do("key c")
    each = [
        user.rendered(user.scene.replace(shading=name, size=(200, 200)))
        for name in ("flat", "gouraud", "phong")
    ]
    assert np.array_equal(user.picture(), np.hstack(each))
    user.do("key F12")
    assert np.array_equal(np.asarray(Image.open("sphere.png"))[:200, :, :3], np.hstack(each))

    flat, gouraud, phong = (
        user.rendered(user.scene.replace(shading=name)) for name in ("flat", "gouraud", "phong")
    )
    user.do("key d")
    user.drag((200, 100), (270, 100))
    user.drag((400, 100), (320, 100))
    assert np.array_equal(
        user.picture(), np.hstack([flat[:, :270], gouraud[:, 270:320], phong[:, 320:]])
    )

    user.do("key d")
    assert np.array_equal(user.picture(), np.minimum(8 * np.abs(gouraud.astype(int) - phong), 255))
    assert user.picture().max() > 100


def test_variants_are_chosen_in_the_panel_or_dropped(user):
    user.press("Wipe")
    user.press("variant", number=1)
    user.press("lambert lighting")
    user.press("x")
    user.viewer.events.drop([str(SHADERS / "examples" / "toon.glsl")])
    user.settle()
    for column, settings in (
        (100, {"lighting": "lambert"}),
        (180, {"shading": "phong"}),
        (260, {"lighting": SHADERS / "examples" / "toon.glsl"}),
    ):
        assert np.array_equal(
            user.picture()[:600, column],
            user.rendered(user.scene.replace(**settings))[:600, column],
        )


def test_the_probe_explains_a_pixel_and_follows_it(user):
    before = user.picture()
    user.click(200, 310)
    probe = user.viewer.inspector.probe
    assert probe.object == 0 and "shading" not in user.widgets  # the panel has turned to the probe
    total = probe.ambient + probe.lights[0].diffuse + probe.lights[0].specular
    assert total == pytest.approx(paper.decode(before[310, 200] / 255), abs=0.006)
    assert (user.picture() != before).any(axis=2).sum() > 300  # arrows

    user.drag((30, 30), (80, 30))
    later = user.viewer.inspector.probe
    assert later.position == pytest.approx(probe.position, abs=0.02)
    assert later.V == pytest.approx(paper.unit(user.scene.camera.eye - later.position), abs=1e-4)  # noqa: SIM300
    user.click(10, 10)
    assert user.viewer.inspector.probe is None


def test_saving_keeps_comments_and_gives_the_same_picture(user, folder):
    user.drag((100, 100), (160, 130))
    user.press("shininess", across=0.2)
    user.do("key 3 g ctrl+s")
    user.forget_notice()
    text = (folder / "scene.toml").read_text()
    assert all(
        comment in text
        for comment in ("# My scene.", "# for the lesson", "# far off", "# The ball.")
    )
    assert np.array_equal(user.picture(), user.rendered(folder / "scene.toml"))


def test_saving_a_model_makes_a_new_file_and_then_keeps_to_it(window, folder):
    (folder / "gem.toml").write_text("# someone else's")
    user = window("gem.obj", SHADERS / "examples" / "toon.glsl", "--set", "u_Bands=2", *SIZE)
    user.press("Save scene")
    assert r.load_scene("gem-2.toml").parameters == {"u_Bands": "2"}
    user.do("key BackSpace ctrl+s")  # u_Bands now means nothing, and would be an error in the file
    user.forget_notice()
    assert sorted(path.name for path in folder.glob("*.toml")) == ["gem-2.toml", "gem.toml"]
    assert (folder / "gem.toml").read_text() == "# someone else's"
    assert np.array_equal(user.picture(), user.rendered(folder / "gem-2.toml"))


def test_a_bundled_scene_is_saved_beside_the_user_as_it_is_shown(window, folder):
    from renderer.bundled import DEFAULT_SCENE

    original = DEFAULT_SCENE.read_bytes()
    user = window("--size", "320x180", "--samples", "0")
    user.do(f"windowsize {user.desktop.window()} 520 200")
    user.do("key ctrl+s")
    user.forget_notice()
    assert DEFAULT_SCENE.read_bytes() == original
    assert np.array_equal(user.picture(), user.rendered(folder / "welcome.toml"))
    assert (user.picture()[:, [0, -1]] == user.picture()[0, 0]).all()  # the panel cuts nothing off
