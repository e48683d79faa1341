"""Following the data must end, and quietly, whatever the text: it comes before the compiler."""

import contextlib
import random

import pytest

import renderer as r
from renderer.glsl.feeding.program import clues_about, options_for
from renderer.glsl.stages import reader_for
from renderer.glsl.tokens import spellings
from renderer.scene.shaders import Shaders

FRAG = """in vec3 v_Position, v_Normal; out vec4 o;
struct Lamp { vec3 at, tint, axis; float cone, fade[3]; bool on; };
uniform Lamp lamps[2]; uniform int many, mode; uniform mat4 m; uniform float power;
uniform sampler2D picture;
vec3 lit(Lamp lamp, vec3 N, inout float sum) {
    vec3 L = (m * vec4(lamp.at, 1)).xyz - v_Position; float d = length(L); L /= d;
    if (!lamp.on || dot(L, -lamp.axis) < cos(lamp.cone)) return vec3(0);
    sum += pow(max(dot(reflect(-L, N), normalize(-v_Position)), 0.0), power);
    return lamp.tint * max(dot(N, L), 0.0) / (lamp.fade[0] + lamp.fade[2] * d * d);
}
void main() {
    float sum = 0.0; vec3 N = normalize(v_Normal); bool b = mode > 0; mat4 M = m; o = vec4(0);
    MORE
    for (int i = 0; i < many; i++) o.rgb += lit(lamps[i], N, sum);
    switch (mode) { case 1: o *= texture(picture, N.xy); break; default: o += sum; }
    o = b ? M * o / sum : o;
}"""


def read(path, text):
    path.write_text(f"#version 330\n{text}")
    shaders = Shaders.of(r.Scene(frag=path))
    clues = clues_about(shaders, reader_for(shaders))
    list(clues.not_unit()), list(clues.unset()), clues.has_pattern, clues.line_of("normal")
    return options_for(shaders, reader_for(shaders))


@pytest.mark.parametrize(
    "line",
    ["", "sum = sum + sum + power;", "M = M * M;", "b = b && b;", "if (b) N = -N; b = !b;"],
)
def test_each_part_is_found_however_many_ways_lead_to_it(tmp_path, line):
    feeds = read(tmp_path / "a.frag", FRAG.replace("MORE", line * 40)).feeds
    assert {name: feeds[name].input for name in ("lamps.at", "lamps.axis", "many", "power")} == {
        "lamps.at": "light_position",
        "lamps.axis": "light_axis",
        "many": "light_count",
        "power": "shininess",
    }


def test_a_program_that_is_too_long_goes_by_its_names(tmp_path):
    options = read(tmp_path / "a.frag", FRAG.replace("MORE", "sum = sin(sum);" * 5000))
    assert (options.feeds, options.is_measured) == ({}, False)


def test_damaged_code_is_left_to_the_compiler(tmp_path):
    rng, tokens, measured = random.Random(1), spellings(FRAG.replace("MORE", "")), 0
    for _ in range(300):
        damaged = list(tokens)
        at = rng.randrange(len(tokens))
        damaged[at : at + rng.choice([0, 1, 1, 2, 4])] = rng.choices(tokens, k=rng.randrange(2))
        with contextlib.suppress(r.ShaderError):
            measured += read(tmp_path / "a.frag", " ".join(damaged)).is_measured
    assert 30 < measured < 300
