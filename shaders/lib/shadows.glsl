// Shadow mapping (Williams 1978), for fragment shaders. Every light's maps are tiles of one atlas.
#include "lights.glsl"

uniform sampler2D u_ShadowAtlas;
uniform int u_ShadowColumns;  // tiles along each side of the atlas

layout(std140) uniform ShadowBlock {
    mat4 u_TileFromWorld[SHADOW_TILES];
};

// A light inside the scene has six maps, facing +X, -X, +Y, -Y, +Z and -Z.
int shadow_tile(Light light, vec3 P) {
    vec3 d = P - light.position.xyz;
    vec3 a = abs(d);
    int axis = a.x >= max(a.y, a.z) ? 0 : (a.y >= a.z ? 1 : 2);
    return int(light.tiles.x) + (light.tiles.y > 1.0 ? 2 * axis + int(d[axis] < 0.0) : 0);
}

// Percentage-closer filtering (Reeves et al. 1987): the share of a box, 3 texels wide, that is not in front
// of `depth`. OpenGL leaves a shadow sampler's filter to the driver, and some blend before they compare.
float share_beyond(vec2 uv, float depth) {
#ifdef RENDERER_DRAFT
    return step(depth, texelFetch(u_ShadowAtlas, ivec2(uv * vec2(textureSize(u_ShadowAtlas, 0))), 0).r);
#endif
    vec2 corner = uv * vec2(textureSize(u_ShadowAtlas, 0)) - 1.5;
    ivec2 first = ivec2(floor(corner));
    vec2 f = fract(corner);
    vec4 across = vec4(1.0 - f.x, 1.0, 1.0, f.x), up = vec4(1.0 - f.y, 1.0, 1.0, f.y);
    float sum = 0.0;
    for (int k = 0; k < 16; k++) {
        sum += across[k & 3] * up[k >> 2] * step(depth, texelFetch(u_ShadowAtlas, first + ivec2(k & 3, k >> 2), 0).r);
    }
    return sum / 9.0;
}

// The share of a light that reaches P, on a triangle whose own normal is Ng.
float light_visibility(Light light, vec3 P, vec3 Ng) {
    // The filter reads up to 3 texels away. Standing that far off the surface keeps it out of its own
    // shadow at any scale, with no bias to tune.
    float texel = light.tiles.z * (light.position.w > 0.0 ? distance(P, light.position.xyz) : 1.0);
    P += Ng * texel * 3.0;
    int tile = shadow_tile(light, P);
    vec4 clip = u_TileFromWorld[tile] * vec4(P, 1.0);
    vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
    if (clip.w <= 0.0 || any(greaterThan(abs(at.xy - 0.5), vec2(0.497)))) return 1.0;
    vec2 uv = (at.xy + vec2(tile % u_ShadowColumns, tile / u_ShadowColumns)) / float(u_ShadowColumns);
    return share_beyond(uv, min(at.z, 1.0));
}

// A smooth-shaded triangle lies under the curved surface that it stands for, so its neighbours would cast
// a jagged shadow on it. On a sphere of radius R, an interpolated normal n lies R (1 - |n|) below.
vec3 smooth_surface_above(vec3 P, vec3 n) {
    vec3 nx = dFdx(n), ny = dFdy(n);
    float radius = (dot(dFdx(P), nx) + dot(dFdy(P), ny)) / max(dot(nx, nx) + dot(ny, ny), 1e-12);
    return P + n * max(radius, 0.0) * max(1.0 - length(n), 0.0);
}

// The normal of the triangle itself, on the side that is seen.
vec3 triangle_normal(vec3 P) {
    vec3 x = dFdx(P), y = dFdy(P);
    float scale = 1.0 / max(dot(abs(x) + abs(y), vec3(1.0)), 1e-30);  // squares would underflow on a tiny model
    vec3 n = cross(x * scale, y * scale);
    return n * inversesqrt(max(dot(n, n), 1e-20));
}
