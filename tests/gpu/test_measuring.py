"""Shaders whose names say little or mislead. Each must light a ball as the equations do."""

import numpy as np
import paper
import pytest

import renderer as r

pytestmark = pytest.mark.filterwarnings("error")

HEAD = "#version 330\n#pragma renderer linear\n"
LIGHT, EYE = np.array([4.0, 4, 3]), np.array([5.0, 2, 2])
COLOR, KD, KS, AMBIENT = np.array([0.9, 0.8, 0.6]), np.array([0.6, 0.7, 0.5]), 0.3, 0.1

# Each declares its matrices, and gives a position P, a normal N and the place in clip space.
SPACES = {
    "world": ("mat4 a, b, c; uniform mat3 d", "a * p", "d * n", "c * b * a * p"),
    "view": ("mat4 a, b; uniform mat3 d", "a * p", "d * n", "b * a * p"),
    "view, in two steps": (
        "mat4 a, b, c",
        "b * (a * p)",
        "mat3(b) * (mat3(a) * n)",
        "c * b * a * p",
    ),
    "object": ("mat4 a", "p", "n", "a * p"),
    "apart from clip space": ("mat4 a, b, d", "b * p", "(d * vec4(n, 0)).xyz", "a * p"),
    "row vectors": ("mat4 a, b", "p * a", "n * mat3(a)", "p * a * b"),
    "misnamed": (
        "mat4 model, projection; uniform mat3 normalMatrix",
        "model * p",
        "normalMatrix * n",
        "projection * model * p",
    ),
}
PHONG = """vec3 L = normalize(q - P), V = normalize(e - P), U = normalize(N);
    float d = max(dot(U, L), 0.0), s = d > 0.0 ? pow(max(dot(reflect(-L, U), V), 0.0), x) : 0.0;
    vec3 result = i * (k * d + h * s);"""


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def build(declared, body, space="world", per_vertex=False, **settings):
        matrices, position, normal, clip = SPACES[space]
        start = f"""in vec4 p; in vec3 n; uniform {matrices};
            void place() {{ P = ({position}).xyz; N = {normal}; gl_Position = {clip}; }}"""
        vert = f"out vec3 P, N; {start} void main() {{ place(); }}"
        frag = f"in vec3 P, N; {declared} out vec3 o; void main() {{ {body} o = result; }}"
        if per_vertex:
            vert = f"vec3 P, N; {start} {declared} out vec3 lit;"
            vert += f"void main() {{ place(); {body} lit = result; }}"
            frag = "in vec3 lit; out vec3 o; void main() { o = lit; }"
        (tmp_path / "a.vert").write_text(HEAD + vert)
        (tmp_path / "a.frag").write_text(HEAD + frag)
        material = r.Material(diffuse=KD, specular=KS, shininess=6)
        ball = r.Object(r.load("shape:sphere:96"), rotate=(20, 70, 0), material=material)
        settings = {"lights": [r.PointLight(position=LIGHT, color=COLOR)], **settings}
        camera = r.Camera(eye=EYE, target=(0, 0, 0))
        return r.Scene(
            ball, vert="a.vert", frag="a.frag", camera=camera, size=(48, 48), samples=0, **settings
        )

    return build


def on_the_ball(offscreen, scene):
    """Return the drawn colours, and the normal under each, from where its ray meets a sphere."""
    origins, directions = paper.rays(scene.camera, scene.size)
    directions = paper.unit(directions)
    nearest = -paper.dot(origins, directions)
    squared = 1 - paper.dot(origins, origins) + nearest**2
    within = squared[..., 0] > 0.1
    normals = origins + directions * (nearest - np.sqrt(squared.clip(0)))
    return paper.linear(offscreen, scene)[within][:, :3], normals[within]


def lambert(normals, light=LIGHT):
    return paper.dot(normals, paper.unit(light - normals)).clip(0)


def phong(N, shininess):
    L, V = paper.unit(LIGHT - N), paper.unit(EYE - N)
    mirrored = 2 * paper.dot(N, L) * N - L
    highlight = paper.dot(mirrored, V).clip(0) ** shininess * (lambert(N) > 0)
    return COLOR * (KD * lambert(N) + KS * highlight)


