import os
import pickle

import numpy as np
import pytest

import renderer as r
from renderer.formats.models.model_files import ModelFiles

PIXEL = np.zeros((1, 1, 3), np.uint8)


@pytest.fixture
def texture(read_library):
    """Return the path of the picture that a name leads to, or else the problem."""

    def texture(name, **options):
        mesh = read_library(f"newmtl a\nmap_Kd {name}\n", **options)
        found = mesh.materials["a"].diffuse_map
        return found.path if found else "\n".join(mesh.problems)

    return texture


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("maps\\wood.png", "maps/wood.png"),
        (".\\\\maps\\\\wood.png", "maps/wood.png"),
        ("MAPS/Wood.PNG", "maps/wood.png"),
        ("../shared/wood.png", "../shared/wood.png"),
        ("C:\\Users\\kim\\Desktop\\wood.png", "wood.png"),
        ("C:\\work\\bark\\wood.png", "bark/wood.png"),
        ("/Volumes/work/wood.png", "wood.png"),
        ("//bark/wood.png", "bark/wood.png"),
        ("wood.png", "Textures/wood.png"),
        ("wood.png", "../textures/wood.png"),
    ],
)
def test_a_file_that_lies_with_the_model_is_found(texture, write, name, place):
    path = write(place, PIXEL)
    assert texture(name).samefile(path)


def test_paths_are_relative_to_the_file_that_names_them(read, write):
    write("wood.png", PIXEL)
    meant = write("lib/wood.png", PIXEL)
    write("lib/a.mtl", "newmtl a\nmap_Kd wood.png\n")
    mesh = read("mtllib lib/a.mtl\nusemtl a\nv 0 0 0\np 1\n")
    assert mesh.materials["a"].diffuse_map.path == meant


@pytest.mark.parametrize("absolute", [False, True])
def test_a_file_elsewhere_is_read_only_with_assets(texture, write, absolute):
    path = write("../../private/photo.png", PIXEL).resolve()
    name = path if absolute else "../../private/photo.png"
    assert "--assets" in texture(name)
    assert texture(name, assets=[path.parent]) == path


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_that_lead_out_and_pipes_are_not_read(texture, write, folder):
    outside = write("../../private/photo.png", PIXEL).resolve()
    (folder / "link.png").symlink_to(outside)
    (folder / "door").symlink_to(outside.parent)
    os.mkfifo(folder / "pipe.png")
    assert "--assets" in texture("link.png")
    assert "--assets" in texture("door/photo.png")
    assert "not a regular file" in texture("pipe.png")


def test_the_folder_above_is_closed_when_it_is_the_home_folder(texture, write, folder, monkeypatch):
    write("../photo.png", PIXEL)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder.parent))
    assert "--assets" in texture("../photo.png")


def test_the_folder_above_is_closed_when_it_is_the_root(write, folder):
    picture = write("photo.png", PIXEL)
    files = ModelFiles(folder.parents[-1] / "no such folder" / "model.obj")
    assert files.find(str(picture), files.folder) is None


@pytest.mark.parametrize("name", ["\\\\host.invalid\\share\\a.png", "https://host.invalid/a.png"])
def test_a_network_path_is_named_as_one(texture, name):
    assert "network path" in texture(name)


def test_a_name_too_long_for_the_disk_is_only_missing(texture):
    assert "was not found" in texture("x" * 5000)


def test_a_problem_has_a_kind_whatever_its_words_and_keeps_it_when_pickled(tmp_path):
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nf 1 2\ntexture 1\n"
    )
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd a; ignored b.png\nmap_Ks broken.png\n")
    (tmp_path / "broken.png").write_text("not a picture")
    with pytest.warns(r.RendererWarning):
        mesh = pickle.loads(pickle.dumps(r.load(tmp_path / "a.obj")))
    by_kind = {problem.kind: problem for problem in mesh.problems}
    assert len(mesh.problems) == 4
    assert "ignored b.png" in by_kind["missing"]
    assert "broken.png" in by_kind["unreadable"]
    assert "'texture'" in by_kind["ignored"]
    assert "fewer than 3 corners" in by_kind["faulty"]
