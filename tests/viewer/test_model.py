"""Inspecting an asset: the Model tab, its textures, the gizmo and the handles that move it."""

from pathlib import Path

import numpy as np
import pytest
from gltf_files import Gltf
from PIL import Image

import renderer as r
from renderer.viewer import gizmo, map_pictures
from renderer.viewer.node_tree import Outline

QUAD = """mtllib a.mtl
v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0
vt 0.25 0.5\nvt 0.75 0.5\nvt 0.75 0.75\nvt 0.25 0.75
usemtl paint
f 1/1 2/2 3/3 4/4
"""


@pytest.fixture
def quad(folder):
    Path("a.obj").write_text(QUAD)
    Path("a.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd blue.png\n")
    Image.new("RGB", (8, 4), (9, 99, 199)).save("blue.png")
    return "a.obj"


@pytest.fixture
def cart(folder):
    gltf = Gltf()
    wheels = [
        gltf.node(name=name, mesh=gltf.mesh(), translation=[x, 0, 0])
        for name, x in (("left", 0), ("right", 2))
    ]
    axle = gltf.node(name="axle", children=wheels)
    seat = gltf.node(name="seat", mesh=gltf.mesh(), translation=[1, 2, 0])
    gltf.node(name="cart", children=[axle, seat])
    Path("cart.glb").write_bytes(gltf.glb())
    return "cart.glb"


def test_a_model_opens_on_its_size_and_problems_and_a_scene_or_shader_does_not(window, quad):
    user = window(quad, "--size", "200x600", on_model=True)
    tab = user.viewer.ui.panel.model
    user.until(lambda: tab.facts)
    assert user.state.tab == "Model" and tab.facts["bounds"] == [[0, 0, 0], [2, 3, 0]]
    assert tab.facts["problems"] == ["4 open edges (the surface has holes or borders)"]
    user.press("Colour")
    assert tuple(user.picture()[300, 100]) == (9, 99, 199)
    Path("a.toml").write_text('[[objects]]\nmesh = "a.obj"')
    for inputs in (["a.toml"], [quad, r.bundled.SHADERS / "examples" / "toon.glsl"]):
        assert window(*inputs, "--size", "200x600", on_model=True).state.tab == "Shading"


def test_the_tree_is_the_files_and_a_branch_is_hidden_whole(window, cart):
    outline = Outline(r.load(cart))
    rows = [(outline.label(node), depth) for node, depth in outline.rows]
    assert rows == [("cart", 0), ("axle", 1), ("left", 2), ("right", 2), ("seat", 1)]
    user = window(cart, "--size", "200x700", "--environment", "none", on_model=True)
    user.until(lambda: user.viewer.ui.panel.model.facts)
    user.settle()
    user.press("axle")
    assert np.ptp(user.state.outlined, axis=0) == pytest.approx((3, 1, 0))
    user.press("Hide")
    assert user.scene.objects[0].hide == ("left", "right") and not user.state.notice
    user.press("branch", number=1)
    assert "left" not in user.widgets and "seat" in user.widgets


def test_a_variant_is_picked_and_the_edits_go_to_its_material(window):
    coated = {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}
    materials = [{"name": "matt"}, {"name": "varnished", "extensions": coated}]
    variants = {"KHR_materials_variants": {"variants": [{"name": "glossy"}]}}
    mappings = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    gltf = Gltf(materials=materials, extensions=variants)
    gltf.node(mesh=gltf.mesh({"material": 0, "extensions": mappings}))
    Path("a.glb").write_bytes(gltf.glb())
    user = window("a.glb", "--size", "100x700", "--environment", "none", on_model=True)
    user.until(lambda: user.viewer.ui.panel.model.facts)
    user.settle()
    user.press("variant")
    user.press("0 glossy")
    user.press("Objects")
    # Its layers are open, with the details of the one that is on.
    assert "clearcoat roughness" in user.widgets and "sheen roughness" not in user.widgets
    user.press("clearcoat", across=0.5)
    assert user.scene.objects[0].materials["varnished"].clearcoat == pytest.approx(0.5, abs=0.02)


def test_an_objs_groups_are_under_its_objects(folder):
    faces = "o door\ng panel\nf 1 2 3\ng handle\nf 1 2 3\no mat\ng mat\nf 1 2 3\n"
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + faces)
    outline = Outline(r.load("a.obj"))
    assert [(outline.label(node), depth) for node, depth in outline.rows] == [
        ("door", 0),
        ("panel", 1),
        ("handle", 1),
        ("mat", 0),
    ]


@pytest.mark.parametrize(("offset", "left"), [(0, 256), (0.125, 384), (3, 256)])
def test_the_layout_lies_where_the_map_is_read(quad, offset, left):
    mesh = r.load(quad)
    texture = mesh.materials["paint"].diffuse_map.replace(offset=(offset, 0))
    picture = map_pictures.with_layout(None, map_pictures.uv_triangles(mesh, "paint", texture))
    rows, columns = np.nonzero(picture[:, :, 0] == 255)
    box = columns.min(), columns.max(), rows.min(), rows.max()
    assert box == pytest.approx((left, left + 512, 256, 512), abs=1)


def test_a_texture_is_shown_and_enlarged_with_the_layout(window, quad):
    def count(color):
        return (user.desktop.pixels == color).all(axis=2).sum()

    user = window(quad, "--size", "400x600", "--view", "depth", on_model=True)
    user.needs("on_screen")
    user.until(lambda: "diffuse" in user.widgets and user.viewer.ui.panel.model.facts)
    user.settle()
    assert 80**2 < count((9, 99, 199)) < 110**2
    user.press("diffuse")
    user.until(lambda: count((9, 99, 199)) > 400**2)
    with_layout = count((9, 99, 199))
    user.press("with the UV layout")
    user.until(lambda: count((9, 99, 199)) > with_layout + 500)
    user.do("key Escape")
    assert user.viewer.is_open and count((9, 99, 199)) < 110**2


def test_a_click_on_the_gizmo_looks_along_that_axis(window):
    user = window("gem.obj", "--size", "300x300")
    user.press("View")
    for axis, sign in ((0, 1), (2, -1), (1, 1)):
        ends = gizmo.ends(user.viewer.viewport.layout())
        user.click(*next(end.position for end in ends if end[:2] == (axis, sign)))
        back = user.viewer.viewport.layout().view().view_from_world[2, :3]
        assert back == pytest.approx(sign * np.eye(3)[axis], abs=0.01)


@pytest.mark.parametrize("axis", range(3))
def test_an_arrow_moves_the_object_along_its_axis_with_the_hand(window, axis):
    user = window("gem.obj", "--size", "400x400")
    viewport, obj = user.viewer.viewport, user.scene.objects[0]
    user.do("key j")
    arrow = gizmo.arrows(viewport, viewport.layout(), 0)[axis]
    user.drag(arrow.tip, arrow.start)
    assert obj.translate == pytest.approx(-arrow.step, abs=0.03 * np.linalg.norm(arrow.step))
    user.do("key ctrl+z")
    assert obj.translate == (0, 0, 0)
