import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError
from renderer.geometry.faces import area_vectors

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
    assert (material.diffuse, material.opacity) == ((1, 0.5, 0), pytest.approx(opacity))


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


def test_a_skin_stands_upright_as_it_was_bound(read):
    more = """<asset><up_axis>Z_UP</up_axis></asset><library_animations>
    <animation/></library_animations>
    <library_controllers><controller id="c"><skin source="#g">
    <bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>
    </skin></controller></library_controllers>"""
    mesh = read(collada(nodes='<node><instance_controller url="#c"/></node>', more=more), "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [8, 0, 0], [0, 0, -8]]]
    assert mesh.problems[0].endswith("ignored its animations")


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
