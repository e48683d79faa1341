import numpy as np
import paper
import pytest

import renderer as r

D = paper.unit([0.3, -0.5, 0.8])
AT = "vec3({}, {}, {})".format(*D)


def drawn(offscreen, tmp_path, text, **settings):
    (tmp_path / "a.frag").write_text(f"#version 330 core\n{text}")
    return paper.linear(offscreen, r.Scene(frag=tmp_path / "a.frag", size=(2, 2), **settings))[
        0, 0, :3
    ]


@pytest.mark.parametrize(
    ("name", "lod", "kept"),
    [
        ("u_Environment", 0, 1),
        ("environmentMap", 0, 1),
        ("anything", 0, 1),
        ("irradianceMap", 0, 2 / 3),
        ("prefilterMap", 0, 1),
        ("u_cubeMap", 4, 2 / 3),
    ],
)
def test_the_cube_maps(offscreen, sky, tmp_path, recwarn, name, lod, kept):
    """The cosine lobe keeps two thirds of a radiance that is linear in the direction."""
    text = f"#pragma renderer linear\nuniform samplerCube {name};"
    text += f"out vec4 c; void main() {{ c = textureLod({name}, {AT}, {lod}); }}"
    found = drawn(
        offscreen,
        tmp_path,
        text,
        environment=sky(lambda d: 1 + d).path,
        environment_rotate=40,
        environment_intensity=3,
    )
    assert found == pytest.approx(3 * (1 + kept * D @ paper.rotation([0, 40, 0])), abs=0.03)


def test_glslviewers_harmonics(offscreen, sky, tmp_path):
    linear_bands = (
        f"0.282095 * SCENE_SH_ARRAY[0] + 0.488603 * mat3(-u_SH[3], -u_SH[1], u_SH[2]) * {AT}"
    )
    text = f"#pragma renderer linear\nout vec3 c; void main() {{ c = {linear_bands}; }}"
    assert drawn(offscreen, tmp_path, text, environment=sky(lambda d: 1 + d).path) == pytest.approx(
        1 + 2 / 3 * D, abs=0.02
    )


def test_the_brdf_table_of_a_mirror_is_schlicks_term(offscreen, tmp_path):
    text = "#pragma renderer linear\nuniform sampler2D brdfLUT;"
    text += "out vec4 c; void main() { c = texture(brdfLUT, vec2(0.3, 0)); }"
    assert drawn(offscreen, tmp_path, text)[:2] == pytest.approx([1 - 0.7**5, 0.7**5], abs=0.01)


def test_a_skybox_shader_surrounds_the_eye_and_shows_the_map_as_a_picture(
    offscreen, sky, ball, tmp_path
):
    vert = """in vec3 aPos; out vec3 TexCoords; uniform mat4 projection, view;
    void main() { TexCoords = aPos; gl_Position = (projection * view * vec4(aPos, 1.0)).xyww; }"""
    frag = (
        "in vec3 TexCoords; uniform samplerCube skybox; out vec4 c; "
        "void main() { c = texture(skybox, TexCoords); }"
    )
    for name, text in (("a.vert", vert), ("a.frag", frag)):
        (tmp_path / name).write_text(f"#version 330 core\n{text}")
    camera = r.Camera(eye=(1, 2, 3), target=(0, 0, 0))
    scene = ball(
        {},
        vert=tmp_path / "a.vert",
        frag=tmp_path / "a.frag",
        environment=sky(lambda d: 0.5 + d / 3).path,
    )
    found = paper.linear(offscreen, scene.replace(camera=camera))[:, :, :3]
    assert found == pytest.approx(0.5 + paper.rays(camera, (32, 32))[1] / 3, abs=0.01)
    assert np.isfinite(found).all()
