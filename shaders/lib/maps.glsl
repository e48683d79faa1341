// Where a map lies on a surface.
#include "extra_varyings.glsl"
#include "filtering.glsl"
#include "steps.glsl"

struct MapPlace {
    mat3x2 map_from_uv;  // scales, rotates and shifts
    float uv_set;  // 0 or 1
    ivec2 wrap;  // for a layer, which has no sampler of its own: 0 repeats, 1 clamps and 2 mirrors
};

MapPoint map_point(MapPlace place, vec2 uv) {
    bool is_second_set = false;
#ifdef RENDERER_SECOND_UVS
    is_second_set = place.uv_set > 0.0;
    if (is_second_set) uv = renderer_v_TexCoord1;
#endif
    return MapPoint(place.map_from_uv * vec3(uv, 1.0), mat2(place.map_from_uv) * uv_steps(uv, is_second_set));
}

vec4 read_map(sampler2D map, MapPlace place, vec2 uv) {
    return filtered(map, map_point(place, uv));
}

vec4 read_layer(sampler2DArray maps, int layer, MapPlace place, vec2 uv) {
    MapPoint point = map_point(place, uv);
    vec2 at = point.uv;
    vec2 margin = 0.5 / vec2(textureSize(maps, 0).xy);  // or filtering would reach round to the other edge
    at = mix(at, 1.0 - abs(mod(at, 2.0) - 1.0), equal(place.wrap, ivec2(2)));
    at = mix(at, clamp(at, margin, 1.0 - margin), notEqual(place.wrap, ivec2(0)));
    return textureGrad(maps, vec3(at, layer), point.steps[0], point.steps[1]);
}
