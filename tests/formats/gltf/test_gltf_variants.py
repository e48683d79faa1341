import paper
import pytest
from gltf_files import Gltf

import renderer as r
from renderer.errors import SettingError
from renderer.scene.material_variants import material_drawn

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
VARIANTS = "KHR_materials_variants"


@pytest.fixture
def model(write):
    """Three red triangles. In spring the first turns green; in winter it and the second, blue."""
    materials = [
        {
            "pbrMetallicRoughness": {"baseColorFactor": [*color, 1]},
            "extensions": {"KHR_materials_unlit": {}},
        }
        for color in (RED, GREEN, BLUE)
    ]
    names = [{"name": "spring"}, {"name": "winter"}]
    gltf = Gltf(materials=materials, extensions={VARIANTS: {"variants": names}})
    spring, winter = {"material": 1, "variants": [0]}, {"material": 2, "variants": [1, 7]}
    for z, mappings in enumerate(([spring, winter], [winter], [])):
        primitive = {"material": 0, "extensions": {VARIANTS: {"mappings": mappings}}}
        gltf.node(mesh=gltf.mesh(primitive), translation=[0, 0, -z])
    return write("seasons.glb", gltf.glb())


@pytest.mark.parametrize(
    ("variant", "colors"),
    [(None, [RED] * 3), ("spring", [GREEN, RED, RED]), (1, [BLUE, BLUE, RED])],
)
def test_each_primitive_takes_its_own_mapping(model, variant, colors):
    obj = r.Object(r.load(model), material_variant=variant)
    assert obj.mesh.problems == []
    assert [material_drawn(obj, part.material).diffuse for part in obj.mesh.parts] == colors


def test_a_change_of_variant_is_drawn_probed_and_saved(offscreen, model, tmp_path):
    scene = paper.head_on(r.Object(r.load(model)), background=0)
    assert tuple(paper.linear(offscreen, scene)[12, 18, :3]) == RED
    scene.objects[0].material_variant = "winter"
    assert tuple(paper.linear(offscreen, scene)[12, 18, :3]) == BLUE
    name = r.probe(scene, 18, 12, offscreen=offscreen).material
    assert scene.objects[0].mesh.materials[name].diffuse == BLUE
    for path in (model, None):  # with no file, the mesh is saved as an OBJ
        scene.objects[0].mesh.path = path
        r.save_scene(scene, tmp_path / "saved.toml")
        saved = r.load_scene(tmp_path / "saved.toml")
        assert tuple(paper.linear(offscreen, saved)[12, 18, :3]) == BLUE


def test_a_variant_that_it_lacks_is_an_error_that_lists_them(offscreen, model):
    with pytest.raises(SettingError, match="its variants are 0 'spring', 1 'winter'"):
        offscreen.render(r.Scene(r.Object(r.load(model), material_variant="summer")))
