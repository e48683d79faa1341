"""FBX, 3DS and STEP files, written here by their formats' rules."""

import base64
import io
import os
import struct
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from renderer.cli.main import main
from renderer.errors import RendererError
from renderer.formats.skim import skim_model
from renderer.geometry.faces import area_vectors

RED = np.full((1, 1, 3), (200, 10, 30), np.uint8)


def needs(module):
    return pytest.mark.skipif(
        not find_spec(module), reason=f"{module} has no wheel for this Python"
    )


def fbx(settings="", material="", texture="", model=""):
    """A quad and a triangle, each with a material of its own, in a node that is moved along X."""
    links = [(2, 0), (1, 2), (3, 2), (4, 2)]
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{
{settings}
}} }}
Objects: {{
Geometry: 1, "Geometry::shape", "Mesh" {{
    Vertices: *12 {{ a: 0,0,0,200,0,0,200,100,0,0,100,0 }}
    PolygonVertexIndex: *7 {{ a: 0,1,2,-4,0,1,-4 }}
    LayerElementUV: 0 {{
        MappingInformationType: "ByPolygonVertex"
        ReferenceInformationType: "IndexToDirect"
        UV: *4 {{ a: 0,0,1,0.5 }}
        UVIndex: *7 {{ a: 0,0,0,0,1,1,1 }}
    }}
    LayerElementMaterial: 0 {{
        MappingInformationType: "ByPolygon"
        ReferenceInformationType: "IndexToDirect"
        Materials: *2 {{ a: 0,1 }}
    }}
}}
Model: 2, "Model::wall", "Mesh" {{ Properties70: {{
P: "Lcl Translation", "Lcl Translation", "", "A",300,0,0
{model}
}} }}
Material: 3, "Material::paint", "" {{
ShadingModel: "phong"
Properties70: {{
{material}
}} }}
Material: 4, "Material::photo", "" {{ ShadingModel: "lambert" }}
Texture: 5, "Texture::t", "" {{ {texture} }}
Video: 6, "Video::t", "Clip" {{ {texture} }}
}}
Connections: {{
{chr(10).join(f'C: "OO",{child},{parent}' for child, parent in links)}
C: "OP",5,4,"DiffuseColor"
C: "OO",6,5
}}
"""


@needs("ufbx")
def test_fbx_comes_in_metres_with_a_part_for_each_material(read):
    mesh = read(fbx(material='P: "DiffuseColor", "Color", "", "A",1,0.5,0'), "a.fbx")
    assert_allclose(mesh.bounds(), [[3, 0, 0], [5, 1, 0]])
    assert_allclose(area_vectors(mesh.positions, mesh.triangles)[2], [1, 1, 1])
    assert [(*part[:3], len(part.triangles)) for part in mesh.parts] == [
        ("wall", "shape", "paint", 2),
        ("wall", "shape", "photo", 1),
    ]
    assert mesh.uvs[mesh.triangles[:, 0]].tolist() == [[0, 0], [0, 0], [1, 0.5]]
    assert_allclose(mesh.materials["paint"].diffuse, (1, ((0.5 + 0.055) / 1.055) ** 2.4, 0))
    assert (mesh.up, mesh.problems) == ("y", [])


@needs("ufbx")
@pytest.mark.parametrize(("sign", "up", "top"), [(1, "z", [5, 1, 0]), (-1, "y", [5, 0, 1])])
def test_fbx_keeps_its_axes_if_up_can_say_them(read, sign, up, top):
    axes = {"UpAxis": 2, "UpAxisSign": sign, "FrontAxis": 1, "FrontAxisSign": -sign}
    axes |= {"CoordAxis": 0, "CoordAxisSign": 1}
    settings = "\n".join(f'P: "{key}", "int", "Integer", "",{own}' for key, own in axes.items())
    mesh = read(fbx(settings), "a.fbx")
    assert mesh.up == up
    assert_allclose(mesh.bounds()[1], top, atol=1e-6)


@needs("ufbx")
@pytest.mark.parametrize(("factor", "color"), [(0.25, "1,1,1"), (1, "0.25,0.25,0.25")])
def test_fbx_transparency_as_max_and_maya_write_it(read, factor, color):
    material = f"""P: "TransparencyFactor", "Number", "", "A",{factor}
    P: "TransparentColor", "Color", "", "A",{color}"""
    assert read(fbx(material=material), "a.fbx").materials["paint"].opacity == 0.75


@needs("ufbx")
def test_fbx_pictures_are_inside_it_or_in_its_own_folders(read, write):
    path = write("textures/red.png", RED)
    mesh = read(fbx(texture='FileName: "C:\\art\\red.png"'), "a.fbx")
    assert mesh.materials["photo"].diffuse_map.path == path
    assert path in skim_model(mesh.path).sources

    Image.fromarray(RED).save(picture := io.BytesIO(), "png")
    content = base64.b64encode(picture.getvalue()).decode()
    mesh = read(fbx(texture=f'RelativeFilename: "gone.png"\nContent: , "{content}"'), "a.fbx")
    assert mesh.materials["photo"].diffuse_map.pixels.tolist() == RED.tolist()

    secret = write("../../secret.png", RED).resolve()
    mesh = read(fbx(texture=f'FileName: "{secret}"'), "a.fbx")
    assert mesh.materials["photo"].diffuse_map is None and "--assets" in mesh.problems[0]


def chunk(kind, *contents):
    body = b"".join(contents)
    return struct.pack("<HI", kind, 6 + len(body)) + body


def three_ds(name=b"paint", picture=b"red.png"):
    texture = chunk(0xA200, chunk(0xA300, picture + b"\0"))
    material = chunk(0xAFFF, chunk(0xA000, name + b"\0"), texture)
    painted = chunk(0x4130, name + b"\0", struct.pack("<2H", 1, 0))
    shape = chunk(
        0x4100,
        chunk(0x4110, struct.pack("<H9f", 3, 0, 0, 0, 1, 0, 0, 0, 0, 5)),
        chunk(0x4140, struct.pack("<H6f", 3, 0, 0, 1, 0, 0, 1)),
        chunk(0x4120, struct.pack("<5H", 1, 0, 1, 2, 0), painted),
    )
    return chunk(0x4D4D, chunk(0x3D3D, material, chunk(0x4000, b"fin\0", shape)))


@needs("assimp_py")
def test_3ds_keeps_its_axes_and_names_in_an_old_code_page(read, write):
    path = write("grün.png", RED)
    mesh = read(three_ds("Tür".encode("cp1252"), "GRÜN.PNG".encode("cp1252")), "a.3DS")
    assert_allclose(mesh.positions[mesh.triangles[0]], [[0, 0, 0], [1, 0, 0], [0, 0, 5]], atol=1e-6)
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 0], [1, 0], [0, 1]]
    assert (mesh.up, mesh.materials["Tür"].diffuse_map.path) == ("z", path)


def step(*entities, unit=".MILLI."):
    common = f"""#1=APPLICATION_CONTEXT('');
