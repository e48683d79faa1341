#version 330 core
// Flat shading does no lighting here. It colours the face's light by the textures and vertex colours.
#pragma renderer linear
#include "lib/varyings.glsl"
#include "lib/fragment.glsl"

flat in vec3 v_FaceCenter;
flat in vec3 v_FaceNormal;
flat in Lit v_Front;
flat in Lit v_Back;
out vec4 fragColor;

void main() {
    Material m = textured_material_at(v_TexCoord, v_Color);
    Lit lit = textured(v_Front, v_Back, v_TexCoord, m);
    if (HAS_VERTEX_COLORS) for (int k = 0; k <= SHADOW_COUNT; k++) lit.diffuse[k] *= v_Color.rgb;
    fragColor = combine(lit, m, v_Position, facing(v_FaceNormal), v_FaceNormal);
    renderer_seen.lit_at = v_FaceCenter;
}
