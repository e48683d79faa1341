// Normal maps and height maps, for fragment shaders.
#include "bending.glsl"
#include "features.glsl"
#include "maps.glsl"

uniform sampler2D u_NormalMap, u_HeightMap;
uniform MapPlace u_NormalPlace, u_HeightPlace;
uniform float u_NormalStrength, u_HeightStrength;

// The directions in which u and v grow, across N.
mat3 tangent_frame(vec3 P, vec3 N, vec2 uv) {
    return frame_from_steps(N, mat2x3(dFdx(P), dFdy(P)), mat2(dFdx(uv), dFdy(uv)));
}

// A normal map was baked against the file's own tangents, if it has any.
mat3 normal_map_frame(vec3 P, vec3 N, vec2 uv) {
#ifdef RENDERER_GIVEN_TANGENTS
    return frame_from_tangent(N, renderer_v_GivenTangent.xyz, renderer_v_GivenTangent.w);
#else
    return tangent_frame(P, N, uv);
#endif
}

vec2 height_slope(vec2 uv) {
    // A step of at least a pixel, so that a distant map is filtered and not aliased.
    vec2 d = max(1.0 / vec2(textureSize(u_HeightMap, 0)), 0.5 * fwidth(uv));
    vec2 du = vec2(d.x, 0.0), dv = vec2(0.0, d.y);
    float along_u = texture(u_HeightMap, uv + du).r - texture(u_HeightMap, uv - du).r;
    float along_v = texture(u_HeightMap, uv + dv).r - texture(u_HeightMap, uv - dv).r;
    return vec2(along_u, along_v) / (2.0 * d);
}

// The unit normal N of the front side, bent by the material's maps.
vec3 bump(vec3 P, vec3 N, vec2 uv) {
    if (HAS_NORMAL_MAP) {
        vec2 at = map_coordinates(u_NormalPlace, uv);
        N = bent_by_normal_map(normal_map_frame(P, N, at), filtered(u_NormalMap, at).xyz, u_NormalStrength);
    }
    if (HAS_HEIGHT_MAP) {
        vec2 at = map_coordinates(u_HeightPlace, uv);
        N = bent_by_height_map(tangent_frame(P, N, at), height_slope(at), u_HeightStrength);
    }
    return N;
}
