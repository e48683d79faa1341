"""Mistakes planted in right lighting shaders, and what `check` says of each."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import SHADERS
from renderer.glsl.roles import with_partners

WORDS = "POSITION NORMAL MODEL VIEW PROJECTION LIGHT EYE COLOR".split()  # noqa: SIM905
NAMES = {
    "ours": "a_Position a_Normal u_ModelMatrix u_ViewMatrix u_ProjectionMatrix u_LightPosition "
    "u_CameraPosition u_LightColor",
    "a tutorial's": "aPos aNormal model view projection lightPos viewPos lightColor",
    "german": "ort senkrechte lage blick abbildung lampe auge farbe",
}
PARTS = {
    "matrix": "mat3(transpose(inverse(TO_SPACE)))",
    "normal": "normalize(n)",
    "to_light": "normalize(lamp - p)",
    "to_eye": "normalize(eye - p)",
    "lamp": "IN_SPACE(LIGHT)",
    "eye": "IN_SPACE(EYE)",
    "position": "TO_SPACE * vec4(POSITION, 1.0)",
    "diffuse": "max(dot(N, L), 0.0)",
    "cosine": "",
    "lobe": "pow(max(cosine, 0.0), 24.0)",
    "guard": "dot(N, L) > 0.0",
    "sum": "vec3 sum = vec3(0.05);",
    "specular": "float specular = 0.0;",
}
MODELS = {"phong": "dot(reflect(-L, N), V)", "blinn-phong": "dot(N, normalize(L + V))"}
LIGHTING = """
vec3 lit(vec3 p, vec3 n) {{
    vec3 lamp = {lamp}, eye = {eye};
    vec3 N = {normal}, L = {to_light}, V = {to_eye};
    float diffuse = {diffuse};
    float cosine = {cosine};
    {specular}
    if ({guard}) specular = {lobe};
    {sum}
    sum += COLOR * (0.6 * diffuse + 0.3 * specular);
    return sum;
}}"""
PROGRAMS = list(itertools.product(NAMES, ["world", "view"], ["gouraud", "phong"]))

# Each code, with the ways to plant it. The programs take them in turn.
MISTAKES = {
    "mixed-spaces": [
        {"position": "OTHER_SPACE * vec4(POSITION, 1.0)"},
        {"matrix": "mat3(transpose(inverse(OTHER_SPACE)))"},
    ],
    "normal-matrix": [{"matrix": "mat3(TO_SPACE)"}, {"matrix": "mat3(VIEW_PART)"}],
    "not-normalized": [{"normal": "n"}, {"to_light": "lamp - p"}, {"to_eye": "eye - p"}],
    "light-from-behind": [{"guard": "true"}],
    "negative-light": [{"diffuse": "dot(N, L)"}, {"diffuse": "min(dot(N, L), 1.0)"}],
    "reversed-light": [{"to_light": "normalize(p - lamp)"}, {"to_light": "-normalize(lamp - p)"}],
    "misplaced-highlight": [
        {"cosine": "dot(reflect(L, N), V)"},
        {"to_eye": "normalize(p - eye)"},
        {"cosine": "dot(reflect(-L, N), N)"},
        {"cosine": "dot(N, normalize(L - V))"},
    ],
    "not-finite": [{"diffuse": "sqrt(dot(N, L))"}, {"diffuse": "pow(dot(N, L), 1.5)"}],
    "uninitialized": [{"sum": "vec3 sum;"}, {"specular": "float specular;"}],
}


def write_program(folder, names, space, shading, model, **changes):
    parts = PARTS | {"cosine": MODELS[model]} | changes
    uniforms = "uniform mat4 MODEL, VIEW, PROJECTION; uniform vec3 LIGHT, EYE, COLOR;"
    lighting = LIGHTING.format(**parts)
    vert = f"""in vec3 POSITION, NORMAL; {uniforms}
        {f"out vec3 color; {lighting}" if shading == "gouraud" else "out vec3 p, n;"}
        void main() {{
            {"vec3 p, n;" * (shading == "gouraud")} p = ({parts["position"]}).xyz;
            n = {parts["matrix"]} * NORMAL;
            {"color = lit(p, n);" * (shading == "gouraud")}
            gl_Position = PROJECTION * VIEW * MODEL * vec4(POSITION, 1.0);
        }}"""
    frag = "in vec3 color; out vec4 o; void main() { o = vec4(color, 1.0); }"
    if shading == "phong":
        frag = f"in vec3 p, n; {uniforms} out vec4 o; {lighting}\n"
        frag += "void main() { o = vec4(lit(p, n), 1.0); }"
    in_view = space == "view"
    for suffix, text in (("vert", vert), ("frag", frag)):
        text = text.replace("TO_SPACE", "VIEW * MODEL" if in_view else "MODEL")
        text = text.replace("OTHER_SPACE", "MODEL" if in_view else "VIEW * MODEL")
        text = text.replace("VIEW_PART", "VIEW" if in_view else "1.0")
        text = re.sub(
            r"IN_SPACE\((\w+)\)", r"(VIEW * vec4(\1, 1.0)).xyz" if in_view else r"\1", text
        )
        for word, name in zip(WORDS, NAMES[names].split(), strict=True):
            text = re.sub(rf"\b{word}\b", name, text)
        (folder / f"a.{suffix}").write_text(f"#version 330\n{text}")
    return folder / "a.frag"


def model_of(number):
    return list(MODELS)[number // 4 % 2]


@pytest.mark.parametrize("number", range(len(PROGRAMS)))
def test_a_right_program_is_named_and_gets_no_warning(offscreen, tmp_path, number):
    path = write_program(tmp_path, *PROGRAMS[number], model_of(number))
    (checked,) = r.check(path, offscreen=offscreen)
    assert checked.diagnostics == []
    assert (checked.shading, checked.lighting) == (PROGRAMS[number][2], model_of(number))
    assert checked.shininess == pytest.approx(24, abs=1)


@pytest.mark.parametrize("number", range(len(PROGRAMS)))
@pytest.mark.parametrize("code", MISTAKES)
def test_each_mistake_is_named(offscreen, tmp_path, code, number):
    ways = MISTAKES[code]
    changes = ways[(number + number // 2 + number // 4) % len(ways)]
    path = write_program(tmp_path, *PROGRAMS[number], model_of(number), **changes)
    assert [each.code for each in r.problems(path, offscreen=offscreen)] == [code]


STYLES = {
    "bands": {"diffuse": "floor(max(dot(N, L), 0.0) * 4.0) / 4.0"},
    "wrapped light": {"diffuse": "0.5 + 0.5 * dot(N, L)"},
    "a rim": {"sum": "vec3 sum = vec3(0.4 * pow(1.0 - max(dot(N, V), 0.0), 3.0));"},
    "a light at the camera": {"lamp": "IN_SPACE(EYE)"},
    "a light beside the camera": {"lamp": "vec3(1.0, 2.0, 0.0)"},
    "attenuation": {"diffuse": "max(dot(N, L), 0.0) / (1.0 + 0.05 * dot(lamp - p, lamp - p))"},
    "stripes": {"diffuse": "max(dot(N, L), 0.0) * (0.8 + 0.2 * sin(9.0 * p.y))"},
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("names", ["ours", "german"])
def test_a_deliberate_style_gets_no_warning(offscreen, tmp_path, style, names):
    path = write_program(tmp_path, names, "view", "phong", "phong", **STYLES[style])
    assert r.problems(path, offscreen=offscreen) == []


EXAMPLES = [
    path
    for folder in ("examples", "minimal", "starters", "lighting")
    for path in sorted((SHADERS / folder).iterdir())
    if path == list(with_partners(path).values())[0] and "geom" not in with_partners(path)  # noqa: RUF015
]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_our_own_examples_get_no_warning(offscreen, path):
    assert r.problems(path, offscreen=offscreen) == []


def test_the_lessons_wrong_normals_are_found(offscreen):
    found = r.problems(SHADERS / "lessons" / "wrong_normals.vert", offscreen=offscreen)
    assert [each.code for each in found] == ["normal-matrix"]


def test_an_unlit_shader_gets_nothing(offscreen, tmp_path):
    (tmp_path / "a.frag").write_text(
        "varying vec3 v_Normal; void main() { gl_FragColor.rgb = v_Normal; }"
    )
    (checked,) = r.check(tmp_path / "a.frag", offscreen=offscreen)
    assert (checked.diagnostics, checked.summary) == ([], "")


@pytest.mark.parametrize(
    ("diffuse", "specular", "codes"),
    [
        ("dot(N, L)", "0.0", []),
        ("1.5 * dot(N, L)", "0.0", ["gains-energy"]),
        ("dot(N, L)", "lobe(dot(reflect(-L, N), V), m.shininess)", ["not-reciprocal"]),
        (
            "dot(N, L)",
            "lobe(dot(N, L), m.shininess) * dot(N, L)",
            ["misplaced-highlight", "not-reciprocal"],
        ),
    ],
)
def test_a_lighting_file_is_held_to_physics(offscreen, tmp_path, diffuse, specular, codes):
    (tmp_path / "mine.glsl").write_text(
        '#include "lib/reflection.glsl"\n'
        "Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {"
        f"return Reflection(m.diffuse * {diffuse}, m.specular * {specular}); }}"
    )
    (checked,) = r.check(tmp_path / "mine.glsl", offscreen=offscreen)
    assert [each.code for each in checked.diagnostics] == codes


def line_with(path, text):
    return next(at for at, line in enumerate(Path(path).read_text().split("\n"), 1) if text in line)


@pytest.mark.parametrize(
    ("changes", "file", "text"),
    [
        ({"diffuse": "dot(N, L)"}, "a.frag", "float diffuse"),
        ({"guard": "true"}, "a.frag", "float cosine"),
        ({"matrix": "mat3(TO_SPACE)"}, "a.vert", "n = mat3"),
        ({"sum": "vec3 sum;"}, "a.frag", "vec3 sum;"),
        ({"diffuse": "sqrt(dot(N, L))"}, "a.frag", "float diffuse"),
    ],
)
def test_the_command_names_the_line(cli, tmp_path, changes, file, text):
    write_program(tmp_path, "german", "world", "phong", "phong", **changes)
    status, _, said = cli("check", "a.frag")
    assert status == 0 and re.match(rf"{file}:{line_with(file, text)}:\d+: warning: \S", said)
    assert cli("check", "a.frag", "--strict")[0] == 1


def test_json_and_the_evidence(cli, tmp_path):
    write_program(tmp_path, "ours", "world", "gouraud", "blinn-phong", matrix="mat3(TO_SPACE)")
    found = json.loads(cli("check", "a.vert", "--json", "-o", "why.png")[1])
    assert (found["shading"], found["lighting"]) == ("gouraud", "blinn-phong")
    assert list(found["diagnostics"][0]) == [
        "file",
        "line",
        "column",
        "severity",
        "code",
        "message",
    ]
    assert {"name": "u_LightPosition", "space": "world", "how": "name"}.items() <= next(
        each for each in found["inputs"] if each["name"] == "u_LightPosition"
    ).items()
    left, right = np.array_split(np.asarray(Image.open("why.png"), float)[60:200], 2, axis=1)
    assert np.abs(left[:, :250] - right[:, :250]).max() > 20
    assert "would replace" in cli("check", "a.vert", "-o", "a.frag")[2]


def test_a_compile_error_has_its_column(cli, tmp_path):
    Path("a.frag").write_text("#version 330\nout vec4 o;\nvoid main() { o = vec4(normel); }")
    status, _, said = cli("check", "a.frag")
    assert status == 1 and re.match(r"a\.frag:3:(1|24): error: .*normel", said)


def test_every_program_of_a_scene_file_is_checked(cli, tmp_path):
    write_program(tmp_path, "ours", "world", "phong", "phong", diffuse="dot(N, L)")
    Path("post.frag").write_text(
        "uniform sampler2D u_Picture; void main() { gl_FragColor = oops; }"
    )
    Path("scene.toml").write_text(
        """post = ["post.frag"]
        objects = [{ mesh = "shape:sphere", vert = "a.vert", frag = "a.frag" },
            { mesh = "shape:cube" }]"""
    )
    status, out, _ = cli("check", "scene.toml", "--json")
    codes = [[it["code"] for it in json.loads(line)["diagnostics"]] for line in out.splitlines()]
    assert status == 1 and codes == [["negative-light"], ["compile"]]


def test_lighting_in_object_space_gets_a_note(offscreen, tmp_path):
    changes = {"position": "vec4(POSITION, 1.0)", "matrix": "1.0"}
    path = write_program(tmp_path, "german", "world", "phong", "phong", **changes)
    (checked,) = r.check(path, offscreen=offscreen)
    assert [(each.severity, each.code) for each in checked.diagnostics] == [
        ("note", "object-space")
    ]
