import numpy as np
import paper
import pytest

import renderer as r
from renderer.geometry.solids import is_solid

VOLUMES = {
    "sphere": 4 / 3 * np.pi,
    "torus": 2 * np.pi**2 * 0.7 * 0.3**2,
    "cylinder": 2 * np.pi,
    "cube": 8,
    "plane": 0,
}


@pytest.mark.parametrize("name", VOLUMES)
def test_each_has_its_volume_and_normals_that_point_out(name):
    mesh = r.load(f"shape:{name}:96")
    a, b, c = mesh.positions[mesh.triangles].astype(float).swapaxes(0, 1)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(VOLUMES[name], rel=0.005)
    assert (
        np.einsum(
            "tj,tkj->tk", paper.unit(np.cross(b - a, c - a)), mesh.normals[mesh.triangles]
        ).min()
        > 0.99
    )
    assert mesh.bounds()[:, [0, 2]] == pytest.approx(np.array([[-1, -1], [1, 1]]))
    coarse = r.load(f"shape:{name}:3")
    assert is_solid(coarse.positions, coarse.triangles) == (name != "plane")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("spere", "did you mean 'sphere'"),
        ("sphere:2", "from 3 to 512"),
        ("cube:1e9", "from 1"),
        ("cube:", "from 1"),
    ],
)
def test_a_bad_name_says_what_is_wrong(name, words):
    with pytest.raises(r.RendererError, match=words):
        r.load(f"shape:{name}")


def test_a_scene_file_names_a_shape_unless_it_was_edited(tmp_path):
    scene = r.Scene(r.load("shape:torus:7"), r.load("shape:cube"))
    scene.objects[1].mesh.positions *= 2
    r.save_scene(scene, tmp_path / "scene.toml")
    assert 'mesh = "shape:torus:7"' in (tmp_path / "scene.toml").read_text()
    torus, cube = (obj.mesh for obj in r.load_scene(tmp_path / "scene.toml").objects)
    assert len(torus.triangles) == 2 * 7 * 3 and cube.positions.max() == 2