def assert_close(drawn, expected):
    assert np.abs(drawn - expected).mean() < 0.004 < 0.1 < np.ptp(expected)


@pytest.mark.parametrize("per_vertex", [False, True])
@pytest.mark.parametrize("space", SPACES)
def test_phongs_equation_under_meaningless_names(offscreen, scene, space, per_vertex):
    made = scene("uniform vec3 q, e, i, k, h; uniform float x;", PHONG, space, per_vertex)
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, phong(N, 6))


@pytest.mark.parametrize("space", ["view", "misnamed", "apart from clip space"])
def test_an_eye_at_the_origin_asks_for_view_space(offscreen, scene, space):
    declared = "uniform vec3 q, i, k, h; uniform float x;"
    at_the_origin = scene(f"{declared} const vec3 e = vec3(0);", PHONG, space)
    drawn, _ = on_the_ball(offscreen, at_the_origin)
    assert_close(drawn, on_the_ball(offscreen, scene(f"{declared} uniform vec3 e;", PHONG))[0])


DIFFUSE = "max(dot(normalize(N), normalize(q - P)), 0.0)"
LAMBERT = {
    "switches and a count": (
        "uniform vec3 qs[3], t[3]; uniform int many, mode; uniform bool on, grey;",
        f"""vec3 result = vec3(0);
        for (int j = 0; j < many; j++) {{ vec3 q = qs[j]; if (!on) continue;
            switch (mode) {{ case 3: result += t[j] * {DIFFUSE}; break; default: break; }} }}
        if (grey) result = vec3(result.g);""",
    ),
    "attenuation": (
        "uniform vec3 q, t[1]; uniform float f, g, w;",
        f"float d = distance(q, P); vec3 result = t[0] * {DIFFUSE} / (g * d * d + f + w * d);",
    ),
    "a range": (
        "uniform vec3 q, t[1]; uniform float g;",
        f"vec3 result = t[0] * {DIFFUSE} * max(1.0 - length(q - P) / g, 0.0);",
    ),
    "a cone": (
        "uniform vec3 q, t[1], z; uniform float f, g;",
        f"""float cone = smoothstep(cos(radians(f)), cos(radians(g)), dot(normalize(P - q), z));
        vec3 result = t[0] * {DIFFUSE} * cone;""",
    ),
    "a cone with a penumbra": (
        "uniform vec3 q, t[1], z; uniform float f, g;",
        f"""float cone = (dot(normalize(P - q), z) - cos(f + g)) / (cos(f) - cos(f + g));
        vec3 result = t[0] * {DIFFUSE} * clamp(cone, 0.0, 1.0);""",
    ),
    "a cone that is aimed at a point": (
        "uniform vec3 q, t[1], z; uniform float f;",
        f"""float cone = step(cos(f), dot(normalize(P - q), normalize(z - q)));
        vec3 result = t[0] * {DIFFUSE} * cone;""",
    ),
    "a cone, on a lamp that may be a direction": (
        "uniform vec3 q, t[1], z; uniform float f; uniform int kind;",
        """vec3 L = kind == 1 ? normalize(-q) : normalize(q - P);
        float cone = kind == 2 ? step(cos(f / 2.0), dot(L, -z)) : 1.0;
        vec3 result = t[0] * max(dot(normalize(N), L), 0.0) * cone;""",
    ),
    "fog, and holes": (
        "uniform vec3 q, t[1]; uniform int g, w;",
        f"""vec3 result = t[0] * {DIFFUSE}; vec2 at; float clear;
        if (w == 2) at = P.xy;
        if (w > 0 && fract(4.0 * at.x) < 0.2) discard;
        if (g == 3) clear = 0.6;
        if (g != 0) result = mix(vec3(0.7), result, clear);""",
    ),
    "parallax": (
        "uniform vec3 q, t[1]; uniform sampler2D g, w;",
        f"""vec2 at = vec2(0.99) + texture(g, P.xy).r; if (at.x > 1.0) discard;
        vec3 result = t[0] * texture(w, at).rgb * {DIFFUSE};""",
    ),
    "a shadow map with a bias": (
        "uniform vec3 q, t[1]; uniform sampler2D shadowMap;",
        f"""float nearest = texture(shadowMap, vec2(0.1 * {DIFFUSE})).r;
        vec3 result = t[0] * {DIFFUSE} * (nearest < 0.5 ? 0.5 : 1.0);""",
    ),
    "a mask": (
        "uniform vec3 q, t[1]; uniform sampler2D g;",
        f"vec3 result = mix(t[0] * {DIFFUSE}, vec3(1, 0, 0), texture(g, P.xy).rgb);",
    ),
    "a position in three numbers": (
        "uniform float f, g, w; uniform vec3 t;",
        f"vec3 q = vec3(f, g, w), result = t * {DIFFUSE};",
    ),
    "a colour in three numbers": (
        "uniform float f, g, w; uniform vec3 q;",
        f"vec3 result = vec3(f, g, w) * {DIFFUSE};",
    ),
    "a tint that is mixed in": (
        "uniform vec3 q, t; uniform float alertFactor;",
        f"vec3 result = mix(t, vec3(1, 0, 0), alertFactor) * {DIFFUSE};",
    ),
    "a mode that paints stripes": (
        "uniform vec3 q, t; uniform int g;",
        f"vec3 result = t * {DIFFUSE}; if (g == 0) result += step(0.5, fract(2.0 * P.y));",
    ),
    "a mode whose normals are astray": (
        "uniform vec3 q, t; uniform int g;",
        f"vec3 N = g == 0 ? normalize(N) + vec3(0, 0, 0.2) : N, result = t * {DIFFUSE};",
    ),
    "a second lamp": (
        "uniform vec3 one, two, t, u;",
        f"vec3 q = one, result = t * {DIFFUSE}; q = two; result += u * {DIFFUSE};",
    ),
}