#2=PRODUCT_CONTEXT('',#1,'mechanical');
#3=PRODUCT('disc','disc','',(#2));
#4=PRODUCT_DEFINITION_FORMATION('','',#3);
#5=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#6=PRODUCT_DEFINITION('','',#4,#5);
#7=PRODUCT_DEFINITION_SHAPE('','',#6);
#8=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT({unit},.METRE.));
#9=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#8))
REPRESENTATION_CONTEXT('',''));
#10=SHAPE_DEFINITION_REPRESENTATION(#7,#20);
#11=CARTESIAN_POINT('',(0.,0.,3.));
#12=AXIS2_PLACEMENT_3D('',#11,$,$);"""
    header = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');"
    header += "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    data = "\n".join([common, *entities])
    return f"ISO-10303-21;\nHEADER;\n{header}\nENDSEC;\nDATA;\n{data}\nENDSEC;\nEND-ISO-10303-21;\n"


DISC = """#20=MANIFOLD_SURFACE_SHAPE_REPRESENTATION('',(#21),#9);
#21=SHELL_BASED_SURFACE_MODEL('',(#22));
#22=OPEN_SHELL('',(#23));
#23=ADVANCED_FACE('',(#24),#25,.T.);
#24=FACE_OUTER_BOUND('',#26,.T.);
#25=PLANE('',#12);
#26=EDGE_LOOP('',(#27));
#27=ORIENTED_EDGE('',*,*,#28,.T.);
#28=EDGE_CURVE('',#29,#29,#30,.T.);
#29=VERTEX_POINT('',#31);
#30=CIRCLE('',#12,2.);
#31=CARTESIAN_POINT('',(2.,0.,3.));"""
ELSEWHERE = """#20=SHAPE_REPRESENTATION('',(#12),#9);
#21=DOCUMENT_FILE('{0}','','',#22,'',$);
#22=DOCUMENT_TYPE('geometry');
#23=DOCUMENT_REPRESENTATION_TYPE('digital',#21);
#24=APPLIED_DOCUMENT_REFERENCE(#21,'',(#6));
#25=APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT('{0}',#26,#27,(#21));
#26=IDENTIFICATION_ROLE('external document id and location',$);
#27=EXTERNAL_SOURCE(IDENTIFIER(''));"""


