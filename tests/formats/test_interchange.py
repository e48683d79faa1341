import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from PIL import Image

from renderer.errors import RendererWarning
from renderer.formats.load import load


@pytest.mark.filterwarnings("ignore::DeprecationWarning:collada")  # which writes trimesh's file
@pytest.mark.parametrize("kind", ["dae", "3mf", "off"])
def test_a_box_that_trimesh_wrote(read, kind, monkeypatch):
    box = trimesh.creation.box((2, 4, 6))
    box.vertex_normals = trimesh.unitize(box.vertices)  # older versions need SciPy to work them out
    content = box.export(file_type=kind)
    monkeypatch.setitem(sys.modules, "trimesh", None)  # which reading does not need
    mesh = read(content, f"box.{kind}")
    assert (len(mesh.triangles), mesh.bounds().tolist(), mesh.problems) == (
        12,
        [[-1, -2, -3], [1, 2, 3]],
        [],
    )


def test_a_scene_that_a_program_holds():
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [np.nan, 0, 0]]
    painted = trimesh.Trimesh(corners, [[0, 1, 2], [2, 1, 0], [0, 1, 3]], process=False)
    painted.visual.face_colors = [[255, 0, 0], [0, 0, 255], [0, 0, 0]]
    skin = trimesh.visual.TextureVisuals(
        uv=np.array(corners)[:3, :2], image=Image.new("RGB", (1, 1), (1, 2, 3))
    )
    scene = trimesh.Scene()
    scene.add_geometry(
        painted,
        node_name="painted",
        transform=trimesh.transformations.translation_matrix((0, 0, 5)),
    )
    scene.add_geometry(trimesh.Trimesh(corners[:3], [[0, 1, 2]], visual=skin), node_name="textured")
    scene.add_geometry(trimesh.PointCloud([[9, 9, 9]]))
    scene.add_geometry(
        trimesh.path.Path3D([trimesh.path.entities.Line([0, 1])], np.eye(3), process=False)
    )
    with pytest.warns(RendererWarning, match="skipped 1 face"):
        mesh = load(scene)
    parts = {part.name: part for part in mesh.parts}
    assert (mesh.path, len(mesh.triangles), len(mesh.points), len(mesh.lines)) == (None, 3, 1, 1)
    first_corners = mesh.triangles[parts["painted"].triangles, 0]
    assert_allclose(mesh.colors[first_corners], [[1, 0, 0], [0, 0, 1]])
    assert mesh.positions[first_corners].tolist() == [[0, 0, 5], [0, 1, 5]]
    assert mesh.materials[parts["textured"].material].diffuse_map.pixels.tolist() == [[[1, 2, 3]]]
    assert np.isnan(painted.vertices[3, 0])  # the program's own is left as it was