@pytest.mark.parametrize("kind", LAMBERT)
def test_whatever_stands_in_the_lights_way_is_opened(offscreen, scene, kind):
    drawn, N = on_the_ball(offscreen, scene(*LAMBERT[kind], "view" if "cone" in kind else "world"))
    assert_close(drawn, COLOR * KD * lambert(N))


@pytest.mark.parametrize("kind", ["switches and a count", "a second lamp"])
def test_each_light_goes_to_a_lamp_of_its_own(offscreen, scene, kind):
    other = np.array([3.0, -4, 1])
    lights = [
        r.PointLight(position=LIGHT, color=COLOR),
        r.PointLight(position=other, intensity=0.5),
    ]
    drawn, N = on_the_ball(offscreen, scene(*LAMBERT[kind], lights=lights))
    assert_close(drawn, KD * (COLOR * lambert(N) + 0.5 * lambert(N, other)))


def test_a_spot_light_keeps_its_cone(offscreen, scene):
    spot = r.SpotLight(position=LIGHT, direction=-LIGHT, angle=7, softness=0.5, color=COLOR)
    drawn, N = on_the_ball(offscreen, scene(*LAMBERT["a cone"], lights=[spot]))
    outer, inner = np.cos(np.radians([7, 3.5]))
    t = ((paper.dot(paper.unit(N - LIGHT), paper.unit(-LIGHT)) - outer) / (inner - outer)).clip(
        0, 1
    )
    assert_close(drawn, COLOR * KD * lambert(N) * t * t * (3 - 2 * t))


@pytest.mark.parametrize("sign", ["", "-"])
@pytest.mark.parametrize("bind", [{}, {"z": "light_direction"}])
def test_a_direction_points_as_it_is_used(offscreen, scene, sign, bind):
    body = f"vec3 unused = -z; vec3 result = vec3(max(dot(normalize(N), {sign}z), 0.0));"
    made = scene("uniform vec3 z;", body, "view", bind=bind)
    if sign and bind:  # which is the user's word
        with pytest.warns(r.RendererWarning, match="not lit from where the light is"):
            offscreen.render(made.replace(lights=[r.PointLight(position=(4, -4, -3))]))
        return
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, paper.dot(N, paper.unit(LIGHT)).clip(0))


