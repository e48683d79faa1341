// Normal maps and height maps, for fragment shaders.
#include "features.glsl"
#include "maps.glsl"

uniform sampler2D u_NormalMap, u_HeightMap;
uniform MapPlace u_NormalPlace, u_HeightPlace;
uniform float u_NormalStrength, u_HeightStrength;

// Black to white in a height map, as a share of the texture's width.
const float BUMP_HEIGHT = 0.01;

// The directions in which u and v grow, across N. Taking them from this triangle alone keeps mirrored
// texture coordinates right, and needs no tangent attribute.
mat3 tangent_frame(vec3 P, vec3 N, vec2 uv) {
    vec3 px = dFdx(P), py = dFdy(P);
    vec2 ux = dFdx(uv), uy = dFdy(uv);
    float scale = sign(ux.x * uy.y - ux.y * uy.x) / max(dot(abs(px) + abs(py), vec3(1.0)), 1e-30);
    vec3 T = (px * uy.y - py * ux.y) * scale;
    vec3 B = (py * ux.x - px * uy.x) * scale;
    T -= N * dot(N, T);
    T *= inversesqrt(max(dot(T, T), 1e-30));  // stays zero where the mesh has no texture coordinates
    return mat3(T, cross(N, T) * sign(dot(cross(N, T), B)), N);
}

// A normal map was baked against the file's own tangents, if it has any.
mat3 normal_map_frame(vec3 P, vec3 N, vec2 uv) {
#ifdef RENDERER_GIVEN_TANGENTS
    vec3 T = renderer_v_GivenTangent.xyz - N * dot(N, renderer_v_GivenTangent.xyz);
    T *= inversesqrt(max(dot(T, T), 1e-30));
    return mat3(T, cross(N, T) * sign(renderer_v_GivenTangent.w), N);
#else
    return tangent_frame(P, N, uv);
#endif
}

vec2 height_slope(vec2 uv) {
    // A step of at least a pixel, so that a distant map is filtered and not aliased.
    vec2 d = max(1.0 / vec2(textureSize(u_HeightMap, 0)), 0.5 * fwidth(uv));
    return BUMP_HEIGHT / (2.0 * d) * vec2(
        texture(u_HeightMap, uv + vec2(d.x, 0.0)).r - texture(u_HeightMap, uv - vec2(d.x, 0.0)).r,
        texture(u_HeightMap, uv + vec2(0.0, d.y)).r - texture(u_HeightMap, uv - vec2(0.0, d.y)).r);
}

// The unit normal N of the front side, bent by the material's maps.
vec3 bump(vec3 P, vec3 N, vec2 uv) {
    if (HAS_NORMAL_MAP) {
        vec2 at = map_coordinates(u_NormalPlace, uv);
        vec3 n = (filtered(u_NormalMap, at).xyz * 255.0 - 128.0) / 127.0;  // so that 128 is exactly flat
        N = normalize(normal_map_frame(P, N, at) * vec3(n.xy * u_NormalStrength, max(n.z, 1e-3)));
    }
    if (HAS_HEIGHT_MAP) {
        vec2 at = map_coordinates(u_HeightPlace, uv);
        N = normalize(tangent_frame(P, N, at) * vec3(-height_slope(at) * u_HeightStrength, 1.0));
    }
    return N;
}
