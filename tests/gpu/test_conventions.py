"""Shaders in the styles of other tools and tutorials.

Each lights the same object by Lambert's law.
"""

import numpy as np
import paper
import pytest

import renderer as r


def lambert(color, light):
    return f"vec4(0.1 + {color} * max(dot(normalize(n), normalize({light} - p)), 0.0), 1.0)"


STYLES = {
    "ours": (
        """#version 330 core
        in vec3 a_Position, a_Normal; out vec3 p, n;
        uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix; uniform mat3 u_NormalMatrix;
        void main() { p = (u_ModelMatrix * vec4(a_Position, 1)).xyz; n = u_NormalMatrix * a_Normal;
            gl_Position = u_ProjectionMatrix * u_ViewMatrix * vec4(p, 1); }""",
        f"""#version 330 core
        in vec3 p, n; out vec4 anything; uniform vec3 u_LightPosition, u_LightColor;
        void main() {{ anything = {lambert("u_LightColor", "u_LightPosition")}; }}""",
    ),
    "WebGL Programming Guide": (
        """attribute vec4 a_Position; attribute vec4 a_Normal; varying vec3 p, n;
        uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjMatrix, u_NormalMatrix;
        void main() { p = vec3(u_ModelMatrix * a_Position); n = vec3(u_NormalMatrix * a_Normal);
            gl_Position = u_ProjMatrix * u_ViewMatrix * u_ModelMatrix * a_Position; }""",
        f"""#ifdef GL_ES
        precision mediump float;
        #endif
        varying vec3 p, n; uniform vec3 u_LightPosition, u_LightColor;
        void main() {{ gl_FragColor = {lambert("u_LightColor", "u_LightPosition")}; }}""",
    ),
    "LearnOpenGL": (
        """#version 330 core
        layout (location = 0) in vec3 aPos; layout (location = 1) in vec3 aNormal; out vec3 p, n;
        uniform mat4 model, view, projection;
        void main() { p = vec3(model * vec4(aPos, 1.0));
        n = mat3(transpose(inverse(model))) * aNormal;
            gl_Position = projection * view * vec4(p, 1.0); }""",
        f"""#version 330 core
        struct Light {{ vec3 position, ambient, diffuse, specular; }};
        struct Material {{ vec3 ambient, diffuse, specular; float shininess; }};
        uniform Light light; uniform Material material; in vec3 p, n; out vec4 FragColor;
        void main() {{
            FragColor = {lambert("light.diffuse * material.diffuse", "light.position")}; }}""",
    ),
    "three.js": (
        """#version 300 es
        precision highp float;
        in vec3 position; in vec3 normal; out vec3 p, n;
        uniform mat4 modelViewMatrix, projectionMatrix; uniform mat3 normalMatrix;
        void main() { p = (modelViewMatrix * vec4(position, 1.0)).xyz; n = normalMatrix * normal;
            gl_Position = projectionMatrix * vec4(p, 1.0); }""",
        f"""#version 300 es
        precision highp float;
        in vec3 p, n; out highp vec4 pc_fragColor; uniform mat4 viewMatrix;
        void main() {{
            pc_fragColor = {lambert("vec3(0.8, 0.6, 0.4)", "(viewMatrix * vec4(3, 4, 5, 1)).xyz")};
        }}""",
    ),
    "glslViewer": (
        """attribute vec4 a_position; attribute vec3 a_normal; varying vec3 p, n;
        uniform mat4 u_modelMatrix, u_modelViewProjectionMatrix;
        void main() { p = (u_modelMatrix * a_position).xyz;
            n = mat3(u_modelMatrix) * (a_normal / vec3(1.69, 0.36, 0.81));
            gl_Position = u_modelViewProjectionMatrix * a_position; }""",
        f"""varying vec3 p, n; uniform vec3 u_light, u_lightColor;
        void main() {{ gl_FragColor = {lambert("u_lightColor", "u_light")}; }}""",
    ),
    "moderngl-window": (
        """#version 330
        in vec3 in_position, in_normal; out vec3 p, n; uniform mat4 m_model, m_cam, m_proj;
        void main() { p = (m_model * vec4(in_position, 1)).xyz;
        n = inverse(transpose(mat3(m_model))) * in_normal;
            gl_Position = m_proj * m_cam * vec4(p, 1); }""",
        f"""#version 330
        in vec3 p, n; out vec4 fragColor; uniform sampler2D texture0;
        void main() {{ vec3 white = texture(texture0, vec2(0)).rgb;
            fragColor = {lambert("white * vec3(0.8, 0.6, 0.4)", "vec3(3, 4, 5)")}; }}""",
    ),
}