@pytest.mark.parametrize("way", ["q - z", "-z + q"])
def test_a_direction_may_be_given_by_two_points(offscreen, scene, way):
    body = f"vec3 result = t * max(dot(normalize(N), normalize({way})), 0.0);"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, z, t;", body))
    assert_close(drawn, COLOR * KD * paper.dot(N, paper.unit(LIGHT)).clip(0))


def test_a_picture_that_tints_bands_of_both_terms_is_the_colour_map(offscreen, scene):
    declared = "uniform vec3 q, e; uniform sampler2D g;"
    body = f"""vec3 i = vec3(1), k = i, h = vec3(0.001); float x = 6.0; {PHONG}
        result = smoothstep(0.0, 1.0, result) * texture(g, P.xy).rgb;"""
    drawn, N = on_the_ball(offscreen, scene(declared, body))
    assert_close(drawn, KD * lambert(N) ** 2 * (3 - 2 * lambert(N)))


def test_a_light_stands_farther_off_if_the_material_cannot_dim_it(offscreen, scene):
    declared = "uniform vec3 q, color; uniform sampler2D g; uniform bool on;"
    body = f"""vec3 base = on ? texture(g, P.xy).rgb : color;
        vec3 result = 400.0 * base * {DIFFUSE} / dot(q - P, q - P);"""
    drawn, _ = on_the_ball(offscreen, scene(declared, body, parameters={"on": True}))
    assert 0.3 < drawn.max() < 1.3


def test_the_level_belongs_to_the_program_and_not_to_the_scene(offscreen, scene):
    def brightest(light):
        body = f"vec3 result = t * {DIFFUSE} / dot(q - P, q - P);"
        return on_the_ball(offscreen, scene("uniform vec3 q, t;", body, lights=[light]))[0].max()

    near = brightest(r.PointLight(position=LIGHT))
    assert 0.4 < near < 1
    assert brightest(r.PointLight(position=LIGHT, intensity=0.5)) == pytest.approx(near / 2, 0.01)
    distance = np.linalg.norm(LIGHT)
    fading = ((distance - 1) / (2 * distance - 1)) ** 2
    assert brightest(r.PointLight(position=2 * LIGHT)) == pytest.approx(near * fading, 0.03)
    assert 0.4 < brightest(r.DirectionalLight(direction=-LIGHT)) < 1.2


def test_what_is_set_or_initialised_stands(offscreen, scene):
    declared = "uniform vec3 q, t; uniform float f = 0.5, g;"
    made = scene(declared, f"vec3 result = t * f * g * {DIFFUSE};", parameters={"t": 1, "g": 0.8})
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, 0.4 * lambert(N))


def test_a_mistake_stays_and_gets_one_warning(offscreen, scene):
    body = f"vec3 result = t * {DIFFUSE.replace('q - P', 'P - q')} + w;"
    with pytest.warns(r.RendererWarning) as caught:
        drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, t, w;", body, ambient=0))
    assert ["however its inputs are fed" in str(each.message) for each in caught] == [True]
    assert np.corrcoef(drawn[:, 0], paper.dot(N, paper.unit(N - LIGHT)).clip(0)[:, 0])[0, 1] > 0.99


def test_a_shininess_may_count_from_0_to_1(offscreen, scene):
    body = PHONG.replace(", x)", ", 128.0 * x)")
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, e, i, k, h; uniform float x;", body))
    assert_close(drawn, phong(N, 6))


def test_an_exponent_that_falls_is_fed_the_roughness(offscreen, scene):
    body = PHONG.replace(", x)", ", 16.0 * (1.0 - x))")
    made = scene("uniform vec3 q, e, i, k, h; uniform float x;", body)
    made.objects[0].material.roughness = 0.75
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, phong(N, 4))


