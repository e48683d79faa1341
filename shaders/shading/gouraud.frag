#version 330 core
// Gouraud shading does no lighting here. It textures the light that gouraud.vert worked out.
#pragma renderer linear
#include "lib/varyings.glsl"
#include "lib/fragment.glsl"

in Lit v_Front;
in Lit v_Back;
out vec4 fragColor;

void main() {
    Material m = textured_material_at(v_TexCoord, v_Color);
    Lit lit = textured(v_Front, v_Back, v_TexCoord, m);
    fragColor = combine(lit, m, v_Position, facing(normalize(v_Normal)), v_Normal);
}
