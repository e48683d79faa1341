#version 330 core
// The falloff plot. A white light sweeps over a surface that faces +Z, from -90 degrees off its normal, by a
// quarter of a degree for each column. The bottom row is the diffuse term, and the top row the specular.
#pragma renderer linear
#include "lib/material.glsl"
#include "lib/lighting.glsl"

out vec4 fragColor;

void main() {
    float angle = radians(floor(gl_FragCoord.x) / 4.0 - 90.0);
    vec3 L = vec3(sin(angle), 0.0, max(cos(angle), 1e-7));  // the horizon still counts as above the surface
    vec3 N = vec3(0.0, 0.0, 1.0);
    vec3 V = to_eye(vec3(0.0));
    Material m = textured_material_at(vec2(0.0), vec4(1.0));
    Reflection r = with_layers(reflection(N, L, V, m), N, L, V, m);
    fragColor = vec4(gl_FragCoord.y < 1.0 ? r.diffuse : r.specular, 1.0);
}