def test_a_material_in_attributes(offscreen, whole_opengl, scene):
    declared = "uniform vec3 q; in vec3 vDiffuse_color, vEmissive_color;"
    body = f"vec3 result = vEmissive_color + vDiffuse_color * {DIFFUSE};"
    drawn, N = on_the_ball(offscreen, scene(declared, body, per_vertex=True))
    assert_close(drawn, KD * lambert(N))


def test_a_light_that_nothing_can_dim_stands_farther_off(offscreen, scene):
    body = f"vec3 result = vec3(2e5 * {DIFFUSE} / dot(q - P, q - P));"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q;", body))
    assert 0.4 < drawn.max() < 1.2
    assert_close(drawn / drawn.max(), paper.dot(N, paper.unit(LIGHT)).clip(0))


def test_a_bright_constant_is_made_up_for_in_every_term(offscreen, scene):
    body = f"vec3 result = 5.0 * (Ka + Kd * {DIFFUSE});"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, Ka, Kd;", body, ambient=AMBIENT))
    expected = KD * (AMBIENT + lambert(N))
    assert 0.4 < drawn.max() < 1
    assert_close(drawn * expected.max() / drawn.max(), expected)


def test_a_pure_colour_is_not_taken_for_a_dim_one(offscreen, scene):
    body = f"vec3 result = t * vec3(0, 1, 0) * {DIFFUSE};"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, t;", body))
    assert_close(drawn, COLOR * KD * (0, 1, 0) * lambert(N))


def test_lights_with_structs_of_colours_share_one_ambient_light(offscreen, scene):
    declared = """struct Light { vec3 ambient, diffuse; };
        uniform Light lightA, lightB; uniform vec3 one, two, Kd;"""
    body = f"""vec3 q = one, result = Kd * (lightA.ambient + lightA.diffuse * {DIFFUSE});
        q = two; result += Kd * (lightB.ambient + lightB.diffuse * {DIFFUSE});"""
    drawn, N = on_the_ball(offscreen, scene(declared, body, ambient=AMBIENT))
    assert_close(drawn, KD * (AMBIENT + COLOR * lambert(N)))


def test_a_point_in_one_element_is_a_direction_in_another(offscreen, scene):
    body = """vec3 L = g == 0 ? (b * z[0]).xyz : (b * z[1]).xyz - P;
        vec3 result = vec3(max(dot(normalize(N), normalize(L)), 0.0));"""
    made = scene("uniform vec4 z[2]; uniform int g; uniform mat4 b;", body, "view, in two steps")
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, paper.dot(N, paper.unit(LIGHT)).clip(0))


def test_a_ball_may_take_its_positions_for_normals(offscreen, scene):
    body = f"vec3 q = lightPos, N = P, result = t * {DIFFUSE};"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 lightPos, t;", body, "object"))
    assert_close(drawn, COLOR * KD * lambert(N))


def test_beside_unmoved_positions_the_light_is_in_the_normals_space(offscreen, scene):
    body = f"vec3 P = p.xyz, N = mat3(a) * n, result = vec3({DIFFUSE});"
    with pytest.warns(r.RendererWarning, match="however its inputs are fed"):
        drawn, N = on_the_ball(offscreen, scene("uniform vec3 q;", body, per_vertex=True))
    assert np.corrcoef(drawn[:, 0], lambert(N)[:, 0])[0, 1] > 0.9


def test_numbers_that_place_a_light_and_cannot_be_fed_are_asked_for(offscreen, scene):
    body = f"vec3 q = vec3(4.0 * cos(turn), 4, 4.0 * sin(turn)), result = vec3({DIFFUSE});"
    with pytest.warns(r.RendererWarning, match="nothing feeds the uniform 'turn'"):
        offscreen.render(scene("uniform float turn;", body))


def test_normals_from_a_picture_alone_get_a_warning(offscreen, scene):
    body = f"""vec3 N = mix(vec3(-1), vec3(1), texture(g, vec2(0.5)).xyz);
        vec3 result = t * {DIFFUSE} / dot(q - P, q - P);"""
    with pytest.warns(r.RendererWarning, match="from a picture alone"):
        offscreen.render(scene("uniform vec3 q, t; uniform sampler2D g;", body))


