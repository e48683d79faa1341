import numpy as np
import paper
import pytest
from gltf_files import Gltf
from numpy.testing import assert_allclose

import renderer as r

TEXELS = np.array([[[10, 20, 30, 100], [10, 20, 30, 200]]], np.uint8)
MAP = {"index": 0}


@pytest.fixture
def load(read, write):
    def load(material, attributes=None, **more):
        write("t.png", TEXELS)
        gltf = Gltf(
            **{"materials": [material], "textures": [{"source": 0}], "images": [{"uri": "t.png"}]}
            | more
        )
        gltf.node(mesh=gltf.mesh({"material": 0}, **attributes or {}))
        mesh = read(gltf.glb(), "a.glb")
        return mesh, *mesh.materials.values()

    return load


@pytest.mark.parametrize(
    ("mode", "opacity", "channels"), [("OPAQUE", 1, 3), ("MASK", 1, 4), ("BLEND", 0.8, 4)]
)
def test_factors_are_exact_and_each_map_takes_its_channel(load, mode, opacity, channels):
    pbr = {"baseColorFactor": [1, 0.123, 0, 0.8], "roughnessFactor": 0.5, "metallicFactor": 0}
    pbr |= {"baseColorTexture": MAP, "metallicRoughnessTexture": MAP}
    more = {
        "normalTexture": MAP | {"scale": 2},
        "occlusionTexture": MAP | {"strength": 0.5},
        "alphaCutoff": 0.4,
    }
    mesh, found = load({"name": "leaf", "alphaMode": mode, "pbrMetallicRoughness": pbr, **more})
    assert list(mesh.materials) == ["leaf"]
    assert (found.diffuse, found.opacity, found.roughness, found.metallic) == (
        (1, 0.123, 0),
        opacity,
        0.5,
        0,
    )
    assert (found.alpha_mode, found.alpha_cutoff, found.cull) == (mode.lower(), 0.4 / 0.8, "back")
    assert found.diffuse_map.pixels.tolist() == TEXELS[:, :, :channels].tolist()
    assert [
        own.pixels[0, 0, 0]
        for own in (found.occlusion_map, found.roughness_map, found.metallic_map)
    ] == [
        10,
        20,
        30,
    ]
    assert (found.normal_map.strength, found.occlusion_map.strength) == (2, 0.5)


def test_extensions_of_materials(load):
    extensions = {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4},
        "KHR_materials_transmission": {"transmissionFactor": 0.9, "transmissionTexture": MAP},
        "KHR_materials_ior": {"ior": 1.33},
    }
    mesh, found = load(
        {"emissiveFactor": [1, 0.5, 0], "doubleSided": True, "extensions": extensions}
    )
    assert (found.emissive, found.transmission, found.ior, found.cull) == (
        (4, 2, 0),
        0.9,
        1.33,
        "none",
    )
    assert (found.transmission_map.pixels.tolist(), mesh.problems) == ([[[10], [10]]], [])
    _, unlit = load({"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_unlit": {}}})
    assert (unlit.unlit, unlit.emissive) == (True, (0, 0, 0))


@pytest.mark.parametrize(("diffuse", "specular", "metallic"), [(0.5, 0.04, 0), (0, 0.5, 1)])
def test_specular_glossiness(load, diffuse, specular, metallic):
    given = {
        "diffuseFactor": [*[diffuse] * 3, 1],
        "specularFactor": [specular] * 3,
        "glossinessFactor": 0.75,
    }
    _, found = load({"extensions": {"KHR_materials_pbrSpecularGlossiness": given}})
    assert (*found.diffuse, found.metallic, found.roughness) == pytest.approx(
        [0.5] * 3 + [metallic, 0.25], abs=1e-4
    )


