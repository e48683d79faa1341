#version 330 core
// A Fresnel rim over the scene's own lighting. It shows how to use every light and the material.
#pragma renderer linear
#include "lib/varyings.glsl"
#include "lib/fragment.glsl"

uniform vec3 u_RimColor = vec3(0.2, 0.7, 1.0);  // color
uniform float u_RimPower = 3.0;  // 0.5..8

out vec4 fragColor;

void main() {
    vec3 N = facing(normalize(v_Normal));
    Material m = textured_material_at(v_TexCoord, v_Color);
    fragColor = combine(light_surface(v_Position, N, m), m, v_Position, N, v_Normal);
    fragColor.rgb += u_RimColor * lobe(1.0 - dot(N, to_eye(v_Position)), u_RimPower);
}
