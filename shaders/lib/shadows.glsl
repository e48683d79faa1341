// Shadow mapping (Williams 1978), for fragment shaders. Every light's maps are tiles of one atlas.
#include "lights.glsl"

uniform sampler2D u_ShadowAtlas;

layout(std140) uniform ShadowBlock {
    mat4 u_TileFromWorld[SHADOW_TILES];
};

int first_tile(int i) {
    return count_before(i, SHADOW_LIGHTS) + 5 * count_before(i, SHADOW_CUBES);
}

// The width of a map's texel; under perspective, at distance 1 from the light.
float texel_width(mat4 tile_from_world) {
    return 2.0 / (float(SHADOW_SIDE) * length(transpose(tile_from_world)[0].xyz));
}

// A light inside the scene has six maps, facing +X, -X, +Y, -Y, +Z and -Z.
int shadow_tile(int i, vec3 P) {
    int first = first_tile(i);
    if ((SHADOW_CUBES >> i & 1) == 0) return first;
    vec3 d = P - u_Lights[i].position.xyz;
    vec3 a = abs(d);
    int axis = a.x >= max(a.y, a.z) ? 0 : (a.y >= a.z ? 1 : 2);
    return first + 2 * axis + int(d[axis] < 0.0);
}

// Percentage-closer filtering (Reeves et al. 1987): the share of a box, 3 texels wide, that is not in front
// of `depth`. OpenGL leaves a shadow sampler's filter to the driver, and some blend before they compare.
float share_beyond(vec2 texel, float depth) {
#ifdef RENDERER_DRAFT  // one texel will do while the view moves
    return step(depth, texelFetch(u_ShadowAtlas, ivec2(texel), 0).r);
#endif
    ivec2 first = ivec2(floor(texel - 1.5));
    vec2 f = fract(texel - 1.5);
    vec4 rows;
    for (int y = 0; y < 4; y++) {
        vec4 row;
        for (int x = 0; x < 4; x++) row[x] = texelFetch(u_ShadowAtlas, first + ivec2(x, y), 0).r;
        rows[y] = dot(step(depth, row), vec4(1.0 - f.x, 1.0, 1.0, f.x));
    }
    return dot(rows, vec4(1.0 - f.y, 1.0, 1.0, f.y)) / 9.0;
}

// The filter reads up to 3 texels away. Standing that far off the surface keeps it out of its own shadow at any
// scale, with no bias to tune.
vec3 lifted(int i, vec3 P, vec3 Ng, mat4 tile_from_world) {
    bool spreads = HAS_POINT_LIGHTS && u_Lights[i].position.w > 0.0;
    return P + Ng * 3.0 * texel_width(tile_from_world) * (spreads ? distance(P, u_Lights[i].position.xyz) : 1.0);
}

// Whether a map shows P, and if so where, with its depth.
bool find_in_tile(mat4 tile_from_world, vec3 P, out vec3 at) {
    vec4 clip = tile_from_world * vec4(P, 1.0);
    at = clip.xyz / clip.w * 0.5 + 0.5;
    return clip.w > 0.0 && all(lessThanEqual(abs(at.xy - 0.5), vec2(0.495)));
}

// The share of light i that reaches P, on a triangle whose own normal is Ng.
float light_visibility(int i, vec3 P, vec3 Ng) {
    vec3 above = lifted(i, P, Ng, u_TileFromWorld[first_tile(i)]), at;
    int tile = shadow_tile(i, above);
    bool found = find_in_tile(u_TileFromWorld[tile], above, at);
    // The finer maps follow those of every light, coarsest first.
    for (int k = 0; k < SHADOW_DETAILS; k++) {
        int finer = first_tile(LIGHT_COUNT) + (shadow_number(i) - 1) * SHADOW_DETAILS + k;
        mat4 finer_from_world = u_TileFromWorld[max(finer, 0)];
        vec3 there;
        if (find_in_tile(finer_from_world, lifted(i, P, Ng, finer_from_world), there) && abs(there.z - 0.5) < 0.5) {
            tile = finer;
            at = there;
            found = true;
        }
    }
    if (!found) return 1.0;
    vec2 corner = vec2(tile % SHADOW_COLUMNS, tile / SHADOW_COLUMNS);
    return share_beyond((corner + at.xy) * float(SHADOW_SIDE), min(at.z, 1.0));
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
