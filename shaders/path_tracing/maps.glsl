// A ray may meet any material, so all their constants are in one table, and all their maps in one atlas.
// renderer/render/path_tracing/materials.py lays out both.
#include "lib/bending.glsl"
#include "lib/textured.glsl"

uniform samplerBuffer u_Materials;
uniform sampler2D u_Atlas;

const int MAP_TEXELS = 4;

vec4 material_texel(int material, int k) {
    return texelFetch(u_Materials, material * (RENDERER_FIRST_MAP + MAP_TEXELS * MAP_SLOTS) + k);
}

struct Map {
    vec4 box;  // its corner and size in the atlas, in texels; 0 if the material has no such map
    mat4x2 from_uvs;  // takes both sets of texture coordinates
    vec2 offset;
    ivec2 wrap;  // 0 repeats, 1 clamps and 2 mirrors
    bool nearest;
    float strength;
};

Map map_of(int material, int slot) {
    int first = RENDERER_FIRST_MAP + MAP_TEXELS * (slot - 1);
    vec4 linear = material_texel(material, first + 1);
    vec4 place = material_texel(material, first + 2);
    vec4 sampler = material_texel(material, first + 3);
    Map map;
    map.box = material_texel(material, first);
    map.from_uvs = mat4x2(linear * (1.0 - place.z), linear * place.z);
    map.offset = place.xy;
    map.wrap = ivec2(sampler.xy);
    map.nearest = sampler.z > 0.0;
    map.strength = place.w;
    return map;
}

// There are no mipmaps: the samples of a pixel average the texels that it covers.
vec4 read_at(Map map, vec2 at) {
    at = mix(fract(at), clamp(at, 0.0, 1.0), equal(map.wrap, ivec2(1)));
    vec2 texel = at * map.box.zw;
    if (map.nearest) texel = floor(texel) + 0.5;
    return textureLod(u_Atlas, (map.box.xy + texel) / vec2(textureSize(u_Atlas, 0)), 0.0);
}

vec2 place_in(Map map, vec4 uvs) {
    vec2 at = map.from_uvs * uvs + map.offset;
    return mix(at, 1.0 - abs(mod(at, 2.0) - 1.0), equal(map.wrap, ivec2(2)));
}

Texels read_maps(int material, vec4 uvs) {
    Texels texels;
    texels.slots[0] = vec4(1.0);
    for (int slot = 1; slot <= MAP_SLOTS; slot++) {
        Map map = map_of(material, slot);
        texels.slots[slot] = map.box.z > 0.0 ? read_at(map, place_in(map, uvs)) : vec4(1.0);
    }
    return texels;
}

// The triangle that was hit, as far as a map's directions depend on it.
struct Tangents {
    mat2x3 edges;
    mat2x4 uv_edges;  // the change of both sets of texture coordinates along each
    vec4 given;  // the file's own tangent, or 0
};

mat3 map_frame(Map map, vec3 N, Tangents t) {
    return frame_from_steps(N, t.edges, map.from_uvs * t.uv_edges);
}

vec2 height_slope(Map map, vec2 at) {
    vec2 du = vec2(1.0 / map.box.z, 0.0), dv = vec2(0.0, 1.0 / map.box.w);
    float along_u = read_at(map, at + du).r - read_at(map, at - du).r;
    float along_v = read_at(map, at + dv).r - read_at(map, at - dv).r;
    return vec2(along_u, along_v) * map.box.zw / 2.0;
}

// The front's unit normal, bent by the material's maps.
vec3 bump(int material, Texels texels, vec3 N, vec4 uvs, Tangents t) {
    Map map = map_of(material, NORMAL_MAP_AT / 4);
    if (NORMAL_MAP_AT > 0 && map.box.z > 0.0) {
        mat3 frame = t.given.w != 0.0 ? frame_from_tangent(N, t.given.xyz, t.given.w) : map_frame(map, N, t);
        N = bent_by_normal_map(frame, map_texel(texels, NORMAL_MAP_AT).xyz, map.strength);
    }
    map = map_of(material, HEIGHT_MAP_AT / 4);
    if (HEIGHT_MAP_AT > 0 && map.box.z > 0.0) {
        N = bent_by_height_map(map_frame(map, N, t), height_slope(map, place_in(map, uvs)), map.strength);
    }
    return N;
}
