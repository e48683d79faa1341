"""Guesses, `bind`, uniform blocks, and what is said about an input that nothing feeds."""

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import TEST_PICTURE
from renderer.glsl.meanings import inputs_for

HEAD = "#version 330\n#pragma renderer linear\n"
PLACED = (
    "in vec3 a_Position; uniform mat4 u_MvpMatrix; "
    "void main() { gl_Position = u_MvpMatrix * vec4(a_Position, 1);"
)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def build(declarations, value, vert=None, **settings):
        (tmp_path / "a.frag").write_text(
            f"{HEAD}{declarations}\nout vec3 c;\nvoid main() {{ c = vec3({value}); }}"
        )
        if vert:
            (tmp_path / "a.vert").write_text(f"#version 330\n{vert}")
        return paper.head_on(
            paper.square(), frag="a.frag", vert=vert and "a.vert", time=2.5, **settings
        )

    return build


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("declarations", "value", "settings", "expected"),
    [
        ("uniform float time;", "time", {}, 2.5),
        ("uniform float time = 4.0;", "time", {}, 4),
        ("uniform float time;", "time", {"parameters": {"time": 7}}, 7),
        ("uniform float clock;", "clock", {"bind": {"clock": "time"}}, 2.5),
        ("uniform float clock = 1.0;", "clock", {"bind": {"clock": "iTime"}}, 2.5),
        ("uniform vec3 spot;", "spot", {"bind": {"spot": "u_CameraPosition"}}, (0, 0, 1)),
        ("in vec3 up;", "up", {"bind": {"up": "a_Normal"}}, (0, 0, 1)),
        ("in vec3 up;", "up", {"bind": {"up": "v_Normal"}}, (0, 0, 1)),
        ("in Data { vec3 Normal; } given;", "given.Normal", {}, (0, 0, 1)),
        ("in Data { flat vec3 Normal; vec2 unread; };", "Normal", {}, (0, 0, 1)),
        (
            "uniform Frame { float time; float gain; };",
            "time * gain",
            {"parameters": {"gain": 2}},
            5,
        ),
        (
            "uniform Frame { mat4 view; vec2 k; } f;",
            "f.view[3].z * f.k, 0",
            {"parameters": {"k": 2}},
            (-2, -2, 0),
        ),
        ("uniform Frame { float gain; } f;", "f.gain", {"parameters": {"f.gain": 3}}, 3),
        ("uniform sampler2D s;", "texture(s, vec2(0))", {"bind": {"s": "white"}}, 1),
        (
            "uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;",
            "u_tex0Resolution, 0",
            {"parameters": {"u_tex0": np.zeros((3, 5, 3), np.uint8)}},
            (5, 3, 0),
        ),
    ],
)
def test_what_feeds_an_input(offscreen, scene, declarations, value, settings, expected):
    found = paper.linear(offscreen, scene(declarations, value, **settings))[16, 16, :3]
    assert found == pytest.approx(np.broadcast_to(expected, 3), abs=1e-3)


@pytest.mark.parametrize(
    "type_", ["float", "int", "vec2", "vec3", "vec4", "mat3", "mat4", "sampler2D"]
)
def test_every_input_on_offer_can_be_bound(offscreen, scene, type_):
    value = {"mat": "x[0][0]", "sam": "texture(x, vec2(0)).r", "vec": "x.x"}.get(type_[:3], "x")
    for input_ in inputs_for(type_):
        drawn = paper.linear(offscreen, scene(f"uniform {type_} x;", value, bind={"x": input_}))
        assert np.isfinite(drawn).all() and drawn[16, 16, 3] == 1


@pytest.mark.parametrize("kind", ["attribute", "varying"])
@pytest.mark.parametrize("type_", ["vec2", "vec3", "vec4"])
def test_every_input_on_offer_can_be_bound_per_vertex(offscreen, scene, kind, type_):
    vert = f"in {type_} x; out {type_} y; {PLACED} y = x; }}" if kind == "attribute" else None
    for input_ in inputs_for(type_, kind)[:9]:
        drawn = paper.linear(
            offscreen, scene(f"in {type_} y;", "y.x", vert, bind={"x" if vert else "y": input_})
        )
        assert np.isfinite(drawn).all() and drawn[16, 16, 3] == 1


