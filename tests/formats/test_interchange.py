import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from PIL import Image

from renderer.errors import RendererError, RendererWarning
from renderer.formats.load import load

SKINNED = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>
<library_animations><animation id="a"/></library_animations>
<library_geometries><geometry id="g"><mesh>
  <source id="s"><float_array id="f" count="9">0 0 0 1 0 0 0 0 1</float_array><technique_common>
    <accessor source="#f" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
  </technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_controllers><controller id="c"><skin source="#g">
  <bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>
</skin></controller></library_controllers>
<library_visual_scenes><visual_scene id="w"><node><instance_controller url="#c"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>"""


@pytest.mark.parametrize("kind", ["dae", "3mf", "off"])
def test_a_box_that_trimesh_wrote(read, kind):
    box = trimesh.creation.box((2, 4, 6))
    box.vertex_normals = trimesh.unitize(box.vertices)  # older versions need SciPy to work them out
    mesh = read(box.export(file_type=kind), f"box.{kind}")
    assert (len(mesh.triangles), mesh.bounds().tolist(), mesh.problems) == (12, [[-1, -2, -3], [1, 2, 3]], [])


def test_a_collada_skin_stands_upright_as_it_was_bound(read):
    mesh = read(SKINNED, "a.dae")
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [2, 0, 0], [0, 2, 0]]]
    assert mesh.problems[0].endswith("ignored its animations")


def test_a_collada_geometry_outlives_its_material(read):
    bound = '<bind_material><technique_common><instance_material symbol="m" target="#gone"/></technique_common>'
    mesh = read(SKINNED.replace('url="#c"/>', f'url="#c">{bound}</bind_material></instance_controller>'), "a.dae")
    assert len(mesh.triangles) == 1
    assert mesh.problems[1].endswith("cannot read the materials 'gone'")


def test_a_scene_that_a_program_holds():
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [np.nan, 0, 0]]
    painted = trimesh.Trimesh(corners, [[0, 1, 2], [2, 1, 0], [0, 1, 3]], process=False)
    painted.visual.face_colors = [[255, 0, 0], [0, 0, 255], [0, 0, 0]]
    skin = trimesh.visual.TextureVisuals(uv=np.array(corners)[:3, :2], image=Image.new("RGB", (1, 1), (1, 2, 3)))
    scene = trimesh.Scene()
    scene.add_geometry(painted, node_name="painted", transform=trimesh.transformations.translation_matrix((0, 0, 5)))
    scene.add_geometry(trimesh.Trimesh(corners[:3], [[0, 1, 2]], visual=skin), node_name="textured")
    scene.add_geometry(trimesh.PointCloud([[9, 9, 9]]))
    scene.add_geometry(trimesh.path.Path3D([trimesh.path.entities.Line([0, 1])], np.eye(3), process=False))
    with pytest.warns(RendererWarning, match="skipped 1 face"):
        mesh = load(scene)
    parts = {part.name: part for part in mesh.parts}
    assert (mesh.path, len(mesh.triangles), len(mesh.points), len(mesh.lines)) == (None, 3, 1, 1)
    first_corners = mesh.triangles[parts["painted"].triangles, 0]
    assert_allclose(mesh.colors[first_corners], [[1, 0, 0], [0, 0, 1]])
    assert mesh.positions[first_corners].tolist() == [[0, 0, 5], [0, 1, 5]]
    assert mesh.materials[parts["textured"].material].diffuse_map.pixels.tolist() == [[[1, 2, 3]]]
    assert np.isnan(painted.vertices[3, 0])  # the program's own is left as it was


def test_without_trimesh_the_error_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    with pytest.raises(RendererError, match="pip install trimesh"):
        read(SKINNED, "a.dae")