def test_a_second_type_of_light_in_the_wrong_space_gets_a_warning(offscreen, scene):
    declared = "uniform vec3 z, q, t, u; uniform mat4 u_ViewMatrix;"
    body = f"""vec3 result = t * max(dot(normalize(N), z), 0.0);
        vec3 N = mat3(u_ViewMatrix) * N; result += u * {DIFFUSE};"""
    with pytest.warns(r.RendererWarning, match="however its inputs are fed"):
        offscreen.render(scene(declared, body))


def test_a_light_of_its_own_that_is_inside_the_model_gets_a_warning(offscreen, scene):
    body = f"vec3 q = vec3(0), result = vec3(0.08 + 0.03 * P.x + {DIFFUSE});"
    with pytest.warns(r.RendererWarning, match="the model is dark"):
        offscreen.render(scene("", body, "object"))


@pytest.mark.parametrize(
    ("space", "sun"), [("world", "vec3(0)"), ("view, in two steps", "(b * vec4(0, 0, 0, 1)).xyz")]
)
def test_a_sun_at_the_origin_stands_where_the_light_does(offscreen, scene, space, sun):
    body = f"vec3 q = {sun}, result = vec3(0.2 + 0.5 * {DIFFUSE});"
    drawn, N = on_the_ball(offscreen, scene("", body, space, per_vertex=True))
    assert_close(drawn, 0.2 + 0.5 * lambert(N))


def test_the_eye_moves_with_a_world_that_is_put_about_the_light(offscreen, scene):
    declared = "uniform vec3 viewPos, k; const vec3 q = vec3(0);"
    body = f"vec3 e = viewPos, i = vec3(1), h = vec3({KS}); float x = 6.0; {PHONG}"
    drawn, N = on_the_ball(offscreen, scene(declared, body, lights=[r.PointLight(position=LIGHT)]))
    assert_close(drawn, phong(N, 6) / COLOR)


def test_a_faulty_highlight_is_not_switched_off(offscreen, scene):
    declared = "uniform vec3 q, i, k, h; uniform float x; uniform bool on; const vec3 e = vec3(0);"
    with pytest.warns(r.RendererWarning, match="moved together"):
        offscreen.render(scene(declared, f"{PHONG} if (!on) result = i * k * d;"))


def test_a_faint_light_is_not_raised_past_white(offscreen, scene):
    body = f"vec3 result = 0.7 + t * {DIFFUSE} / dot(q - P, q - P);"
    drawn, _ = on_the_ball(offscreen, scene("uniform vec3 q, t;", body))
    assert 0.85 < drawn.max() < 1.05


def test_nameless_attributes_that_make_a_frame(offscreen, scene, tmp_path):
    made = scene("uniform vec3 q;", f"vec3 result = vec3({DIFFUSE});")
    (tmp_path / "a.vert").write_text(
        f"""{HEAD}in vec4 p; in vec3 n, z; out vec3 P, N; uniform mat4 a, b;
        void main() {{
            mat3 frame = mat3(z, cross(n, z), n);
            P = (a * p).xyz; N = mat3(a) * cross(frame[0], frame[1]); gl_Position = b * a * p;
        }}"""
    )
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, lambert(N))


def test_a_matrix_of_colours_is_named(offscreen, scene):
    made = scene("uniform vec3 q; uniform mat3 k;", f"vec3 result = k * vec3({DIFFUSE}, 0, 0.1);")
    with pytest.warns(r.RendererWarning, match="nothing feeds the uniform 'k'"):
        offscreen.render(made)


def test_opengl_2s_ambient_colour_is_dimmed_where_it_stands_alone(offscreen, scene):
    body = f"""vec3 q = gl_LightSource[0].position.xyz;
        vec3 result = gl_FrontMaterial.ambient.rgb + gl_FrontMaterial.diffuse.rgb * {DIFFUSE};"""
    drawn, N = on_the_ball(offscreen, scene("", body, "view", ambient=AMBIENT))
    assert_close(drawn, KD * (AMBIENT + lambert(N)))


