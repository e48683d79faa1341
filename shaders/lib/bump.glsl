// Normal maps and height maps, for fragment shaders.
#include "bending.glsl"
#include "features.glsl"
#include "maps.glsl"

uniform sampler2D u_NormalMap, u_HeightMap;
uniform MapPlace u_NormalPlace, u_HeightPlace;
uniform float u_NormalStrength, u_HeightStrength;

// The directions in which u and v grow, across N.
mat3 tangent_frame(vec3 P, vec3 N, MapPoint at) {
    return frame_from_steps(N, position_steps(P), at.steps);
}

// A normal map was baked against the file's own tangents, if it has any.
mat3 normal_map_frame(vec3 P, vec3 N, MapPoint at) {
#ifdef RENDERER_GIVEN_TANGENTS
    return frame_from_tangent(N, renderer_v_GivenTangent.xyz, renderer_v_GivenTangent.w);
#else
    return tangent_frame(P, N, at);
#endif
}

float height_beside(MapPoint at, vec2 offset) {
    return textureGrad(u_HeightMap, at.uv + offset, at.steps[0], at.steps[1]).r;
}

vec2 height_slope(MapPoint at) {
    // A step of at least a pixel, so that a distant map is filtered and not aliased.
    vec2 d = max(1.0 / vec2(textureSize(u_HeightMap, 0)), 0.5 * (abs(at.steps[0]) + abs(at.steps[1])));
    vec2 du = vec2(d.x, 0.0), dv = vec2(0.0, d.y);
    float along_u = height_beside(at, du) - height_beside(at, -du);
    float along_v = height_beside(at, dv) - height_beside(at, -dv);
    return vec2(along_u, along_v) / (2.0 * d);
}

// The unit normal N of the front side, bent by the material's maps.
vec3 bump(vec3 P, vec3 N, vec2 uv) {
    if (HAS_NORMAL_MAP) {
        MapPoint at = map_point(u_NormalPlace, uv);
        N = bent_by_normal_map(normal_map_frame(P, N, at), filtered(u_NormalMap, at).xyz, u_NormalStrength);
    }
    if (HAS_HEIGHT_MAP) {
        MapPoint at = map_point(u_HeightPlace, uv);
        N = bent_by_height_map(tangent_frame(P, N, at), height_slope(at), u_HeightStrength);
    }
    return N;
}