@needs("cascadio")
@pytest.mark.parametrize(("unit", "size"), [(".MILLI.", 1), ("$", 1000)])
def test_step_comes_in_millimetres_and_is_round(read, unit, size):
    mesh = read(step(DISC, unit=unit), "a.stp")
    area = area_vectors(mesh.positions, mesh.triangles)[2].sum()
    assert 0.989 < area / (np.pi * (2 * size) ** 2) < 1  # as a polygon of 25 sides or more
    assert_allclose(mesh.positions[:, 2], 3 * size, rtol=1e-6)
    assert (mesh.up, mesh.problems) == ("z", [])


@needs("cascadio")
@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_parts_in_other_files_are_named_and_never_opened(read, tmp_path):
    os.mkfifo(trap := tmp_path / "part.stp")  # opening it would wait until the time was up
    with pytest.raises(RendererError, match=r"parts that are in other files: .*part\.stp"):
        read(step(ELSEWHERE.format(trap)), "a.step")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("a.fbx", marks=needs("ufbx")),
        pytest.param("a.3ds", marks=needs("assimp_py")),
        pytest.param("a.step", marks=needs("cascadio")),
    ],
)
def test_a_damaged_file_is_named_and_the_library_prints_nothing(read, capfd, name):
    with pytest.raises(RendererError, match=rf"{name}: \S+ cannot read it: \w"):
        read("Not a model, though it is long enough to be taken for one.", name)
    assert capfd.readouterr() == ("", "")


def test_without_the_library_the_error_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "ufbx", None)
    with pytest.raises(RendererError, match="'formats' extra: `pip install ufbx`"):
        read(fbx(), "a.fbx")


def test_a_crash_costs_one_file_of_a_batch(write, folder, tmp_path, monkeypatch, capfd):
    write("../stand-in/ufbx.py", "import os; os.abort()")
    monkeypatch.delitem(sys.modules, "ufbx", raising=False)
    monkeypatch.syspath_prepend(folder.parent / "stand-in")
    write("a.fbx", fbx())
    write("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert main(["render", str(folder), "--size", "16x16", "-o", str(tmp_path / "out")]) == 1
    assert [path.stem for path in (tmp_path / "out").glob("*.png")] == ["b"]
    assert "a.fbx: ufbx crashed on it" in capfd.readouterr().err
