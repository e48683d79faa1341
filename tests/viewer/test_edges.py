"""Where two of the window's features meet: keys and text fields, saving, comparing and watching."""

from pathlib import Path

import numpy as np
import pytest
from benchmark.desktop import wait_for
from gltf_files import Gltf
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, lighting_models
from renderer.formats.images.sheet import labelled_sheet
from renderer.headless.variants import variants_of
from renderer.viewer.material_use import ignored_settings
from renderer.viewer.watched_line import moved_line

RAMP = """#version 330 core
out vec3 c;
void main() {
float x = gl_FragCoord.x;
c = vec3(0.5);
}"""


@pytest.fixture
def slider(folder):
    """A triangle that slides 1 along X in 4 seconds."""
    gltf = Gltf()
    gltf.clip(gltf.node(mesh=gltf.mesh()), "translation", [0, 4], [[0, 0, 0], [1, 0, 0]])
    (folder / "a.glb").write_bytes(gltf.glb())
    return "a.glb"


def test_a_path_typed_at_once_after_ctrl_o_fires_no_shortcut(window, folder):
    (folder / "gem.obj").rename("quartz.obj")
    user = window("sphere.obj", "--size", "300x400")
    user.do("key ctrl+o type --delay 0 quartz.obj")
    assert user.viewer.is_open and not (user.scene.axes or user.state.spinning)
    user.do("key Return")
    user.until(lambda: user.viewer.document.name == "quartz.obj")


def test_the_whole_picture_is_shown_before_the_panel_is_made(
    window, on_screen, desktop, monkeypatch
):
    from renderer.viewer.ui import theme

    def load_fonts(load=theme.load_fonts):
        corners.append(wait_for(lambda: desktop.pixels[499, 599, 0], seconds=10))
        return load()

    corners = []
    monkeypatch.setattr(theme, "load_fonts", load_fonts)
    window("gem.obj", "--size", "600x500", "--background", "#800000")
    assert corners == [128]


def test_escape_closes_the_source_before_it_quits(window):
    user = window("gem.obj", "--size", "600x300")
    user.do("key e")
    layout = user.viewer.viewport.layout()
    assert layout.area[0] + layout.source_width == 600
    user.do("key Escape")
    assert user.viewer.is_open and not user.state.source
    user.do("key Escape")
    assert not user.viewer.is_open


def test_normal_vectors_come_from_the_vertex_shader(offscreen):
    lesson = r.load_scene(ASSETS / "lessons" / "4_the_normal_matrix.toml")
    lesson.update(size=(200, 100), samples=0, lights=[], ambient=0, background="#000000")
    right, wrong = (variant.of(lesson) for variant in variants_of(lesson))

    def upwards(scene):  # a stroke's green is 0.55 + 0.45 N.y
        image = offscreen.render(scene).image[:45, :, :3]
        return (np.median(image[image.any(axis=2)][:, 1]) / 255 - 0.55) / 0.45

    assert upwards(right) > 0.8 and upwards(wrong) < 0.5
    even = [obj.replace(scale=1) for obj in wrong.objects]
    assert upwards(wrong.replace(objects=even)) == pytest.approx(
        upwards(right.replace(objects=even)), abs=0.05
    )


def test_the_normal_matrix_is_the_inverse_transpose(offscreen):
    scene = r.Scene(r.Object(r.load("shape:sphere"), scale=(1, 0.25, 2)), size=(9, 9))
    spaces = r.probe(scene, 4, 4, offscreen=offscreen).spaces
    assert spaces.normal_matrix == pytest.approx(np.diag([1, 4, 0.5]))


def test_greek_letters_are_not_all_one_sign(window):
    tile = np.zeros((200, 200, 4), np.uint8)
    assert len({labelled_sheet([tile], [letter], 1).tobytes() for letter in "θπЖ?"}) == 4
    user, seen = window("gem.obj", "--size", "200x100"), set()
    for user.scene.caption in "θπЖ?":
        user.forget_notice()
        user.needs("on_screen")
        seen.add(user.desktop.pixels[100:130, :200].tobytes())
    assert len(seen) == 4


def test_a_caption_is_under_the_picture_at_any_size_of_text(window):
    user = window("gem.obj", "--size", "600x500")
    user.scene.caption = "words " * 60
    user.do("key " + "ctrl+equal " * 4)
    user.forget_notice()
    area = user.viewer.viewport.layout().area
    assert area[1] >= 0.7 * user.viewer.window.size[1]
    assert np.array_equal(user.picture(), user.rendered(user.scene.replace(size=area)))


