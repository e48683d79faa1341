#version 330 core
// Gouraud shading (1971): the lighting equation runs for each vertex, and the result is interpolated.
// A highlight that falls between the vertices is lost.
#include "lib/vertex.glsl"
#include "lib/material.glsl"
#include "lib/lighting.glsl"

out Lit v_Front;
out Lit v_Back;

void main() {
    transform_vertex();
    Material m = material_at(v_TexCoord, v_Color);
    v_Front = light_surface(v_Position, v_Normal, m);
    v_Back = light_back(v_Position, v_Normal, m);
}
