#version 330 core
// Phong shading (1975): the normal is interpolated, and the lighting equation runs for each fragment.
#pragma renderer linear
#include "lib/varyings.glsl"
#include "lib/fragment.glsl"
#include "lib/bump.glsl"

out vec4 fragColor;

void main() {
    vec3 N = facing(bump(v_Position, normalize(v_Normal), v_TexCoord));
    Material m = textured_material_at(v_TexCoord, v_Color);
    Lit lit = light_surface(v_Position, N, m);
    fragColor = combine(lit, m, v_Position, N, v_Normal);
}
