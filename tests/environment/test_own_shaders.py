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


TWO_HIGHLIGHTS = """
#include "lib/reflection.glsl"
float peak(vec3 N, vec3 L, vec3 V, float n) {
    return (n + 8.0) / 8.0 * lobe(dot(N, halfway(L, V)), n) * dot(N, L);
}
vec3 second_highlight(vec3 N, vec3 L, vec3 V, Material m) {
    return SHARE * peak(N, L, V, 2000.0);
}
Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 wide = m.specular * peak(N, L, V, m.shininess);
    return Reflection(vec3(0.0), wide + second_highlight(N, L, V, m));
}
"""


@pytest.mark.parametrize(
    "header", ["#define SHARE vec3(0.3)", "#define SECOND_HIGHLIGHT\n#define SHARE m.diffuse"]
)
def test_a_second_highlight_stays_sharp(offscreen, ball, sky, tmp_path, header):
    """Head on, it sees a small bright patch, of which the wide highlight sees almost nothing."""
    (tmp_path / "two.glsl").write_text(header + TWO_HIGHLIGHTS)
    patch = sky(lambda d: 1.0 * (d[..., 2:] > np.cos(0.3)))
    material = {"diffuse": 0.3, "specular": 0.3, "shininess": 4}
    scene = ball(material, lighting=tmp_path / "two.glsl", environment=patch.path, size=(65, 65))

    def term(L):
        NoH = paper.unit(L + np.array([0, 0, 1]))[..., 2]
        return sum(0.3 * (n + 8) / 8 * NoH**n for n in (4, 2000)) * np.maximum(L[..., 2], 0)

    found = paper.linear(offscreen, scene)[32, 32, :3]
    assert found == pytest.approx(patch.reflected(term), rel=0.15)
