"""The section plane and a model's parts, with real events."""

import numpy as np
import pytest

import renderer as r
from renderer.viewer import section

SIZE = "--size", "300x700"
SHELVES = "".join(
    f"o {name}\nv -1 {y - 0.4} 0\nv 1 {y - 0.4} 0\nv 1 {y + 0.4} 0\nv -1 {y + 0.4} 0\n"
    "f -4 -3 -2 -1\n"
    for name, y in (("top_door", 1), ("middle_door", 0), ("drawer", -1))
)


def test_the_section_is_dragged_and_turned_over(window):
    user = window("shape:cube", *SIZE, "--eye", "0,1,20", "--target", "0,0,0")
    user.do("key p")
    assert user.scene.section == (0, 1, 0, 0)
    layout = user.viewer.viewport.layout()
    user.drag(section.handle(layout, 0), layout.position(layout.view(), np.array([0, 0.6, 0]), 0))
    assert user.scene.section == pytest.approx(
        (0, 1, 0, 0.6), abs=0.02
    ) and user.scene.camera.eye == (0, 1, 20)
    user.press("View")
    user.press("Y")
    assert user.scene.section == pytest.approx((0, -1, 0, -0.6), abs=0.02)
    user.press("Z")
    user.drag((150, 350), (150, 300))  # it faces the eye, and is pushed away
    assert user.scene.section[:3] == (0, 0, 1) and user.scene.section[3] < -0.5
    user.press("offset", across=0.999)
    assert user.scene.section[3] == 1
    user.press("section")
    assert user.scene.section is None


def test_parts_are_searched_hidden_isolated_and_framed(window, primitive_ids, folder):
    (folder / "shelves.obj").write_text(SHELVES)
    user = window("shelves.obj", *SIZE, "--eye", "0,0,14", "--target", "0,0,0")
    obj = user.scene.objects[0]
    user.do("mousemove 150 255 key k")
    assert obj.hide == ("top_door",)
    user.do("key shift+k")
    assert obj.hide == ()

    for label in ("Objects", "Parts", "search"):
        user.press(label)
    user.do("type --delay 1 DOOR")
    user.do("key Return")
    assert {"top_door", "middle_door"} <= user.widgets.keys() and "drawer" not in user.widgets
    user.press("Hide")
    user.press("shown", number=0)
    assert obj.hide == ("middle_door",)

    user.click(150, 445)
    user.press("Alone")
    assert set(obj.hide) == {"top_door", "middle_door"}
    user.press("Frame")
    assert user.scene.camera.target == pytest.approx((0, -1, 0)) and user.scene.camera.eye[
        :2
    ] == pytest.approx((0, -1))
    user.press("Shading")
    user.do("key ctrl+s")
    user.forget_notice()
    assert np.array_equal(user.picture(), user.rendered(r.load_scene(folder / "shelves.toml")))


def test_hiding_at_a_cap_hides_the_part_that_it_closes(window, primitive_ids, folder):
    cube = r.load("shape:cube")
    lines = []
    for name, x in (("left", -9), ("middle", 0), ("right", 9)):
        lines += [f"o {name}", *(f"v {x + a} {b} {c}" for a, b, c in cube.positions)]
        lines += [f"f {a} {b} {c}" for a, b, c in cube.triangles.astype(int) - len(cube.positions)]
    (folder / "cubes.obj").write_text("\n".join(lines))
    options = "--eye 0,0,3 --target 0,0,0 --section 0,0,1,0.1 --hide left"
    user = window("cubes.obj", *SIZE, *options.split())
    width, height = user.viewer.viewport.layout().area
    user.do(f"mousemove {width // 2 + 3} {height // 2} key k")
    obj = user.scene.objects[0]
    assert (obj.visible, obj.hide) == (True, ("left", "middle"))
