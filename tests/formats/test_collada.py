import numpy as np
import pytest
from numpy.testing import assert_allclose

import renderer as r
from renderer.errors import RendererError
from renderer.formats.skim import skim_model
from renderer.geometry.faces import area_vectors
from renderer.scene.placement import world_from_object

VERTEX = '<input semantic="VERTEX" source="#v" offset="0"/>'
TRIANGLE = f'<triangles material="m">{VERTEX}<p>0 1 2</p></triangles>'
BOUND = """<bind_material><technique_common><instance_material symbol="m" target="#paint">
<bind_vertex_input semantic="second" input_semantic="TEXCOORD" input_set="1"/>
</instance_material></technique_common></bind_material>"""
SHOWN = '<instance_geometry url="#g"/>'
PAINTED = f'<node><instance_geometry url="#g">{BOUND}</instance_geometry></node>'


def source(name, numbers, stride):
    accessor = f'<technique_common><accessor stride="{stride}"/></technique_common>'
    return f'<source id="{name}"><float_array>{numbers}</float_array>{accessor}</source>'


def collada(
    primitives=TRIANGLE,
    nodes=f"<node>{SHOWN}</node>",
    more="",
    positions="0 0 0 4 0 0 0 4 0 1 1 0 4 4 0",
):
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">{more}
    <library_geometries><geometry id="g"><mesh>{source("s", positions, 3)}
    <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>{primitives}
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="w">{nodes}</visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#w"/></scene></COLLADA>"""


def paint(values, parameters=""):
    return f"""<library_materials><material id="paint">
    <instance_effect url="#e"/></material></library_materials>
    <library_effects><effect id="e"><profile_COMMON>{parameters}<technique>
    <phong>{values}</phong></technique>
    </profile_COMMON></effect></library_effects>"""


@pytest.mark.parametrize(
    ("tag", "indices", "areas"),
    [
        # A dart, and a triangle.
        ("polylist", "<vcount>4 3</vcount><p>1 3 2 0 0 1 2</p>", [2, 2, 8]),
        ("polygons", "<p>1 3 2 0</p><p>0 1 2</p>", [2, 2, 8]),
        ("tristrips", "<p>0 1 2 4</p><p>0 1 3</p>", [8, 8, 2]),
        ("trifans", "<p>0 1 4 2</p>", [8, 8]),
    ],
)
def test_each_kind_of_face(read, tag, indices, areas):
    mesh = read(collada(f"<{tag}>{VERTEX}{indices}</{tag}>"), "a.dae")
    assert area_vectors(mesh.positions, mesh.triangles)[2].tolist() == areas


def test_lines_and_a_face_that_is_too_short(read):
    lines = f"<lines>{VERTEX}<p>0 1</p></lines><linestrips>{VERTEX}<p>1 4 2</p></linestrips>"
    mesh = read(collada(f"{lines}<polygons>{VERTEX}<p>0 1</p></polygons>"), "a.dae")
    assert mesh.positions[mesh.lines][:, :, :2].tolist() == [
        [[0, 0], [4, 0]],
        [[4, 0], [4, 4]],
        [[4, 4], [0, 4]],
    ]
    assert mesh.problems[0].endswith("skipped 1 face with too few corners")


def test_long_lists_with_decimal_commas(read):
    triangles = f"<triangles>{VERTEX}<p>{'0 1 2 ' * 999}</p></triangles>"
    mesh = read(collada(triangles, positions="0 0 0\n1,5 0 0\t0 2e0 0 " * 200), "a.dae")
    assert area_vectors(mesh.positions, mesh.triangles)[2].tolist() == [1.5] * 999


def test_a_texture_reads_the_coordinates_that_are_bound_to_it(read, write):
    write("my skin.png", np.full((1, 1, 3), 7, np.uint8))
    sources = (
        source("a", "9 9", 2) + source("b", "0 0 0 1 0.5 0", 3) + source("c", "1 0 0 1 0 0 1 1", 4)
    )
    inputs = """<input semantic="TEXCOORD" source="#a" offset="1" set="0"/>
    <input semantic="TEXCOORD" source="#b" offset="2" set="1"/>
    <input semantic="COLOR" source="#c" offset="2"/>"""
    triangles = (
        f'<triangles material="m">{VERTEX}{inputs}<p>0 0 0 1 0 0 2 0 1 0 0 1 1 0 0 '
        "2 0 0</p></triangles>"
    )
    parameters = """<newparam sid="surface"><surface><init_from>i</init_from></surface></newparam>
    <newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>"""
    material = paint(
        '<diffuse><texture texture="sampler" texcoord="second"/></diffuse>', parameters
    )
    image = (
        "<library_images><image "
        'id="i"><init_from>my%20skin.png</init_from></image></library_images>'
    )
    mesh = read(collada(sources + triangles, PAINTED, image + material), "a.dae")
    chosen = [[0, 0, 1], [1, 0, 0]]
    assert_allclose(mesh.uvs[mesh.triangles], np.array([[0, 0], [1, 0.5]])[chosen])
    assert_allclose(mesh.colors[mesh.triangles], np.array([[1, 0, 0], [0, 0, 1]])[chosen])
    assert mesh.materials[mesh.parts[0].material].diffuse_map.pixels.tolist() == [[[7, 7, 7]]]