def test_the_source_does_not_resize_a_window_that_has_a_caption(window):
    user = window(ASSETS / "lessons" / "4_the_normal_matrix.toml", "--size", "400x300")
    size = user.viewer.window.size
    for _ in range(2):
        user.do("key e")
        assert user.viewer.window.size == size
    assert user.viewer.viewport.layout().area == (400, 300)


def test_a_saved_scene_keeps_its_comparison_and_its_pause(window, slider):
    user = window(slider, "--size", "300x200")
    user.desktop.send("key space")
    user.until(lambda: user.scene.time > 0.1)
    user.do("key space c d ctrl+s")
    time = user.scene.time
    user = window("a.toml")
    comparison = user.state.comparison
    assert [variant.settings for variant in comparison.shown] == [
        {"shading": name} for name in ("flat", "gouraud", "phong")
    ]
    assert (comparison.arrangement, user.scene.time, user.state.playing) == ("wipe", time, False)


def test_the_timeline_is_as_long_as_the_clip_and_the_probe_rides_on_the_model(
    window, slider, primitive_ids
):
    user = window(slider, "--size", "400x300", "--orbit", "0,0")
    user.press("time", across=0.001)
    layout = user.viewer.viewport.layout()
    user.click(*layout.position(layout.view(), np.array([0.3, 0.3, 0]), 0))
    user.press("time", across=0.5)
    inspector = user.viewer.inspector
    assert user.scene.time == pytest.approx(2, abs=0.05)
    assert inspector.probe.position == pytest.approx((0.8, 0.3, 0), abs=0.03)
    user.desktop.send("key space")
    user.until(lambda: inspector.time > 2.3)
    assert inspector.probe.position[0] == pytest.approx(0.3 + inspector.time / 4, abs=0.03)


def test_a_slow_picture_is_saved_between_events_and_escape_cancels_it(window, casts_rays):
    user = window("gem.obj", "--size", "64x64", "--bounces", 1, "--samples", 4096, "--view", "uv")
    user.scene.update(indirect="path", view="shaded")
    user.state.changed()
    user.desktop.send("key F12")
    user.until(lambda: user.state.jobs and user.state.jobs[0].fraction > 0)
    user.desktop.send("key Escape")
    user.until(lambda: not user.state.jobs)
    assert user.viewer.is_open and not Path("gem.png").exists()

    user.scene.samples = 6
    user.state.changed()
    user.do("key F12 q")  # the window stays until the picture is written
    assert not user.viewer.is_open
    assert np.array_equal(np.asarray(Image.open("gem.png"))[:, :, :3], user.rendered(user.scene))


def test_a_scene_that_cannot_be_drawn_saves_no_old_picture(window):
    user = window("gem.obj", "--size", "64x64")
    user.scene.model_camera = "none of its own"
    user.state.changed()
    user.do("key F12")
    assert user.state.notice.bad and not Path("gem.png").exists()


def test_slow_variants_appear_one_by_one_and_escape_cancels_them(window, monkeypatch):
    user = window("gem.obj", "--size", "300x100")
    monkeypatch.setattr("renderer.viewer.painter._COMPILING_SECONDS", 0)
    monkeypatch.setattr("renderer.viewer.painter._SLICE_SECONDS", 0)
    user.desktop.send("key c")
    user.until(lambda: user.viewer.painter.compiled)
    assert user.viewer.painter.compiled == 1 / 3
    user.do("key Escape")
    assert user.viewer.is_open and not user.state.comparison.on
    user.do("key c")
    each = user.viewer.viewport.layout().scenes()
    pictures = [pane.picture.read()[::-1, :, :3] for pane in user.viewer.painter.panes]
    assert np.array_equal(pictures, list(map(user.rendered, each)))


def test_a_label_does_not_claim_gouraud_shading_under_path_tracing():
    scene = r.Scene(variants=[{"label": name, "shading": name} for name in ("flat", "gouraud")])
    labels = [variant.label_in(scene.replace(indirect="path")) for variant in variants_of(scene)]
    assert labels == ["flat", "gouraud (ignored: path traced)"]


def test_drafts_keep_what_a_comparison_is_about(window):
    user = window(ASSETS / "lessons" / "5_aliasing.toml", "--size", "300x100")
    user.desktop.send("mousemove 50 50 mousedown 1 mousemove 70 50")
    user.viewer.painter.pace._exact = np.inf
    user.until(lambda: user.state.moving and not user.viewer.painter.is_exact)
    aliased, smooth = (pane.picture.read()[:30, :, 0] for pane in user.viewer.painter.panes)
    user.do("mouseup 1")
    assert len(np.unique(aliased)) <= 3 < len(np.unique(smooth))


