// The material being drawn.
#include "maps.glsl"
#include "textured.glsl"

uniform Material u_Material;

// Its maps, in the order of their slots. Single values that lie alike share one, a channel each.
// Samplers are few, so the slots past OWN_SLOTS are the layers of one.
uniform sampler2D renderer_Map1, renderer_Map2, renderer_Map3, renderer_Map4;
uniform sampler2D renderer_Map5, renderer_Map6, renderer_Map7, renderer_Map8;
uniform sampler2DArray renderer_MoreMaps;
uniform MapPlace renderer_Places[MAP_SLOTS + 8];

// The same by name, for a shader of your own that reads one with `read_map`.
uniform sampler2D u_DiffuseMap, u_SpecularMap, u_EmissiveMap, u_OpacityMap;
uniform sampler2D u_ShininessMap, u_RoughnessMap, u_MetallicMap;
uniform MapPlace u_DiffusePlace, u_SpecularPlace, u_EmissivePlace, u_OpacityPlace;
uniform MapPlace u_ShininessPlace, u_RoughnessPlace, u_MetallicPlace;

// The compiler drops the reads that nothing uses.
Texels read_maps(vec2 uv) {
    vec4 slots[MAP_SLOTS + 9];
    slots[0] = vec4(1.0);
    if (OWN_SLOTS >= 1) slots[1] = read_map(renderer_Map1, renderer_Places[0], uv);
    if (OWN_SLOTS >= 2) slots[2] = read_map(renderer_Map2, renderer_Places[1], uv);
    if (OWN_SLOTS >= 3) slots[3] = read_map(renderer_Map3, renderer_Places[2], uv);
    if (OWN_SLOTS >= 4) slots[4] = read_map(renderer_Map4, renderer_Places[3], uv);
    if (OWN_SLOTS >= 5) slots[5] = read_map(renderer_Map5, renderer_Places[4], uv);
    if (OWN_SLOTS >= 6) slots[6] = read_map(renderer_Map6, renderer_Places[5], uv);
    if (OWN_SLOTS >= 7) slots[7] = read_map(renderer_Map7, renderer_Places[6], uv);
    if (OWN_SLOTS >= 8) slots[8] = read_map(renderer_Map8, renderer_Places[7], uv);
    if (OWN_SLOTS < MAP_SLOTS) {
        for (int slot = OWN_SLOTS + 1; slot <= MAP_SLOTS; slot++) {
            slots[slot] = read_layer(renderer_MoreMaps, slot - OWN_SLOTS - 1, renderer_Places[slot - 1], uv);
        }
    }
    Texels texels;
    for (int slot = 0; slot <= MAP_SLOTS; slot++) texels.slots[slot] = slots[slot];
    return texels;
}

// The material before its maps, with the directions that some of its layers need.
Material oriented_material() {
    Material m = u_Material;
#ifdef RENDERER_GIVEN_TANGENTS
    m.tangent = renderer_v_GivenTangent;
#endif
#ifdef RENDERER_SMOOTH_NORMAL
    m.smooth_normal = normalize(renderer_v_SmoothNormal);
#endif
    return m;
}

// For a vertex shader that evaluates the lighting equation.
Material material_at(vec2 uv, vec4 vertex_color) {
    return material_at(oriented_material(), read_maps(uv), vertex_color);
}

Material textured_material_at(vec2 uv, vec4 vertex_color) {
    return textured_material_at(oriented_material(), read_maps(uv), vertex_color);
}