def test_an_attributes_name_beats_its_location_and_bind_beats_both(offscreen, scene):
    made = scene(
        "in vec2 t;",
        "t, 0",
        f"layout(location = 1) in vec2 vertexUV; out vec2 t; {PLACED} t = vertexUV; }}",
    )
    assert paper.linear(offscreen, made)[0, 31, :2] == pytest.approx([63 / 64] * 2, abs=1e-3)
    made.bind = {"vertexUV": "a_Position"}
    assert paper.linear(offscreen, made)[0, 31, :2] == pytest.approx([31 / 32] * 2, abs=1e-3)


@pytest.mark.parametrize(
    ("matrices", "product"),
    [
        ("camMatrix, model", "camMatrix * model"),
        ("projectionMatrix, modelMatrix", "projectionMatrix * modelMatrix"),
        ("A", "A"),
        ("A, B", "A * B"),
        ("A, B, C", "A * B * C"),
        ("lens, view, placing", "lens * view * placing"),
    ],
)
def test_matrices_are_whatever_brings_a_vertex_to_clip_space(offscreen, scene, matrices, product):
    def drawn(vert):
        made = scene("", "1", vert).replace(camera=r.Camera(eye=(1, 2, 5), target=(0, 0, 0)))
        made.objects[0].update(rotate=(20, 30, 40), scale=(1, 0.5, 2))
        return offscreen.render(made, "id", image=False).id

    theirs = (
        f"in vec3 pos; uniform mat4 {matrices}; void main() {{ gl_Position = {product} * vec4(pos, "
        "1); }"
    )
    assert (drawn(theirs) != drawn(PLACED + "}")).sum() <= 1 < drawn(theirs).sum()


@pytest.mark.parametrize(
    ("helper", "value"),
    [
        ("", "dot(vec3(0, 0, 1), sunDir) + 0 * reflect(-sunDir, sunDir).x"),
        ("", "dot(vec3(0, 0, 1), -sunDir)"),
        (
            "float lit(vec3 n, vec3 lightDir) { return dot(n, -lightDir); }",
            "lit(vec3(0, 0, 1), sunDir)",
        ),
    ],
)
def test_a_lights_direction_points_the_way_that_the_shader_expects(offscreen, scene, helper, value):
    """These shaders have no normals, so measuring cannot tell, and the sign is read from use."""
    with pytest.warns(r.RendererWarning, match="the light makes no difference"):
        found = paper.linear(offscreen, scene(f"uniform vec3 sunDir; {helper}", value))
    assert found[16, 16, 0] == pytest.approx(1)


def test_each_object_gets_its_own_matrix_and_material(offscreen, scene):
    made = scene(
        "uniform mat4 M; uniform vec3 Kd, lightPos_modelspace;",
        "M[3].x, Kd.g, lightPos_modelspace.x",
    )
    made.lights = [r.PointLight(position=(3, 0, 1))]
    made.objects = [
        r.Object(paper.square(), scale=0.5, translate=(x, 0, 0), material=r.Material(diffuse=green))
        for x, green in ((-0.5, 0.25), (0.5, 0.75))
    ]
    found = paper.linear(offscreen, made)[16, [8, 24], :3]
    assert found == pytest.approx(np.array([[-0.5, 0.25, 7], [0.5, 0.75, 5]]), abs=0.01)


def test_a_black_picture_is_mentioned(offscreen, scene):
    with pytest.warns(r.RendererWarning, match="the picture is black"):
        offscreen.render(scene("", "0", background="white"))


def test_an_unset_sampler_shows_the_meshs_texture_or_the_test_picture(offscreen, scene):
    made = scene("uniform sampler2D tex;", "texelFetch(tex, ivec2(20, 20), 0)")
    corner = np.asarray(Image.open(TEST_PICTURE).convert("RGB"))[-21, 20]
    with pytest.warns(r.RendererWarning, match="one flat colour|tex is guessed to be"):
        assert np.abs(offscreen.render(made).image[16, 16, :3] - corner.astype(int)).max() <= 1
    made.objects[0].material = r.Material(diffuse_map=np.full((32, 32, 3), (10, 200, 90), np.uint8))
    with pytest.warns(r.RendererWarning, match="one flat colour|tex is guessed to be"):
        assert offscreen.render(made).image[16, 16, :3].tolist() == [10, 200, 90]