@pytest.mark.parametrize(
    ("mode", "color", "amount", "opacity"),
    [
        ("A_ONE", "1 1 1 0.5", 0.5, 0.25),
        ("RGB_ZERO", "1 1 1 1", 0.25, 0.75),
        ("A_ONE", "1 1 1 1", 0, 1),
    ],
)
def test_transparency(read, mode, color, amount, opacity):
    values = f"""<diffuse><color>1 0.5 0 1</color></diffuse><transparency>
    <float>{amount}</float></transparency>
    <transparent opaque="{mode}"><color>{color}</color></transparent>"""
    material = read(collada(nodes=PAINTED, more=paint(values)), "a.dae").materials["paint"]
    assert material.opacity == pytest.approx(opacity)
    assert_allclose(material.diffuse, (1, ((0.5 + 0.055) / 1.055) ** 2.4, 0))


def test_transforms_apply_from_the_last_to_the_first(read):
    shared = f'<library_nodes><node id="n"><scale>2 1 1</scale>{SHOWN}</node></library_nodes>'
    turned = (
        "<node><translate>0 0 5</translate><rotate>0 0 2 "
        '90</rotate><instance_node url="#n"/></node>'
    )
    aimed = '<node><lookat>1 0 0 0 0 0 0 1 0</lookat><instance_node url="#n"/></node>'
    mesh = read(collada(nodes=turned + aimed, more=shared), "a.dae")
    expected = [[[0, 0, 5], [0, 8, 5], [-4, 0, 5]], [[1, 0, 0], [1, 0, -8], [1, 4, 0]]]
    assert_allclose(mesh.positions[mesh.triangles], expected, atol=1e-6)


def test_it_comes_in_metres_and_keeps_its_axes(read):
    more = """<asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
    <library_animations><animation><channel/></animation></library_animations>"""
    mesh = read(collada(more=more), "a.dae")
    assert_allclose(mesh.positions[mesh.triangles[0]] / 0.0254, [[0, 0, 0], [4, 0, 0], [0, 4, 0]])
    assert mesh.up == "z" and mesh.problems[0].endswith("ignored its animations")


@pytest.mark.parametrize("axis", "XYZ")
def test_the_stated_axis_ends_up_on_top(read, axis):
    mesh = read(collada(more=f"<asset><up_axis>{axis}_UP</up_axis></asset>"), "a.dae")
    linear = world_from_object(r.Object(mesh))[:3, :3]
    assert linear[:, "XYZ".index(axis)].tolist() == [0, 1, 0] and np.linalg.det(linear) == 1


def skinned(joints="a b"):
    """Its first vertex follows a, its second b, and its third both."""
    back = "1 0 0 -1 0 1 0 0 0 0 1 0 0 0 0 1 "
    more = f"""<library_controllers><controller id="c"><skin source="#g">
    <bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>
    <source id="j"><Name_array>{joints}</Name_array></source>
    {source("i", back * 2, 16)}{source("k", "1 0.5", 1)}
    <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#i"/>
    </joints><vertex_weights><input semantic="JOINT" source="#j" offset="0"/>
    <input semantic="WEIGHT" source="#k" offset="1"/><vcount>1 1 2 0 0</vcount>
    <v>0 0 1 0 0 1 1 1</v></vertex_weights></skin></controller></library_controllers>"""
    nodes = """<node sid="b"><scale>9 9 9</scale></node>
    <node id="root" sid="a"><translate>1 0 0</translate>
    <node sid="b"><translate>0 0 6</translate></node></node>
    <node><translate>0 50 0</translate>
    <instance_controller url="#c"><skeleton>#root</skeleton></instance_controller></node>"""
    return collada(nodes=nodes, more=more)