def test_a_watch_follows_its_line_and_outlasts_a_comparison(window):
    Path("a.frag").write_text(RAMP)
    user = window("gem.obj", "a.frag", "--watch", "a.frag:4:x", "--size", "300x200")
    before = user.picture()
    Path("a.frag").write_text(RAMP.replace("void", "// one\n// two\nvoid"))
    user.until(lambda: user.scene.watch.line == 6)
    user.settle()
    assert np.array_equal(user.picture(), before)
    user.do("key c")
    assert not user.state.errors
    user.viewer.events.drop(["a.frag"])
    user.settle()
    watched = [bool(frame.scene.watch) for frame in user.viewer.painter.frames]
    assert watched == [False, False, False, True] and not user.state.errors


@pytest.mark.parametrize(
    ("new", "number"),
    [("a x+1 c", 2), ("c", None), ("a new x+1; c", 3), ("x+1 c", 1), ("a c d e x+1", 5)],
)
def test_where_an_edit_leaves_a_line(new, number):
    assert moved_line(b"a x+1 c".split(), new.encode().split(), 2) == number


def test_a_canvas_is_compared_with_the_shaders_that_are_dropped(window):
    for name, grey in (("a", "0.2"), ("b", "0.8")):
        Path(f"{name}.frag").write_text(RAMP.replace("0.5", grey))
    user = window("a.frag", "--size", "400x200")
    user.do("key c")
    assert "drop another shader" in user.state.notice.text and user.picture()[100, 9, 0] == 51
    user.viewer.events.drop(["b.frag"])
    user.forget_notice()
    assert user.picture()[100, [9, 390], 0].tolist() == [51, 204]


def test_a_sliders_place_is_shown_clear_of_its_number(window):
    user = window("gem.obj", "--size", "100x700", "--shininess", 31.6)  # half way, by logarithms
    user.needs("on_screen")
    (left, top), (right, bottom) = user.widgets["shininess"][0].astype(int)
    pixels = user.desktop.pixels[top:bottom, left:right].astype(int)
    rows, columns = np.nonzero(pixels[:, :, 2] - pixels[:, :, 0] > 60)  # the blue ones
    assert columns.max() == pytest.approx((right - left) / 2, abs=2)
    assert rows.min() > np.nonzero(pixels[:, :, 0] > 150)[0].max()


def test_landing_gives_the_camera_back_its_lens(window):
    user = window("gem.obj", "--size", "64x64", "--no-ui", "--projection", "orthographic")
    user.do("key t")
    assert (user.scene.camera.fov, user.scene.camera.projection) == (60, "perspective")
    user.do("key t")
    assert vars(user.scene.camera) == {"projection": "orthographic"}


@pytest.mark.parametrize("lighting", lighting_models())
def test_a_control_is_offered_just_where_it_changes_the_picture(offscreen, lighting):
    material = r.Material(roughness=0.5, clearcoat=0.5, anisotropy=0.5, iridescence=0.5)
    obj = r.Object(r.load("shape:sphere:16"), material=material)
    scene = r.Scene(obj, lighting=lighting, size=(32, 32), samples=0)
    ignored, before = ignored_settings(scene, obj, material), offscreen.render(scene).image
    edits = {"specular": 1, "shininess": 2, "roughness": 0.2, "metallic": 1, "ior": 2.2}
    edits |= {"clearcoat": 1, "sheen": 1, "specular_strength": 0.1, "specular_tint": (1, 0, 0)}
    edits |= {"anisotropy_rotate": 60, "iridescence": 1, "iridescence_thickness": 200}
    edits |= {"clearcoat_roughness": 0.5, "sheen_roughness": 1, "attenuation_color": 0.2}
    for name, value in edits.items():
        obj.material = material.replace(**{name: value})
        assert np.array_equal(offscreen.render(scene).image, before) == (name in ignored), name


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("base_color", (255, 0, 128)),
        ("emissive", (0, 64, 0)),
        ("roughness", (51,) * 3),
        ("metallic", (102,) * 3),
        ("occlusion", (200,) * 3),
    ],
)
def test_a_view_shows_one_property_of_the_material(offscreen, view, expected):
    material = r.Material(diffuse="#ff0080", emissive="#004000", roughness=0.2, metallic=0.8)
    material.update(
        metallic_map=np.full((1, 1), 0.5, np.float32), occlusion_map=np.full((1, 1), 200, np.uint8)
    )
    scene = r.Scene(r.Object(r.load("shape:sphere:16"), material=material), view=view, size=(9, 9))
    assert offscreen.render(scene).image[4, 4, :3] == pytest.approx(expected, abs=1)
