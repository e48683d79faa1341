import numpy as np
import pytest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def colours(mesh):
    return [
        part.material is not None and mesh.materials[part.material].diffuse[0]
        for part in mesh.parts
    ]


@pytest.mark.parametrize(
    ("defined", "used"),
    [
        ("dark wood", "dark wood"),
        ('"dark wood"', "dark wood"),
        ("dark wood", "'dark wood'"),
        ("dark_wood", "Dark Wood"),
        ("Material #25", "Material #25"),
        ("wood", "wood #the table"),
        ("", ""),
    ],
)
def test_names(read_library, defined, used):
    mesh = read_library(
        f"newmtl dark\nKd 0\nnewmtl {defined}\nKd 0.5\nnewmtl Material\nKd 1\n", used
    )
    assert (colours(mesh), mesh.problems) == ([0.5], [])


@pytest.mark.parametrize(
    "statements",
    [
        "mtllib my lib.mtl\nmtllib b.mtl",
        "mtllib my lib.mtl b.mtl",
        'mtllib "my lib.mtl" "b.mtl"',
        "mtllib my\\ lib.mtl .\\B.MTL",
    ],
)
def test_several_libraries_and_the_first_definition_wins(read, write, statements):
    write("my lib.mtl", "newmtl a\nKd 0.25\n")
    write("b.mtl", "newmtl a\nKd 1\nnewmtl b\nKd 0.5\n")
    mesh = read(f"{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n{statements}\n")
    assert (colours(mesh), mesh.problems) == ([0.25, 0.5], [])


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cp1252", ("Tür", "Tör")),
        ("cp1251", ("дерево", "стекло")),
        ("cp932", ("木目", "金属")),
        ("gbk", ("木头", "玻璃")),
        ("cp1250", ("dřevo", "kůže")),
        ("cp949", ("나무", "유리")),
        ("cp950", ("木頭", "金屬")),
    ],
)
@pytest.mark.parametrize("model_is_unicode", [False, True])
def test_names_in_a_code_page_find_their_materials_and_files(
    read, write, page, names, model_is_unicode
):
    for shade, name in enumerate(names):
        write(f"{name}.png", np.full((1, 1), shade, np.uint8))
    write(
        "model.mtl", "".join(f"newmtl {name}\nmap_Kd {name}.png\n" for name in names).encode(page)
    )
    text = "mtllib model.mtl\n" + TRIANGLE + "".join(f"usemtl {name}\nf 1 2 3\n" for name in names)
    mesh = read(text.encode("utf-8" if model_is_unicode else page))
    assert [mesh.materials[part.material].diffuse_map.pixels.item() for part in mesh.parts] == [
        0,
        1,
    ]


def test_a_missing_library_is_one_warning_and_is_watched_for(read, folder):
    mesh = read(f"mtllib gone.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n")
    assert mesh.problems == [f"{folder / 'model.obj'}: material library 'gone.mtl' was not found"]
    assert mesh.sources == [folder / "model.obj", folder / "gone.mtl"]
    assert colours(mesh) == [False, False]


def test_a_library_that_was_renamed_with_its_model_is_found(read, write):
    write("model.mtl", "newmtl a\nKd 0.5\n")
    assert colours(read(f"mtllib untitled.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\n")) == [0.5]


def test_a_missing_material_is_one_warning(read_library):
    mesh = read_library("newmtl a\nKd 1\n", "b")
    (problem,) = mesh.problems
    assert problem.endswith("no library defines the material 'b'")
    assert colours(mesh) == [False]


def test_a_missing_texture_is_one_warning_and_leaves_no_black_model(read_library, folder):
    mesh = read_library("newmtl a\nKd 0 0 0\nmap_Ka gone.png\nmap_Kd gone.png\nbump gone.png\n")
    assert mesh.problems == [f"{folder / 'model.mtl'}:4: texture 'gone.png' was not found"]
    assert mesh.sources[1:] == [folder / "model.mtl", folder / "gone.png"]
    assert colours(mesh) == [0.7]


def test_a_library_that_is_an_lfs_pointer_is_named_as_one(read_library):
    (problem,) = read_library("version https://git-lfs.github.com/spec/v1\n").problems
    assert "Git LFS pointer" in problem


@pytest.mark.parametrize(("library", "used"), [("newmtl a\n", "a"), ("newmtl a\nnewmtl b\n", None)])
def test_a_librarys_only_material_is_for_a_model_that_names_none(read, write, library, used):
    write("model.mtl", library)
    assert read("mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").parts[0].material == used


def test_tinkercads_colours_are_srgb_and_lit(read_library):
    library = "# Color definition for Tinkercad Obj File 2015\n\nnewmtl a\nKd 1 0.5 0\nillum 0.0\n"
    material = read_library(library).materials["a"]
    assert (material.diffuse, material.unlit) == (pytest.approx((1, 0.214041, 0), abs=1e-6), False)
