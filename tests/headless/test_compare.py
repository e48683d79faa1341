import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS, lighting_models
from renderer.headless.variants import variants_named

SPHERE, TOON, RIM = (
    ASSETS / "models" / "sphere.obj",
    *(SHADERS / "examples" / name for name in ("toon.glsl", "rim.frag")),
)


def cells(sheet, columns, rows):
    return [
        np.hsplit(row, columns)[k][:48]
        for row in np.vsplit(np.asarray(sheet), rows)
        for k in range(columns)
    ]


def test_the_whole_grid_holds_what_render_draws(cli, offscreen):
    assert cli("render", SPHERE, "--compare", "all", "--size", "64x48", "-o", "grid.png")[0] == 0
    pairs = [
        (shading, lighting)
        for lighting in lighting_models()
        for shading in ("flat", "gouraud", "phong")
    ]
    for cell, (shading, lighting) in zip(
        cells(Image.open("grid.png"), 3, len(pairs) // 3), pairs, strict=True
    ):
        scene = r.Scene(r.load(SPHERE), shading=shading, lighting=lighting, size=(64, 48))
        assert np.array_equal(cell, offscreen.render(scene).image)


def test_a_variant_replaces_what_the_scene_and_its_objects_chose(offscreen):
    mesh = r.load(SPHERE)
    scene = r.Scene(
        r.Object(mesh, shading="flat"), frag=RIM, parameters={"u_Bands": 2}, size=(64, 48)
    )
    sheet = r.compare(scene, ["gouraud", TOON, f"phong+{RIM}"], offscreen=offscreen).image
    expected = (
        {"shading": "gouraud"},
        {"shading": "flat", "lighting": TOON, "parameters": {"u_Bands": 2}},
        {"frag": RIM},
    )
    for cell, settings in zip(cells(sheet, 3, 1), expected, strict=True):
        assert np.array_equal(
            cell, offscreen.render(r.Scene(mesh, size=(64, 48), **settings)).image
        )
    assert (scene.frag, scene.objects[0].shading) == (RIM, "flat")


def test_a_shader_reaches_an_object_that_has_a_lighting_of_its_own(offscreen):
    mesh = r.load(SPHERE)
    sheet = r.compare(
        r.Scene(r.Object(mesh, lighting="ggx"), size=(64, 48)), ["flat", RIM], offscreen=offscreen
    ).image
    assert np.array_equal(
        cells(sheet, 2, 1)[1], offscreen.render(r.Scene(mesh, size=(64, 48), frag=RIM)).image
    )


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("Gouraud, phong", ["Gouraud shading", "Phong shading"]),
        ("phong,blinn_phong", ["phong lighting", "blinn-phong lighting"]),
        (
            "flat+phong,phong+phong",
            ["Flat shading, phong lighting", "Phong shading, phong lighting"],
        ),
    ],
)
def test_phong_is_a_shading_unless_its_company_says_otherwise(names, labels):
    assert [variant.label for variant in variants_named(names)] == labels


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["flat,gourad"], 1, "did you mean 'gouraud'"),
        (["flat,gone.frag"], 1, "gone.frag: no such shader file"),
        (["flat"], 1, "expected 2 to 64 variants, not 1"),
        (["+".join(["lightings"] * 40)], 1, "expected 2 to 64 variants"),
        ([f"flat,{TOON}", "--set", "u_Band=2"], 1, "did you mean 'u_Bands'"),
        (["--pass", "depth"], 2, "--compare writes a picture"),
    ],
)
def test_a_bad_comparison_is_one_line(cli, tmp_path, words, status, cause):
    found, _, error = cli("render", SPHERE, "-o", "sheet.png", "--compare", *words)
    assert (found, error.count("\n"), list(tmp_path.iterdir())) == (
        status,
        1,
        [],
    ) and cause in error
