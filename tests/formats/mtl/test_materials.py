import numpy as np
import pytest
from PIL import Image
from pywavefront.material import MaterialParser

import renderer as r
from renderer.formats.mtl.parser import LibraryParser

GREY = np.full((2, 2, 3), 128, np.uint8)
FLAT_NORMALS = np.full((2, 2, 3), (128, 128, 255), np.uint8)


@pytest.fixture
def material(read_library, write):
    def material(statements, header=""):
        write("t.png", GREY)
        mesh = read_library(f"{header}newmtl a\n{statements}\n")
        assert mesh.problems == []
        return mesh.materials["a"]

    return material


def test_the_parser_is_pywavefronts():
    assert issubclass(LibraryParser, MaterialParser)


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("Kd 0.1 0.2 0.3", {"diffuse": (0.1, 0.2, 0.3)}),
        ("Ks 1 0.5 0\nKe 0 0 2", {"specular": (1, 0.5, 0), "emissive": (0, 0, 2)}),
        ("Kd 0.5", {"diffuse": (0.5, 0.5, 0.5)}),
        ("Ka 1 1 1", {"ambient": None}),
        ("Pr 0.25\nPm 1", {"roughness": 0.25, "metallic": 1}),
        ("d 0.25\nKd 1 1 1", {"opacity": 0.25}),
        ("d 0.25\nTr 0.5", {"opacity": 0.25}),
        ("Tr 0.5\nd 0.25", {"opacity": 0.25}),
        ("Tr 0.25", {"opacity": 0.75}),
        ("Tr 1", {"opacity": 1}),
        ("d -halo 0.5", {"opacity": 0.5}),
        ("d 100", {"opacity": 1}),
        ("Kd 1 0 0", {"unlit": False}),
        ("illum 0", {"unlit": True}),
        ("Ks 1 1 1\nNs 9\nillum 1", {"unlit": False, "specular": (0, 0, 0)}),
        ("Ks 1 1 1\nNs 9\nillum 2", {"specular": (1, 1, 1), "shininess": 9}),
        ("Kd 0 0 0\nmap_Kd t.png", {"diffuse": (1, 1, 1)}),
        ("map_Kd t.png", {"diffuse": (1, 1, 1)}),
        ("Kd 1 0 0\nmap_Kd t.png", {"diffuse": (1, 0, 0)}),
        ("Kd 0 0 0", {"diffuse": (0, 0, 0)}),
        (
            "illum 7\nKd 0.01\nTf 0.5 1 1\nNi 1.25",
            {"transmission": 1, "ior": 1.25, "diffuse": (0.5, 1, 1)},
        ),
        (
            "illum 6\nKd 0\nNi 2",
            {"transmission": 1, "ior": 2, "diffuse": (1, 1, 1), "roughness": 0},
        ),
        ("illum 7\nTf 0\nNi 1.5", {"transmission": 0}),
        ("illum 7\nNi 1", {"transmission": 0}),
        ("illum 6\nNi 1.45\nd 0.5", {"transmission": 0, "opacity": 0.5}),
        ("illum 4\nTf 1 1 1\nNi 1.5", {"transmission": 0}),
        ("illum 3\nKd 0.8\nKs 0.5", {"metallic": 0}),
        ("aniso 0.5\nanisor 0.25", {"anisotropy_rotate": 90}),
        ("map_Kd .", {"diffuse_map": None}),
    ],
)
def test_constants(material, statements, expected):
    found = material(statements)
    assert {key: getattr(found, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("keyword", "setting"),
    [
        *[("map_Kd", "diffuse_map"), ("map_Ks", "specular_map"), ("map_Ke", "emissive_map")],
        *[("map_Ns", "shininess_map"), ("map_d", "opacity_map"), ("map_Pr", "roughness_map")],
        *[
            ("map_Pm", "metallic_map"),
            ("norm", "normal_map"),
            ("map_Bump", "height_map"),
        ],
    ],
)
def test_each_map_reaches_its_setting(material, keyword, setting):
    maps = material(f"  {keyword} t.png").maps()
    assert {key: texture.pixels.tolist() for key, texture in maps.items()} == {
        setting: GREY.tolist()
    }


def test_a_bump_map_that_holds_directions_is_a_normal_map(material, write):
    write("n.png", FLAT_NORMALS)
    assert list(material("map_Bump n.png").maps()) == ["normal_map"]


def test_blender_means_roughness_and_metal_by_two_old_keywords(material):
    found = material("map_Ns t.png\nmap_refl t.png", header="# Blender 4.2.0 MTL File: 'None'\n")
    assert set(found.maps()) == {"roughness_map", "metallic_map"}


def test_keys_that_no_lighting_uses_are_kept(material, folder):
    found = material(
        "ka 0.5\nNi 1.5\nPs 0.1\nPc 0.2\nPcr 0.3\naniso 0.4\nanisor 0.6\nmap_Ps -bm 1 t.png"
    )
    numbers = {"Ni": 1.5, "Ps": 0.1, "Pc": 0.2, "Pcr": 0.3, "aniso": 0.4, "anisor": 0.6}
    assert found.extras == {"Ka": (0.5, 0.5, 0.5), "map_Ps": folder / "t.png", **numbers}


@pytest.mark.parametrize(
    "text",
    [
        "-s 2 3 -o 0.5 -0.25 0 -clamp on -bm 4 2 old walls.png",
        "2 old walls.png -s 2 3 1 -o 0.5 -0.25 -clamp on -bm 4",
        '-blendu off -mm 0 1 -S 2,0 3 -o .5 -.25 "2 old walls.png" -clamp ON '
        "-bm 4 # the north side",
    ],
)
def test_options_come_before_or_after_the_name(material, write, text):
    path = write("2 old walls.png", GREY)
    texture = material(f"map_Kd {text}").diffuse_map
    assert (texture.path, texture.scale, texture.offset) == (path, (2, 3), (0.5, -0.25))
    assert (texture.clamp, texture.strength) == (True, 4)


def test_imfchan_picks_a_channel(material, write):
    write("packed.png", np.full((1, 1, 3), (10, 20, 30), np.uint8))
    assert material("map_Pr -imfchan g packed.png").roughness_map.pixels.tolist() == [[[20]]]


def test_alpha_is_applied_once_when_map_d_names_the_colour_map(material):
    assert list(material("map_Kd t.png\nmap_d t.png").maps()) == ["diffuse_map"]


def test_a_picture_is_decoded_once_however_it_is_named(material):
    found = material("map_Kd t.png\nmap_Ks ./T.PNG")
    assert found.diffuse_map.pixels is found.specular_map.pixels


def test_a_model_is_never_wholly_invisible(read_library):
    mesh = read_library("newmtl a\nd 0\n")
    assert mesh.materials["a"].opacity == 1
    assert "fully transparent" in mesh.problems[0]


def test_bad_and_unknown_lines_are_summarised_and_the_rest_is_read(read_library):
    mesh = read_library("newmtl a\nKd red\nNs\nKs 1 2\nglow 1\nglow 2\nKe 0 1 0\n")
    unknown, bad = mesh.problems
    assert unknown.endswith("'glow' (2)")
    assert bad.endswith("model.mtl:2: expected a number, found 'red'; skipped this line and 1 more")
    assert mesh.materials["a"].emissive == (0, 1, 0)


def test_a_shader_reads_those_keys_as_uniforms(read_library, write, offscreen):
    write("t.png", np.full((1, 1), 153, np.uint8))
    mesh = read_library("newmtl a\nPc 0.2\nKa 0 0.4 0\nmap_Ps t.png\n")
    shader = """#version 330 core
        uniform float mtl_Pc;
        uniform vec3 mtl_Ka;
        uniform sampler2D mtl_map_Ps;
        out vec4 color;
        void main() { color = vec4(mtl_Pc, mtl_Ka.g, texture(mtl_map_Ps, vec2(0.5)).r, 1.0); }
    """
    camera = r.Camera(eye=(0.3, 0.3, 1), target=(0.3, 0.3, 0))
    image = offscreen.render(
        r.Scene(mesh, frag=write("keys.frag", shader), camera=camera, size=(9, 9))
    ).image
    assert image[4, 4].tolist() == [51, 102, 153, 255]


def test_an_ambient_map_is_the_colour_of_a_material_that_has_no_other(read_library, write):
    for level in (1, 2):
        write(f"{level}.png", np.full((1, 1, 3), level, np.uint8))
    for more, level in (("", 1), ("map_Kd 2.png", 2)):
        material = read_library(f"newmtl a\nmap_Ka 1.png\n{more}").materials["a"]
        assert material.diffuse_map.pixels[0, 0, 0] == level


def test_the_pbr_keys_are_settings_and_still_extras(material):
    found = material("Pc 0.5\nPcr 0.25\nPs 0.75\naniso 0.125\nmap_Pc t.png")
    assert (found.clearcoat, found.clearcoat_roughness, found.anisotropy) == (0.5, 0.25, 0.125)
    assert found.sheen == (0.75,) * 3
    assert found.clearcoat_map is not None
    assert (found.extras["Pc"], found.extras["Ps"]) == (0.5, 0.75)


def test_mm_gives_a_maps_base_and_gain(material, write):
    write("c.png", np.full((1, 1, 4), (0, 100, 255, 7), np.uint8))
    found = material("map_Kd -mm 0.2 2 c.png\nmap_Ns -mm 0.2 t.png\nbump -bm 3 -mm 9 0.5 t.png")
    assert found.diffuse_map.pixels.tolist() == [[[51, 251, 255, 7]]]
    assert (found.shininess_map.pixels == 51 + 128).all()
    assert found.height_map.strength == 1.5


@pytest.mark.parametrize(
    ("keyword", "expected"), [("map_ORM", [10, 20, 30]), ("map_RMA", [30, 10, 20])]
)
def test_one_picture_holds_occlusion_roughness_and_metal(material, write, keyword, expected):
    write("packed.png", np.full((1, 1, 3), (10, 20, 30), np.uint8))
    found = material(f"{keyword} packed.png")
    maps = found.occlusion_map, found.roughness_map, found.metallic_map
    assert [texture.pixels.item() for texture in maps] == expected


@pytest.mark.parametrize(
    ("statements", "words", "maps"),
    [
        ("disp t.png", "'disp' moves no vertices, in 'a'", ["height_map"]),
        ("decal t.png", "draws 'decal', in 'a'", []),
        ("illum 5\nKd 0.01\nKs 0.95", "a mirror is drawn as a glossy surface, in 'a'", []),
    ],
)
def test_what_is_not_drawn_is_named(read_library, write, statements, words, maps):
    write("t.png", GREY)
    mesh = read_library(f"newmtl a\n{statements}\nnewmtl unused\n{statements}\n")
    assert [(own.kind, own.endswith(words)) for own in mesh.problems] == [("ignored", True)]
    assert list(mesh.materials["a"].maps()) == maps


@pytest.mark.parametrize("name", ["film.gif", "film.png"])
def test_an_animated_map_gets_a_warning(read_library, write, folder, offscreen, name):
    first, second = (Image.new("RGB", (2, 2), color) for color in ("red", "blue"))
    first.save(folder / name, save_all=True, append_images=[second])
    mesh = read_library(f"newmtl a\nmap_Kd {name}\n")
    assert [("first frame" in own, own.kind) for own in mesh.problems] == [(True, "ignored")]

    painted = r.Object(mesh, material=r.Material(emissive_map=folder / name))
    with pytest.warns(r.RendererWarning, match="first frame"):
        offscreen.render(r.Scene(painted, size=(8, 8)))
    text = f'[[objects]]\nmesh = "shape:cube"\nmaterial = {{ diffuse_map = "{name}" }}'
    with pytest.warns(r.RendererWarning, match="first frame"):
        r.load_scene(write("scene.toml", text))