def test_an_unset_cube_map_shows_it_on_each_face(offscreen, scene):
    made = scene(
        "uniform samplerCube sky;", "texture(sky, vec3(1, 0, 0)) + texture(sky, vec3(0, 0, -1))"
    )
    made.objects[0].material = r.Material(diffuse_map=np.full((3, 5), 51, np.uint8))
    with pytest.warns(r.RendererWarning, match="'sky'.* --set sky=FOLDER"):
        assert paper.linear(offscreen, made)[16, 16, :3] == pytest.approx([0.4] * 3, abs=0.01)


@pytest.mark.parametrize(
    ("bind", "message"),
    [
        ({"x": "tiem"}, "a.frag:3: bind x: there is no input 'tiem'.*time"),
        ({"x": "u_ModelMatrix"}, "a float cannot hold world from object"),
        ({"x": "normals"}, "a uniform cannot hold normals"),
        ({"xx": "time"}, "no shader in use declares an input 'xx'"),
    ],
)
def test_a_wrong_binding_is_an_error(offscreen, scene, bind, message):
    with pytest.raises(r.ShaderError, match=message):
        offscreen.render(scene("uniform float x;", "x", bind=bind))


def test_bind_on_the_command_line_and_in_a_scene_file(cli, scene):
    r.save_scene(
        scene("uniform float a, b;", "a / 2.5, b / 2.5, 0", bind={"a": "time"}), "scene.toml"
    )
    assert cli("render", "scene.toml", "--bind", "b=u_Time", "-o", "out.png")[::2] == (0, "")
    assert Image.open("out.png").getpixel((16, 16))[:3] == (255, 255, 0)


def test_an_unfed_input_is_named_with_what_to_type(cli, scene):
    r.save_scene(
        scene("uniform float wobble; in vec2 v_TexCoord;", "v_TexCoord, wobble"), "scene.toml"
    )
    status, _, err = cli("render", "scene.toml", "-o", "out.png")
    assert status == 0 and "a.frag:3: nothing feeds the uniform 'wobble'" in err
    assert "--set wobble=" in err and "--bind wobble=" in err
    assert cli("render", "scene.toml", "--set", "wobble=0", "-o", "out.png")[::2] == (0, "")


def test_an_empty_picture_with_an_unfed_input_fails(cli, scene, tmp_path):
    r.save_scene(
        scene("", "1", f"uniform float swell; {PLACED} gl_Position.xy *= swell; }}"), "scene.toml"
    )
    status, _, err = cli("render", "scene.toml", "-o", "out.png")
    assert (
        status == 1
        and "the picture is empty" in err
        and "a.vert:2: nothing feeds the uniform 'swell'" in err
    )
    assert not (tmp_path / "out.png").exists()


def test_an_empty_picture_is_always_mentioned(offscreen, scene):
    with pytest.warns(r.RendererWarning, match="the picture is empty"):
        offscreen.render(scene("", "1", f"{PLACED} gl_Position.x += 9.0; }}"))


@pytest.mark.parametrize(
    ("camera", "place"),
    [
        ({"target": (0, 0, 9)}, "behind the camera"),
        ({"target": (9, 0, 0)}, "outside the camera's field of view"),
        ({"target": (0, 0, 0), "far": 2}, "beyond the camera's far plane"),
        ({"target": (0, 0, 0), "near": 20}, "nearer than the camera's near plane"),
    ],
)
def test_a_camera_that_sees_no_model_is_mentioned(offscreen, camera, place):
    triangle = r.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    scene = r.Scene(triangle, camera=r.Camera(eye=(0, 0, 5), **camera), size=(16, 16))
    with pytest.warns(r.RendererWarning, match=f"the picture is empty; every model is {place}"):
        offscreen.render(scene)


def test_check_lists_every_input_and_marks_guesses(cli, scene):
    scene(
        "uniform float u_Time, k = 1.0, wobble; uniform vec3 camPos; in vec3 vNormal;",
        "u_Time * k * wobble * camPos * vNormal",
    )
    rows = {
        row.split()[2]: " ".join(row.split()[3:])
        for row in cli("check", "a.frag")[1].splitlines()[1:]
    }
    assert rows == {
        "u_Time": "seconds (by name)",
        "k": "its initialiser",
        "wobble": "nothing, so 0",
        "camPos": "the eye's position, in world space (a guess)",
        "vNormal": "normals (a guess)",
    }