def scene_with(tmp_path, **sources):
    obj = r.Object(
        paper.ball()[0], scale=(1.3, 0.6, 0.9), rotate=(25, 40, -15), material=r.Material(diffuse=1)
    )
    for stage, text in sources.items():
        (tmp_path / f"mine.{stage}").write_text(text)
    return r.Scene(
        obj,
        lights=[r.PointLight(position=(3, 4, 5), color=(0.8, 0.6, 0.4))],
        camera=r.Camera(eye=(0.5, 1, 5), target=(0, 0, 0)),
        size=(96, 96),
        samples=0,
        background="transparent",
        **{stage: tmp_path / f"mine.{stage}" for stage in sources},
    )


def surface(scene):
    positions, normals = paper.placed(scene.objects[0])
    triangles = scene.objects[0].mesh.triangles
    origins, directions = paper.rays(scene.camera, scene.size)
    hits = paper.cast(origins, directions, positions[triangles])
    P, n = (
        (values[triangles[hits.triangle]] * hits.weights[..., None]).sum(-2)
        for values in (positions, normals)
    )
    inside = (
        (hits.triangle >= 0)
        & paper.interior(hits.triangle // 2)
        & (paper.dot(n, directions)[..., 0] < -0.3)
    )
    assert inside.sum() > 500
    return P[inside], n[inside], hits, inside


@pytest.mark.parametrize("style", STYLES)
def test_a_pair_runs_unchanged_and_shows_as_written(offscreen, tmp_path, style):
    scene = scene_with(tmp_path, vert=STYLES[style][0], frag=STYLES[style][1])
    P, _, hits, inside = surface(scene)
    obj = scene.objects[0]
    # These shaders do not normalise at the vertices.
    normals = obj.mesh.normals @ np.linalg.inv(paper.rotation(obj.rotate) @ np.diag(obj.scale))
    N = paper.unit(
        (normals[obj.mesh.triangles[hits.triangle]] * hits.weights[..., None]).sum(-2)[inside]
    )
    written = 0.1 + np.array([0.8, 0.6, 0.4]) * np.maximum(
        paper.dot(N, paper.unit((3, 4, 5) - P)), 0
    )
    assert np.abs(offscreen.render(scene).image[inside][:, :3] - 255 * written).max() < 1.5


def test_a_minimal_version_420_pair_draws_a_white_silhouette(offscreen, tmp_path):
    vert = """#version 420
    in vec3 Vertex; uniform mat4 ModelMatrix, ViewMatrix, ProjectionMatrix;
    void main() {
        gl_Position = ProjectionMatrix * ViewMatrix * ModelMatrix * vec4(Vertex, 1.0); }"""
    scene = scene_with(
        tmp_path,
        vert=vert,
        frag="#version 420\nout vec4 Output1;\nvoid main() { Output1 = vec4(1); }",
    )
    with offscreen.current() as gpu:
        newest = gpu.programs.glsl_version
    if newest < 420:
        with pytest.raises(
            r.ShaderError, match=f"needs GLSL 420, and the driver's newest version is {newest}"
        ):
            offscreen.render(scene)
        return
    hit = surface(scene)[2].triangle >= 0
    assert (offscreen.render(scene).image == 255 * hit[..., None])[paper.interior(hit)].all()


@pytest.mark.parametrize(
    ("declaration", "value", "expected"),
    [
        *(
            (f"uniform vec3 {name};", name, (0.5, 1, 5))
            for name in ("u_CameraPosition", "viewPos", "cameraPosition", "u_camera")
        ),
        *((f"uniform float {name};", f"vec3({name})", (2.5,) * 3) for name in ("u_Time", "u_time")),
        *(
            (f"uniform vec2 {name};", f"vec3({name}, 0)", (96, 96, 0))
            for name in ("u_Resolution", "u_resolution")
        ),
        (
            "uniform vec3 lightPos, lightColor, objectColor;",
            "lightPos * lightColor * objectColor",
            (2.4, 2.4, 2),
        ),
        ("uniform vec3 u_LightDirection;", "u_LightDirection", paper.unit((3, 4, 5))),
        ("uniform vec3 u_AmbientLight;", "u_AmbientLight", (0.1,) * 3),
        ("uniform mat3 u_normalMatrix;", "u_normalMatrix * vec3(0.5, 1, 5)", (0, 0, 26.25**0.5)),
        ("uniform float view = 0.5;", "vec3(view)", (0.5,) * 3),  # another type, so a parameter
        (
            "in vec4 v_Color; in vec2 v_TexCoord;",
            "v_Color.rgb + vec3(v_TexCoord, 0)",
            (1, 1, 1),
        ),  # the mesh has neither
    ],
)
def test_each_input_has_its_value(offscreen, request, tmp_path, declaration, value, expected):
    if "v_Color" in declaration:  # one value stands for every vertex
        request.getfixturevalue("whole_opengl")
    frag = (
        f"#version 330\n#pragma renderer linear\n{declaration}\nout vec3 c;\n"
        f"void main() {{ c = {value}; }}"
    )
    scene = scene_with(tmp_path, frag=frag).replace(time=2.5)
    assert paper.linear(offscreen, scene)[48, 48, :3] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("type_", ["vec3", "vec4"])
def test_a_fragment_shader_alone_gets_world_space_varyings(offscreen, tmp_path, type_):
    frag = f"#pragma renderer linear\nvarying {type_} v_Position; varying vec3 v_Normal;\n"
    scene = scene_with(
        tmp_path, frag=frag + "void main() { gl_FragColor = vec4(v_Position.xyz + v_Normal, 1.0); }"
    )
    P, n, _, inside = surface(scene)
    assert np.abs(paper.linear(offscreen, scene)[inside][:, :3] - (P + n)).max() < 0.003


@pytest.mark.parametrize("shading", ["gouraud", "phong"])
def test_a_vertex_shader_alone_is_lit_like_the_stock_one(offscreen, tmp_path, shading):
    vert = (
        "attribute vec4 a_Position; uniform mat4 u_MvpMatrix; "
        "void main() { gl_Position = u_MvpMatrix * a_Position; }"
    )
    scene = scene_with(tmp_path, vert=vert).replace(shading=shading)
    difference = np.abs(
        paper.linear(offscreen, scene) - paper.linear(offscreen, scene.replace(vert=None))
    )
    assert difference[surface(scene)[3]].max() < 0.003


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_a_lighting_file_works_under_every_shading(offscreen, tmp_path, shading):
    (tmp_path / "half.glsl").write_text(
        "uniform float u_Share = 1.0;\n"
        "Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {"
        "return Reflection(m.diffuse * dot(N, L) * u_Share, vec3(0)); }"
    )
    scene = scene_with(tmp_path).replace(shading=shading, ambient=0, lighting="lambert")
    mine = paper.linear(
        offscreen, scene.replace(lighting=tmp_path / "half.glsl", parameters={"u_Share": 0.5})
    )
    assert (
        mine[..., :3] == pytest.approx(paper.linear(offscreen, scene)[..., :3] / 2, abs=1e-5)
        and mine[..., 0].max() > 0.3
    )


def test_old_shaders_may_use_words_that_core_glsl_has_taken(offscreen, tmp_path):
    frag = """uniform sampler2D texture; varying vec2 v_TexCoord;
    float round(float x) { return 0.2; }
    void main() { vec4 sample = texture2D(texture, v_TexCoord);
    gl_FragData[0] = sample * round(1.0); }"""
    scene = scene_with(tmp_path, frag=frag).replace(
        parameters={"texture": np.full((1, 1, 3), 255, np.uint8)}
    )
    scene.objects[0].mesh = paper.square()  # which has texture coordinates
    assert tuple(offscreen.render(scene).image[48, 48]) == (51, 51, 51, 255)


def test_tangents_and_attributes_known_only_by_location(offscreen, tmp_path):
    (tmp_path / "t.vert").write_text(
        "#version 330\nlayout(location = 0) in vec3 where; in vec4 a_Tangent; out vec4 t; "
        "uniform mat4 u_MvpMatrix;\n"
        "void main() { t = a_Tangent; gl_Position = u_MvpMatrix * vec4(where, 1); }"
    )
    (tmp_path / "t.frag").write_text("#version 330\nin vec4 t; out vec4 c; void main() { c = t; }")
    scene = paper.head_on(paper.square(), vert=tmp_path / "t.vert", frag=tmp_path / "t.frag")
    assert tuple(offscreen.render(scene).image[16, 16]) == (255, 0, 0, 255)


def test_an_attribute_that_nothing_feeds_names_the_nearest(offscreen, tmp_path):
    scene = scene_with(
        tmp_path,
        vert="#version 330\n\nin vec4 a_Positon;\nvoid main() { gl_Position = a_Positon; }",
    )
    with pytest.raises(
        r.ShaderError,
        match=(
            r"mine\.vert:3: nothing feeds the attribute 'a_Positon'; "
            r"did you mean 'a_[Pp]osition'"
        ),
    ):
        offscreen.render(scene)


def test_alpha_is_blended_only_when_asked(offscreen, tmp_path):
    frag = "void main() { gl_FragColor = vec4(1.0, 1.0, 1.0, 0.5); }"
    assert offscreen.render(scene_with(tmp_path, frag=frag)).image[48, 48, 3] == 255
    assert (
        offscreen.render(scene_with(tmp_path, frag="#pragma renderer translucent\n" + frag)).image[
            48, 48, 3
        ]
        == 191
    )


def test_each_object_can_have_its_own_shader(offscreen, tmp_path):
    (tmp_path / "tint.frag").write_text(
        "uniform vec3 u_Tint; void main() { gl_FragColor = vec4(u_Tint, 1.0); }"
    )
    left, right = (
        r.Object(paper.square(), translate=(x, 0, 0), frag=tmp_path / "tint.frag") for x in (-1, 1)
    )
    right.parameters["u_Tint"] = "#0080ff"
    row = offscreen.render(paper.head_on(left, right, parameters={"u_Tint": (1, 0, 0)})).image[16]
    assert (tuple(row[4]), tuple(row[28])) == ((255, 0, 0, 255), (0, 128, 255, 255))
