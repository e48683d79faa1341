import io
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import renderer as r
from renderer.errors import RendererError

VERTICES = '<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/>'
TRIANGLE = '<triangle v1="0" v2="1" v3="2"/>'
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 2, 0]]


def mesh_object(vertices=VERTICES, triangles=TRIANGLE, attributes=""):
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
    return f'<object id="1" {attributes}>{mesh}</object>'


def model(resources, build='<item objectid="1"/>', attributes=""):
    return f"""<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
    xmlns:p="production" xmlns:m="materials" xmlns:x="other" xmlns:b="booleanoperations"
    xmlns:l="beamlattice" {attributes}>
    <resources>{resources}</resources><build>{build}</build></model>"""


def archive(main, **others):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as members:
        for name, text in {"3D/3dmodel.model": main, **others}.items():
            members.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("block", [1, 1 << 20])
@pytest.mark.parametrize(
    "vertices",
    [
        VERTICES,
        VERTICES.replace('"', "'"),
        VERTICES + '<x:vertex x="7" y="7" z="7"/>',
        VERTICES.replace('="', ' = " '),
        VERTICES.replace("/>", "></vertex>\r\n"),
        VERTICES.replace("/>", ' p:x="9" nz="9" note="a b"/><!-- <vertex x="7"/> -->'),
        '<vertex z="0" y="0" x="0"/><vertex\ty="0"\nx="1e0" z="+0"/><vertex x="0" z="0" y="2."/>',
    ],
    ids=["plain", "single quotes", "foreign", "blanks", "closing tags", "extras", "any order"],
)
def test_xml_in_any_spelling(read, monkeypatch, vertices, block):
    monkeypatch.setattr("renderer.formats.three_mf.tables.BLOCK_BYTES", block)
    mesh = read(archive(model(mesh_object(vertices))), "a.3mf")
    assert mesh.positions[mesh.triangles].tolist() == [CORNERS]


def test_components_and_items_from_other_models(read):
    turned = '<component objectid="1" p:path="/Other" transform="0 1 0 -1 0 0 0 0 1 0 0 0"/>'
    build = (
        '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 5"/><item '
        'objectid="1" p:path="/other"/>'
    )
    main = model(f'<object id="1"><components>{turned}</components></object>', build)
    mesh = read(archive(main, other=model(mesh_object(attributes='name="wedge"'), "")), "a.3mf")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 5], [0, 1, 5], [-2, 0, 5]], CORNERS]
    assert [part.name for part in mesh.parts] == ["wedge"] * 2


def test_colours_of_objects_triangles_and_corners(read):
    groups = """<basematerials id="5"><base displaycolor="#FF000000"/>
    <base displaycolor="#00FF00"/></basematerials>
    <m:colorgroup id="6"><m:color color="#0000ff"/><m:color color="#ffffff"/></m:colorgroup>"""
    properties = "", 'p1="0"', 'pid="6" p1="0" p2="1" p3="0"', 'pid="9" p1="0"'
    triangles = "".join(TRIANGLE.replace("/>", f" {own}/>") for own in properties)
    mesh = read(
        archive(model(groups + mesh_object(VERTICES, triangles, 'pid="5" pindex="1"'))), "a.3mf"
    )
    red, green, blue, white = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)
    assert_allclose(mesh.colors[mesh.triangles[:3]], [[green] * 3, [red] * 3, [blue, white, blue]])
    assert "colours that it lacks" in mesh.problems[0]


@pytest.mark.parametrize(
    ("main", "cause"),
    [
        (model(mesh_object(VERTICES.replace(' y="2"', ""))), "a number for each of x, y, z"),
        (model(mesh_object(triangles=TRIANGLE.replace('"2"', '"3"'))), "index 3 is out of range"),
        (model(mesh_object()).partition("</triangles>")[0], "cut off inside its triangles"),
        (model(""), "there is no object '1'"),
        (
            model('<object id="1"><components><component objectid="1"/></components></object>'),
            "form a loop",
        ),
    ],
    ids=["no y", "index", "cut off", "no object", "loop"],
)
def test_refusals(read, monkeypatch, main, cause):
    monkeypatch.setattr("renderer.formats.models.placing.MAX_PLACES", 100)
    with pytest.raises(RendererError, match=cause):
        read(archive(main), "a.3mf")