def test_a_highlight_in_the_wrong_space_gets_a_warning(offscreen, scene):
    declared = "uniform vec3 q, i, k, h; uniform float x;"
    with pytest.warns(r.RendererWarning, match="moved together"):
        offscreen.render(scene(f"{declared} const vec3 e = vec3(0);", PHONG))


@pytest.mark.parametrize("highlight", ["dot(reflect(-L, U), V)", "dot(U, normalize(L + V))"])
def test_beside_a_light_of_its_own_a_point_is_the_eye(offscreen, scene, highlight):
    body = f"""vec3 L = normalize(vec3(1, 1, 0)), V = normalize(e - P), U = normalize(N);
        vec3 result = vec3(0.5 * max(dot(U, L), 0.0) + 0.4 * pow(max({highlight}, 0.0), 6.0));"""
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 e;", body))
    L, V = paper.unit(np.array([1.0, 1, 0])), paper.unit(EYE - N)
    mirrored = paper.dot(2 * paper.dot(N, L) * N - L, V)
    cosine = mirrored if "reflect" in highlight else paper.dot(N, paper.unit(L + V))
    assert_close(drawn, 0.5 * paper.dot(N, L).clip(0) + 0.4 * cosine.clip(0) ** 6)


def test_a_fading_light_with_no_colour_is_raised_above_a_floor(offscreen, scene):
    body = f"vec3 result = max(vec3(0.05), Kd * {DIFFUSE} / dot(q - P, q - P));"
    drawn, N = on_the_ball(offscreen, scene("uniform vec3 q, Kd;", body))
    fading = lambert(N) / paper.dot(LIGHT - N, LIGHT - N)
    assert 0.4 < drawn.max() < 1
    assert_close(drawn, np.maximum(0.05, KD * fading * drawn.max() / (KD * fading).max()))


def test_opengl_2s_directional_light_stands_far_off_where_it_is_taken_for_a_point(offscreen, scene):
    body = f"""vec3 q = gl_LightSource[0].position.xyz;
        float fading = 1.0 + gl_LightSource[0].linearAttenuation * distance(q, P);
        vec3 result = vec3({DIFFUSE} / fading);"""
    made = scene("", body, "view", lights=[r.DirectionalLight(direction=-LIGHT)])
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, paper.dot(N, paper.unit(LIGHT)).clip(0))


def test_opengl_2s_point_light_is_a_direction_where_it_is_taken_for_one(offscreen, scene):
    body = "vec3 result = vec3(max(dot(normalize(N), gl_LightSource[0].position.xyz), 0.0));"
    drawn, N = on_the_ball(offscreen, scene("", body, "view"))
    assert_close(drawn, paper.dot(N, paper.unit(LIGHT)).clip(0))


@pytest.mark.parametrize("light", ["(look * vec4(q, 1)).xyz", "q"])
def test_a_shader_that_builds_its_own_camera(offscreen, scene, tmp_path, light):
    made = scene("in vec3 Q;", f"vec3 q = Q, result = vec3({DIFFUSE});")
    (tmp_path / "a.vert").write_text(
        f"""{HEAD}in vec4 p; in vec3 n; out vec3 P, N, Q;
        uniform vec3 a, b, c, q; uniform float d, e, f, g, h, j;
        void main() {{
            vec3 z = normalize(b - a), x = normalize(cross(c, z)), y = cross(z, x);
            mat4 look = transpose(mat4(x, -dot(x, b), y, -dot(y, b), z, -dot(z, b), 0, 0, 0, 1));
            mat4 lens = mat4(
                2 * h / (e - d), 0, 0, 0,
                0, 2 * h / (g - f), 0, 0,
                (e + d) / (e - d), (g + f) / (g - f), -(j + h) / (j - h), -1,
                0, 0, -2 * j * h / (j - h), 0);
            P = (look * p).xyz; N = mat3(look) * n; Q = {light};
            gl_Position = lens * look * p;
        }}"""
    )
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, lambert(N))


