import io
import zipfile

import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError

VERTICES = '<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/>'
TRIANGLE = '<triangle v1="0" v2="1" v3="2"/>'
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 2, 0]]


def mesh_object(vertices=VERTICES, triangles=TRIANGLE, attributes=""):
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
    return f'<object id="1" {attributes}>{mesh}</object>'


def model(resources, build='<item objectid="1"/>'):
    return f"""<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
    xmlns:p="production" xmlns:m="materials">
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
        VERTICES.replace('="', ' = " '),
        VERTICES.replace("/>", "></vertex>\r\n"),
        VERTICES.replace("/>", ' p:x="9" nz="9" note="a b"/><!-- <vertex x="7"/> -->'),
        '<vertex z="0" y="0" x="0"/><vertex\ty="0"\nx="1e0" z="+0"/><vertex x="0" z="0" y="2."/>',
    ],
    ids=["plain", "single quotes", "blanks", "closing tags", "extras", "any order"],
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
    assert "ignored its textures" in mesh.problems[0]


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
