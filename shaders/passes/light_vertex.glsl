// Follows after_vertex.glsl under Gouraud shading, to light what a user's vertex shader has placed.
#include "lib/material.glsl"
#include "lib/lighting.glsl"

out Lit v_Front;
out Lit v_Back;

void renderer_light_vertex() {
    Material m = material_at(renderer_uvs.xy, renderer_colors);
    v_Front = light_surface(renderer_positions.xyz, renderer_normals.xyz, m);
    v_Back = light_back(renderer_positions.xyz, renderer_normals.xyz, m);
}