@pytest.mark.parametrize(("unit", "size"), [("inch", 25.4), ("micron", 0.001), ("meter", 1000)])
def test_it_comes_in_millimetres_with_z_up(read, unit, size):
    build = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 5"/>'
    mesh = read(archive(model(mesh_object(), build, f'unit="{unit}"')), "a.3mf")
    assert_allclose(mesh.positions, size * np.add(CORNERS, (0, 0, 5)), rtol=1e-6)
    assert (mesh.up, r.Object(mesh).up, r.Object(mesh, up="y").up) == ("z", "z", "y")


def test_a_saved_scene_keeps_it_upright_with_or_without_its_file(read, folder):
    mesh = read(archive(model(mesh_object())), "a.3mf")
    for path in (mesh.path, None):
        mesh.path = path
        r.save_scene(r.Scene([mesh, r.Object(mesh, up="y")]), folder / f"{bool(path)}.toml")
        assert [obj.up for obj in r.load_scene(folder / f"{bool(path)}.toml").objects] == ["z", "y"]


def test_other_namespaces_are_not_taken_for_the_mesh(read):
    slices = '<x:slice><x:vertices><x:vertex x="1" y="1"/></x:vertices></x:slice><x:object id="1"/>'
    main = model(
        f"{mesh_object()}{slices}<!-- <vertices> -->", attributes='requiredextensions="x m"'
    )
    mesh = read(archive(main), "a.3mf")
    assert mesh.positions[mesh.triangles].tolist() == [CORNERS]
    assert [problem.split(": ")[-1] for problem in mesh.problems] == [
        "ignored the extension other, which it requires"
    ]


@pytest.mark.parametrize(
    ("content", "triangles", "words"),
    [
        ("<x:levelset/>", 1, "left out the object '2', which is a levelset"),
        ('<b:booleanshape objectid="1" operation="difference"/>', 2, "boolean difference"),
        (
            f"<mesh><vertices>{VERTICES}</vertices><triangles/>"
            '<l:beamlattice><l:beams><l:beam v1="0" v2="2"/></l:beams></l:beamlattice></mesh>',
            1,
            "drawn as lines",
        ),
    ],
    ids=["unknown", "boolean", "lattice"],
)
def test_no_object_vanishes_without_a_word(read, content, triangles, words):
    resources = f'{mesh_object()}<object id="2">{content}</object>'
    mesh = read(archive(model(resources, '<item objectid="1"/><item objectid="2"/>')), "a.3mf")
    assert len(mesh.triangles) == triangles and words in mesh.problems[0]


def test_prusa_keeps_modifiers_in_the_mesh(read):
    volumes = "".join(
        f'<volume firstid="{n}" lastid="{n}"><metadata key="volume_type" value="{kind}"/></volume>'
        for n, kind in enumerate(["SupportBlocker", "ModelPart", "NegativeVolume"])
    )
    notes = {
        "Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'
    }
    triangles = TRIANGLE + '<triangle v1="2" v2="1" v3="0"/>' + TRIANGLE
    mesh = read(archive(model(mesh_object(triangles=triangles)), **notes), "a.3mf")
    assert mesh.triangles.tolist() == [[2, 1, 0]] and "negative volumes" in mesh.problems[0]


