// Where a map lies on a surface.
#include "extra_varyings.glsl"
#include "filtering.glsl"

struct MapPlace {
    mat3x2 map_from_uv;  // scales, rotates and shifts
    float uv_set;  // 0 or 1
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
