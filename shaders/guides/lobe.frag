#version 330 core
// The lobe: what a white light sends to an eye that sweeps over a surface that faces +Z, from -90 degrees off its
// normal, by a quarter of a degree for each column. From the bottom, the rows are the diffuse and the specular
// term, the same two for one given eye, and the material's Kd, its Ks, and its shininess, roughness and metal.
#pragma renderer linear
#include "lib/material.glsl"
#include "lib/lighting.glsl"

uniform vec3 lobe_Light;
uniform vec3 lobe_Eye;
uniform vec2 lobe_Way;  // along the surface, of the sweep
uniform vec2 lobe_Uv;

out vec4 fragColor;

void main() {
    int row = int(gl_FragCoord.y);
    float angle = radians(floor(gl_FragCoord.x) / 4.0 - 90.0);
    vec3 V = row < 2 ? vec3(sin(angle) * lobe_Way, max(cos(angle), 1e-7)) : lobe_Eye;
    Material m = textured_material_at(lobe_Uv, vec4(1.0));
    vec3 N = vec3(0.0, 0.0, 1.0);
    Reflection r = with_layers(reflection(N, lobe_Light, V, m), N, lobe_Light, V, m);
#ifndef WRAP_AROUND
    if (lobe_Light.z <= 0.0) r = Reflection(vec3(0.0), vec3(0.0));
#endif
    vec3 gloss = vec3(m.shininess, m.roughness, m.metallic);
    vec3 rows[7] = vec3[](r.diffuse, r.specular, r.diffuse, r.specular, m.diffuse, m.specular, gloss);
    fragColor = vec4(rows[row], 1.0);
}
