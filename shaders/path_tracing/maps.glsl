// A ray may meet any material, so all their constants are in one table, and all their maps in one atlas.
// renderer/render/path_tracing/materials.py lays out both.
#include "lib/features.glsl"

uniform samplerBuffer u_Materials;
uniform sampler2D u_Atlas;

const int CONSTANTS = 6, MAP_TEXELS = 4, MAPS = 10;
const int DIFFUSE = 0, SPECULAR = 1, EMISSIVE = 2, SHININESS = 3, OPACITY = 4;
const int ROUGHNESS = 5, METALLIC = 6, NORMAL = 7, HEIGHT = 8, TRANSMISSION = 9;

vec4 material_texel(int material, int k) {
    return texelFetch(u_Materials, material * (CONSTANTS + MAP_TEXELS * MAPS) + k);
}

struct Map {
    vec4 box;  // its corner and size in the atlas, in texels; 0 if the material has no such map
    mat4x2 from_uvs;  // takes both sets of texture coordinates
    vec2 offset;
    ivec2 wrap;  // 0 repeats, 1 clamps and 2 mirrors
    bool nearest;
    float strength;
};

Map map_of(int material, int kind) {
    int first = CONSTANTS + MAP_TEXELS * kind;
    vec4 linear = material_texel(material, first + 1), place = material_texel(material, first + 2);
    vec4 sampler = material_texel(material, first + 3);
    mat4x2 from_uvs = mat4x2(linear * (1.0 - place.z), linear * place.z);
    return Map(material_texel(material, first), from_uvs, place.xy, ivec2(sampler.xy), sampler.z > 0.0, place.w);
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

vec4 map_texel(int material, int kind, vec4 uvs) {
    Map map = map_of(material, kind);
    return map.box.z > 0.0 ? read_at(map, place_in(map, uvs)) : vec4(1.0);
}

// The directions in which a map's u and v grow across N, given two edges of a triangle and the change along each.
mat3 map_frame(Map map, vec3 N, mat2x3 edges, mat2x4 uv_edges) {
    mat2 along = map.from_uvs * uv_edges;
    mat2x3 grows = edges * mat2(along[1].y, -along[0].y, -along[1].x, along[0].x) * sign(determinant(along));
    vec3 T = grows[0] - N * dot(N, grows[0]);
    T *= inversesqrt(max(dot(T, T), 1e-36));  // stays zero where the mesh has no texture coordinates
    return mat3(T, cross(N, T) * sign(dot(cross(N, T), grows[1])), N);
}

// The front's unit normal, bent as lib/bump.glsl bends it. `tangent` is the file's own, or 0.
vec3 bent(int material, vec3 N, vec4 tangent, vec4 uvs, mat2x3 edges, mat2x4 uv_edges) {
    const float BUMP_HEIGHT = 0.01;
    Map map = map_of(material, NORMAL);
    if (HAS_NORMAL_MAP && map.box.z > 0.0) {
        vec3 n = (read_at(map, place_in(map, uvs)).xyz * 255.0 - 128.0) / 127.0;
        mat3 frame = map_frame(map, N, edges, uv_edges);
        vec3 T = normalize(tangent.xyz - N * dot(N, tangent.xyz));
        if (tangent.w != 0.0) frame = mat3(T, cross(N, T) * sign(tangent.w), N);
        N = normalize(frame * vec3(n.xy * map.strength, max(n.z, 1e-3)));
    }
    map = map_of(material, HEIGHT);
    if (HAS_HEIGHT_MAP && map.box.z > 0.0) {
        vec2 at = place_in(map, uvs), du = vec2(1.0 / map.box.z, 0.0), dv = vec2(0.0, 1.0 / map.box.w);
        vec2 rise = vec2(read_at(map, at + du).r - read_at(map, at - du).r, read_at(map, at + dv).r - read_at(map, at - dv).r);
        N = normalize(map_frame(map, N, edges, uv_edges) * vec3(-BUMP_HEIGHT * map.strength * rise * map.box.zw / 2.0, 1.0));
    }
    return N;
}