def test_bambu_and_cura_keep_modifiers_as_objects(read):
    tool = '<metadatagroup><metadata name="cura:infill_mesh">True</metadata></metadatagroup><mesh>'
    objects = [mesh_object(), mesh_object(), mesh_object().replace("<mesh>", tool)]
    resources = "".join(own.replace('id="1"', f'id="{n}"') for n, own in enumerate(objects, 1))
    components = "".join(f'<component objectid="{n}"/>' for n in (1, 2, 3))
    resources += f'<object id="4"><components>{components}</components></object>'
    notes = """<config><object id="4"><metadata key="name" value="boat"/>
    <part id="1" subtype="normal_part"/><part id="2" subtype="modifier_part"/></object></config>"""
    main = model(resources, '<item objectid="4"/>')
    mesh = read(archive(main, **{"Metadata/model_settings.config": notes}), "a.3mf")
    assert [part.name for part in mesh.parts] == ["boat"] and not mesh.problems


def textured(read, more, triangles):
    Image.new("RGBA", (1, 1), (255, 0, 0, 0)).save(picture := io.BytesIO(), "png")
    resources = """<m:texture2d id="7" path="/T.png" tilestyleu="clamp"/>
    <m:texture2dgroup id="8" texid="7"><m:tex2coord u="0" v="1"/><m:tex2coord u="2" v="3"/>
    </m:texture2dgroup><basematerials id="5"><base displaycolor="#0000FF"/>
    <base displaycolor="#00FF00"/></basematerials>"""
    triangles = "".join(TRIANGLE.replace("/>", f" {own}/>") for own in triangles)
    main = model(resources + more + mesh_object(triangles=triangles))
    return read(archive(main, **{"t.png": picture.getvalue()}), "a.3mf")


def test_a_texture_beside_a_colour(read):
    mesh = textured(read, "", ['pid="8" p1="0" p2="1" p3="0"', 'pid="5" p1="1"'])
    plain, painted = mesh.parts
    texture = mesh.materials[painted.material].diffuse_map
    assert (texture.pixels.tolist(), texture.wrap) == ([[[255, 0, 0]]], ("clamp", "repeat"))
    assert mesh.uvs[mesh.triangles[painted.triangles]].tolist() == [[[0, 1], [2, 3], [0, 1]]]
    assert mesh.colors[mesh.triangles[plain.triangles]].tolist() == [[[0, 1, 0]] * 3]


def test_mixtures_and_layers(read):
    more = """<m:compositematerials id="9" matid="5" matindices="0 1"><m:composite values="1 3"/>
    </m:compositematerials>
    <m:multiproperties id="10" pids="5 8"><m:multi pindices="0 1"/></m:multiproperties>"""
    mesh = textured(read, more, ['pid="9" p1="0"', 'pid="10" p1="0"'])
    assert_allclose(mesh.colors[mesh.triangles[0, 0]], (0, 0.75, 0.25))
    # The texture is clear, so the blue beneath it shows.
    assert mesh.materials[mesh.parts[1].material].diffuse_map.pixels.tolist() == [[[0, 0, 255]]]


@pytest.mark.parametrize(
    ("filler", "cause"),
    [
        ("<a/>" * 200, "100 elements"),
        ("<a>" * 300, "deep"),
        (f'<a b="{"c" * (6 << 20)}"/>', "a tag is over the limit"),
    ],
    ids=["many", "deep", "long"],
)
def test_xml_that_would_fill_the_memory(read, monkeypatch, filler, cause):
    monkeypatch.setattr("renderer.formats.three_mf.markup.MAX_ELEMENTS", 100)
    with pytest.raises(RendererError, match=cause):
        read(archive(model(f"<x:a>{filler}</x:a>" if cause == "deep" else filler)), "a.3mf")


@pytest.mark.parametrize(
    ("second", "words"), [('value="2"', "colours of the filaments"), ('value=""a""', "is damaged")]
)
def test_a_slicers_notes_never_cost_the_model(read, second, words):
    notes = f"""<config><object id="1"><metadata key="extruder" value="1"/>
    <part id="1"><metadata key="extruder" {second}/></part></object></config>"""
    content = archive(model(mesh_object()), **{"Metadata/model_settings.config": notes})
    assert words in read(content, "a.3mf").problems[0]
