// Where a map lies on a surface.
#include "extra_varyings.glsl"
#include "filtering.glsl"

struct MapPlace {
    mat3x2 map_from_uv;  // scales, rotates and shifts
    float uv_set;  // 0 or 1
    ivec2 wrap;  // for a layer, which has no sampler of its own: 0 repeats, 1 clamps and 2 mirrors
};

vec2 map_coordinates(MapPlace place, vec2 uv) {
#ifdef RENDERER_SECOND_UVS
    if (place.uv_set > 0.0) uv = renderer_v_TexCoord1;
#endif
    return place.map_from_uv * vec3(uv, 1.0);
}

vec4 read_map(sampler2D map, MapPlace place, vec2 uv) {
    return filtered(map, map_coordinates(place, uv));
}

vec4 read_layer(sampler2DArray maps, int layer, MapPlace place, vec2 uv) {
    vec2 at = map_coordinates(place, uv);
    vec2 margin = 0.5 / vec2(textureSize(maps, 0).xy);  // or filtering would reach round to the other edge
    at = mix(at, 1.0 - abs(mod(at, 2.0) - 1.0), equal(place.wrap, ivec2(2)));
    at = mix(at, clamp(at, margin, 1.0 - margin), notEqual(place.wrap, ivec2(0)));
    return texture(maps, vec3(at, layer));
}