@pytest.mark.parametrize(
    ("attribute", "normal"), [("vec3 colour", "mat3(a) * colour"), ("vec4 n", "(a * n).xyz")]
)
def test_normals_under_another_name_or_with_a_w(offscreen, scene, tmp_path, attribute, normal):
    made = scene("uniform vec3 q;", f"vec3 result = vec3({DIFFUSE});")
    (tmp_path / "a.vert").write_text(
        f"""{HEAD}in vec4 p; in {attribute}; out vec3 P, N; uniform mat4 a, b;
        void main() {{ P = (a * p).xyz; N = {normal}; gl_Position = b * a * p; }}"""
    )
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, lambert(N))


def test_our_own_names_are_not_measured(offscreen, tmp_path, monkeypatch):
    monkeypatch.setattr("renderer.render.measuring.search.measure", pytest.fail)
    (tmp_path / "a.frag").write_text(
        f"""{HEAD}in vec3 v_Normal; uniform vec3 u_LightDirection, u_LightColor; out vec3 o;
        void main() {{ o = u_LightColor * max(dot(v_Normal, u_LightDirection), 0.0) / 100.0; }}"""
    )
    made = paper.head_on(paper.square(), frag=tmp_path / "a.frag")
    made.lights = [r.DirectionalLight(direction=(0, 0, -1))]
    assert offscreen.render(made, "linear", image=False).linear[16, 16, 0] == pytest.approx(0.01)


def test_check_says_what_each_input_got_and_how(cli, scene):
    declared = "uniform vec3 q, lightColor; uniform bool on;"
    scene(declared, f"vec3 result = on ? lightColor * {DIFFUSE} : vec3(0);", "view, in two steps")
    rows = [row.split(maxsplit=3) for row in cli("check", "a.vert")[1].splitlines()]
    said = {row[2]: row[3] for row in rows if row[0] == "uniform"}
    assert said["q"] == "light 1's position, in view space (by measuring)"
    assert said["on"] == "1 (by measuring)"
    assert said["lightColor"] == "light 1's colour times its intensity (by name)"


@pytest.mark.parametrize("alone", [False, True])
def test_foreign_texture_coordinates_have_the_materials_scale_and_offset(
    offscreen, tmp_path, alone
):
    (tmp_path / "a.vert").write_text(
        f"""{HEAD}in vec3 aPos; in vec2 aUV; out vec2 vUV; uniform mat4 MVP;
        void main() {{ vUV = aUV; gl_Position = MVP * vec4(aPos, 1); }}"""
    )
    (tmp_path / "a.frag").write_text(f"{HEAD}in vec2 vUV; out vec2 o; void main() {{ o = vUV; }}")
    made = paper.head_on(paper.square(), frag=tmp_path / "a.frag")
    made.vert = None if alone else tmp_path / "a.vert"
    texture = r.Texture(pixels=np.zeros((2, 2, 3), np.uint8), scale=(2, 3), offset=(0.25, 0.5))
    made.objects[0].material = r.Material(diffuse_map=texture)
    expected = 63 / 64 * np.array([2, 3]) + (0.25, 0.5)
    assert paper.linear(offscreen, made)[0, 31, :2] == pytest.approx(expected, abs=0.01)


def test_vertex_colours_stand_for_the_material_where_there_are_none(
    offscreen, whole_opengl, scene, tmp_path
):
    made = scene(
        "uniform vec3 q; in vec3 aColor;", f"vec3 result = aColor * {DIFFUSE};", per_vertex=True
    )
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, KD * lambert(N))


def test_a_blocks_member_may_have_a_name_that_a_host_would_supply(offscreen, scene, tmp_path):
    made = scene("uniform vec3 q, t;", f"vec3 result = t * {DIFFUSE};")
    (tmp_path / "a.vert").write_text(
        f"""{HEAD}in vec4 p; in vec3 n; out vec3 P, N;
        uniform Block {{ mat4 MVP, model, normalMatrix; }};
        void main() {{ P = (model * p).xyz; N = mat3(normalMatrix) * n; gl_Position = MVP * p; }}"""
    )
    drawn, N = on_the_ball(offscreen, made)
    assert_close(drawn, COLOR * KD * lambert(N))