def test_samplers_and_webp(load, write):
    write("t.webp", TEXELS[:, :, :3].repeat(3, axis=0))
    _, found = load(
        {"pbrMetallicRoughness": {"baseColorTexture": MAP}, "normalTexture": {"index": 1}},
        textures=[{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}, {"source": 0}],
        images=[{"uri": "t.png"}, {"uri": "t.webp"}],
        samplers=[{"magFilter": 9728, "minFilter": 9728, "wrapS": 33648, "wrapT": 33071}],
    )
    color = found.diffuse_map
    assert (color.pixels.shape, color.wrap, color.mipmaps) == (
        (3, 2, 3),
        ("mirror", "clamp"),
        False,
    )
    assert (found.filter, color.filter, found.normal_map.filter) == ("nearest", None, "linear")


def test_a_transform_reads_the_texel_that_the_specification_does(load):
    transform = {"offset": [0.1, 0.2], "rotation": 0.5, "scale": [2, 3], "texCoord": 2}
    reference = MAP | {"extensions": {"KHR_texture_transform": transform}}
    mesh, found = load(
        {"emissiveTexture": reference}, {"TEXCOORD_0": [[0, 0]] * 3, "TEXCOORD_2": [[0.3, 0.4]] * 3}
    )
    cos, sin = np.cos(0.5), np.sin(0.5)
    right, down = 0.1 + cos * 0.6 + sin * 1.2, 0.2 - sin * 0.6 + cos * 1.2
    uvs = (mesh.uvs, mesh.uvs1)[found.emissive_map.uv_set]
    assert_allclose(found.emissive_map.map_from_uv @ (*uvs[0], 1), (right, 1 - down), atol=1e-6)


def test_a_missing_picture_and_ignored_extensions_are_warnings(load):
    material = {"normalTexture": MAP, "extensions": {"KHR_materials_dispersion": {}}}
    mesh, _ = load(
        material, images=[{"uri": "gone.png"}], extensionsUsed=["KHR_materials_ior", "KHR_xmp"]
    )
    extensions, picture = mesh.problems
    assert extensions.endswith("ignored the glTF extensions KHR_xmp, KHR_materials_dispersion")
    assert "'gone.png' was not found" in picture


def test_the_material_extensions_become_settings(load):
    given = {
        "clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessTexture": MAP},
        "sheen": {"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessTexture": MAP},
        "specular": {"specularFactor": 0.25, "specularColorFactor": [2, 1, 1]},
        "anisotropy": {"anisotropyStrength": 0.75, "anisotropyRotation": np.pi / 2},
        "iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 900},
        "transmission": {"transmissionFactor": 1},
        "volume": {"thicknessFactor": 2, "attenuationDistance": 3},
    }
    mesh, found = load({"extensions": {f"KHR_materials_{key}": own for key, own in given.items()}})
    assert mesh.problems == []
    assert (found.clearcoat, found.sheen) == (0.5, (1, 0.5, 0))
    assert (found.specular_strength, found.specular_tint) == (0.25, (2, 1, 1))
    assert (found.anisotropy, found.anisotropy_rotate) == (0.75, 90)
    assert found.iridescence_thickness == (100, 900)
    assert (found.thin, found.thickness, found.attenuation_distance) == (False, 2, 3)
    assert found.clearcoat_roughness_map.pixels.ravel().tolist() == [20, 20]  # green
    assert found.sheen_roughness_map.pixels.ravel().tolist() == [100, 200]  # alpha


@pytest.mark.parametrize(("alpha", "coverage"), [(0.4, 0), (0.6, 1)])
def test_a_mask_needs_no_texture(offscreen, load, alpha, coverage):
    factors = {"baseColorFactor": [1, 1, 1, alpha]}
    mesh, _ = load({"alphaMode": "MASK", "pbrMetallicRoughness": factors})
    scene = paper.head_on(mesh, r.Object(paper.square(), scale=0.1, translate=(-0.8, 0, 0)))
    assert paper.linear(offscreen, scene)[12, 18, 3] == coverage