def test_a_skin_follows_its_joints_and_not_its_node(read):
    mesh = read(skinned(), "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [8, 0, 6], [0, 8, 3]]]


def test_a_skin_without_its_joints_stands_as_it_was_bound(read):
    mesh = read(skinned("a gone"), "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 50, 0], [8, 50, 0], [0, 58, 0]]]
    assert "'gone' is not in the scene" in mesh.problems[0]


@pytest.mark.parametrize("outline", ["0 1 2 3", "3 2 1 0"])
def test_a_hole_stays_open(read, outline):
    positions = "0 0 0 4 0 0 4 0 4 0 0 4 1 0 1 2 0 1 2 0 2 1 0 2"
    rings = f"<p>0 1 2</p><ph><p>{outline}</p><h>4 5 6 7</h></ph><p>4 5 6</p>"
    mesh = read(collada(f"<polygons>{VERTEX}{rings}</polygons>", positions=positions), "a.dae")
    areas = np.bincount(mesh.faces, area_vectors(mesh.positions, mesh.triangles)[1])
    assert areas.tolist() == [-8, -15 if outline[0] == "0" else 15, -0.5]


def test_a_number_with_no_name_is_skipped(read):
    names = '<param/><param name="X"/><param name="Y"/><param/><param name="Z"/>'
    text = collada(positions="9 0 0 9 0 9 4 0 9 0 9 0 4 9 1")
    text = text.replace('<accessor stride="3"/>', f'<accessor stride="5">{names}</accessor>')
    mesh = read(text, "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [4, 0, 0], [0, 4, 1]]]


def opacities(read, *all_values):
    more, nodes = "", ""
    for number, values in enumerate(all_values):
        more += paint(values).replace('paint"', f'p{number}"').replace('e"', f'e{number}"', 2)
        nodes += PAINTED.replace("#paint", f"#p{number}")
    return [
        own.opacity for own in read(collada(nodes=nodes, more=more), "a.dae").materials.values()
    ]


def clear(amount, alpha=1, mode=""):
    color = f"<transparent {mode}><color>1 1 1 {alpha}</color></transparent>" if alpha != "" else ""
    return f"{color}<transparency><float>{amount}</float></transparency>"


def test_only_an_old_exporter_has_transparency_backwards(read):
    stated = 'opaque="A_ONE"'
    assert opacities(read, clear(1, 0, stated), clear(1, 0.25, stated)) == [0, 0.25]
    assert opacities(read, clear(0, 1, stated), clear(0.25, 1, stated)) == [0, 0.25]
    assert opacities(read, clear(0, ""), clear(0.25, ""), "") == [0, 0.25, 1]
    assert opacities(read, clear(0), clear(0.25)) == [1, 0.75]


def test_parameters_and_what_a_material_sets_them_to(read):
    parameters = """<newparam sid="tint"><float4>1 0 0 1</float4></newparam>
    <newparam sid="glow"><float3>0 1 0</float3></newparam>"""
    values = '<diffuse><param ref="tint"/></diffuse><emission><param ref="glow"/></emission>'
    changed = '<setparam ref="tint"><float4>0 0 1 1</float4></setparam></instance_effect>'
    more = paint(values, parameters).replace('url="#e"/>', f'url="#e">{changed}')
    material = read(collada(nodes=PAINTED, more=more), "a.dae").materials["paint"]
    assert (material.diffuse, material.emissive) == ((0, 0, 1), (0, 1, 0))


def with_texture(read, write, values, uri="t.png", sampling="", shader="phong"):
    write("t.png", np.full((1, 1, 3), 55, np.uint8))
    sampler = f'<newparam sid="s"><sampler2D><source>i</source>{sampling}</sampler2D></newparam>'
    image = f'<library_images><image id="i"><init_from>{uri}</init_from></image></library_images>'
    more = image + paint(values.format('<texture texture="s"/>'), sampler).replace("phong", shader)
    return read(collada(nodes=PAINTED, more=more), "a.dae").materials["paint"]


def test_a_constant_shows_its_emission_unlit(read, write):
    material = with_texture(read, write, "<emission>{}</emission>", shader="constant")
    assert (material.unlit, material.diffuse, material.emissive) == (True, (1, 1, 1), (0, 0, 0))
    assert list(material.maps()) == ["diffuse_map"]


def test_a_sampler(read, write):
    sampling = "<wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t><magfilter>NEAREST</magfilter>"
    texture = with_texture(read, write, "<diffuse>{}</diffuse>", sampling=sampling).diffuse_map
    assert (texture.wrap, texture.filter) == (("clamp", "mirror"), "nearest")


@pytest.mark.parametrize(("mode", "level"), [("RGB_ZERO", 200), ("RGB_ONE", 55)])
def test_a_texture_of_transparency(read, write, mode, level):
    material = with_texture(read, write, f'<transparent opaque="{mode}">{{}}</transparent>')
    assert material.opacity_map.pixels[0, 0, 0] == level


@pytest.mark.parametrize(
    "uri", ["file:///C:/My%20Work/t.png", r"file://G:\maps\t.png", "file:t.png", "./%74.png"]
)
def test_a_picture_by_any_url(read, write, uri):
    assert with_texture(read, write, "<diffuse>{}</diffuse>", uri).diffuse_map


def test_a_node_of_another_file_in_its_own_unit(read, write):
    inches = '<asset><unit meter="0.5"/></asset>'
    other = write("parts/b.dae", collada(nodes=f'<node id="a b">{SHOWN}</node>', more=inches))
    nodes = '<node><instance_node url="parts/b.dae#a%20b"/></node>'
    mesh = read(collada(nodes=nodes, positions="0 " * 9), "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [2, 0, 0], [0, 2, 0]]]
    assert other in mesh.sources and other in skim_model(mesh.path).sources


def test_sketchups_two_sided_faces_do_not_fight(read):
    tool = "<asset><contributor><authoring_tool>SketchUp 8</authoring_tool></contributor></asset>"
    for back, cull in (("1 0 2", "back"), ("1 0 3", "none")):
        faces = TRIANGLE + TRIANGLE.replace("0 1 2", back)
        mesh = read(collada(faces, PAINTED, tool + paint("")), "a.dae")
        assert mesh.materials["paint"].cull == cull


def test_a_geometry_outlives_its_material(read):
    mesh = read(collada(nodes=PAINTED), "a.dae")
    assert len(mesh.triangles) == 1
    assert mesh.problems[0].endswith("cannot read the materials 'paint'")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (collada()[:-30], "damaged or cut off"),
        (collada(positions="0 0 0 1 1 1"), "index 2 is out of range"),
        (collada(positions="0 " * 3000 + "one"), "expected a number, found 'one'"),
        (collada(nodes=f'<node id="n">{SHOWN}<instance_node url="#n"/></node>'), "form a loop"),
    ],
    ids=["cut off", "index", "word", "loop"],
)
def test_refusals(read, monkeypatch, content, cause):
    monkeypatch.setattr("renderer.formats.models.placing.MAX_PLACES", 100)
    with pytest.raises(RendererError, match=cause):
        read(content, "a.dae")


def test_a_scene_file_of_version_1_still_shows_it_upright(write):
    write("a.dae", collada(more="<asset><up_axis>Z_UP</up_axis></asset>"))
    entry = '[[objects]]\nmesh = "a.dae"\nup = "y"\n'
    assert r.load_scene(write("typed.toml", entry)).objects[0].up == "y"
    with pytest.warns(r.RendererWarning, match="unless version = 2"):
        scene = r.load_scene(path := write("old.toml", f"version = 1\n{entry}"))
    assert scene.objects[0].up == "z"

    scene.objects[0].up = "y"
    r.save_scene(scene, path)
    assert "version = 2" in path.read_text() and r.load_scene(path).objects[0].up == "y"


@pytest.mark.parametrize(
    ("before", "declared", "actual", "after"),
    [("", "gb2312", "gbk", ""), ("", "utf-8", "cp1252", ""), ("\r\n", "utf-8", "utf-8", "\0")],
)
def test_xml_as_exporters_leave_it(read, write, before, declared, actual, after):
    path = write("grün.png", np.zeros((1, 1, 3), np.uint8))
    image = '<library_images><image id="i"><init_from>grün.png</init_from></image></library_images>'
    more = image + paint('<diffuse><texture texture="i"/></diffuse>')
    text = f'{before}<?xml version="1.0" encoding="{declared}"?>{collada(nodes=PAINTED, more=more)}'
    mesh = read((text + after).encode(actual), "a.dae")
    assert len(mesh.triangles) == 1
    assert actual == "gbk" or mesh.materials["paint"].diffuse_map.path == path


def test_the_specular_colour_tints_a_highlight_and_can_only_dim_it(read):
    def specular(color):
        values = f"<shininess><float>50</float></shininess><specular>{color}</specular>"
        mesh = read(collada(nodes=PAINTED, more=paint(values)), "a.dae")
        return mesh.materials["paint"].specular

    full = specular("")[0]
    assert full > 0.1
    assert_allclose(specular("<color>1 0 0 1</color>"), (full, 0, 0))
    assert_allclose(specular("<color>0.03 0.03 0.03 1</color>"), [0.03 / 12.92] * 3, rtol=1e-6)
    assert specular("<color>0 0 0 1</color>") == (0, 0, 0)
