// Shadow mapping (Williams 1978), for fragment shaders. Every light's maps are tiles of one atlas.
#include "extra_varyings.glsl"
#include "lights.glsl"
#include "shadow_filter.glsl"
#include "steps.glsl"

layout(std140) uniform ShadowBlock {
    mat4 u_TileFromWorld[SHADOW_TILES];
};

// The light whose shadow has the number k, from 1.
int light_casting(int k) {
    int light = 0;
    for (int i = 0; i < LIGHT_COUNT; i++) light = shadow_number(i) == k ? i : light;
    return light;
}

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

// The filter reads up to 3 texels away. Standing that far off the surface keeps it out of its own shadow at any
// scale, with no bias to tune. A small step towards the eye keeps a point in a corner on this side of the next wall.
vec3 lifted(int i, vec3 P, vec3 Ng, mat4 tile_from_world) {
    bool spreads = HAS_POINT_LIGHTS && u_Lights[i].position.w > 0.0;
    float texel = texel_width(tile_from_world) * (spreads ? distance(P, u_Lights[i].position.xyz) : 1.0);
    return P + texel * (3.0 * Ng + 0.5 * to_eye(P));
}

// Whether a map shows P, and if so where, with its depth.
bool find_in_tile(mat4 tile_from_world, vec3 P, out vec3 at) {
    vec4 clip = tile_from_world * vec4(P, 1.0);
    at = clip.xyz / clip.w * 0.5 + 0.5;
    return clip.w > 0.0 && all(lessThanEqual(abs(at.xy - 0.5), vec2(0.495)));
}

// Whether a map of light i shows P, on a triangle whose own normal is Ng. If so, this gives the finest that does,
// and P's texel in the atlas, with its depth.
bool find_in_atlas(int i, vec3 P, vec3 Ng, out mat4 tile_from_world, out vec3 at) {
    vec3 above = lifted(i, P, Ng, u_TileFromWorld[first_tile(i)]);
    int tile = shadow_tile(i, above);
    tile_from_world = u_TileFromWorld[tile];
    bool found = find_in_tile(tile_from_world, above, at);
    // The finer maps follow those of every light, coarsest first.
    for (int k = 0; k < SHADOW_DETAILS; k++) {
        int finer = first_tile(LIGHT_COUNT) + (shadow_number(i) - 1) * SHADOW_DETAILS + k;
        mat4 finer_from_world = u_TileFromWorld[max(finer, 0)];
        vec3 there;
        if (find_in_tile(finer_from_world, lifted(i, P, Ng, finer_from_world), there) && abs(there.z - 0.5) < 0.5) {
            tile = finer;
            tile_from_world = finer_from_world;
            at = there;
            found = true;
        }
    }
    vec2 corner = vec2(tile % SHADOW_COLUMNS, tile / SHADOW_COLUMNS);
    at = vec3((corner + at.xy) * float(SHADOW_SIDE), min(at.z, 1.0));
    return found;
}

// The share of light i that reaches P on the ground, which is in no map.
float light_on_ground(int i, vec3 P, vec3 up) {
    mat4 tile_from_world;
    vec3 at;
    if (!find_in_atlas(i, P, up, tile_from_world, at)) return 1.0;
    return share_lit(at, depths_around(at.xy));
}

// The share of light i that reaches a triangle at P. `to_smooth` leads to the curved surface that it stands for.
float light_visibility(int i, vec3 P, vec3 to_smooth, vec3 Ng) {
    mat4 tile_from_world;
    vec3 at;
    if (!find_in_atlas(i, P + to_smooth, Ng, tile_from_world, at)) return 1.0;
    vec3 above = lifted(i, P + to_smooth, Ng, tile_from_world);
    return share_lit_on_surface(at, height_gradient(tile_from_world, above, Ng / dot(above - P, Ng)));
}

// A smooth-shaded triangle lies under the curved surface that it stands for, so its neighbours would cast
// a jagged shadow on it. On a sphere of radius R, an interpolated normal n lies R (1 - |n|) below.
vec3 way_to_smooth_surface(vec3 P, vec3 n) {
    mat2x3 dP = position_steps(P), dn = normal_steps(n);
    float turning = max(dot(dn[0], dn[0]) + dot(dn[1], dn[1]), 1e-12);  // a flat face has none
    float radius = (dot(dP[0], dn[0]) + dot(dP[1], dn[1])) / turning;  // the least-squares fit of dP = R dn
    return n * max(radius, 0.0) * max(1.0 - length(n), 0.0);
}

// With several samples a pixel is shaded at its centre, which may be past the triangle's edge, and beyond a wall.
vec3 on_the_triangle(vec3 P) {
#ifdef RENDERER_CENTROID
    return renderer_v_Centroid.xyz / renderer_v_Centroid.w;  // llvmpipe corrects for perspective at the centre
#endif
    return P;
}

// The normal of the triangle itself, on the side that is seen.
vec3 triangle_normal(vec3 P) {
    vec3 x = position_steps(P)[0], y = position_steps(P)[1];
    float scale = 1.0 / max(dot(abs(x) + abs(y), vec3(1.0)), 1e-30);  // squares would underflow on a tiny model
    vec3 n = cross(x * scale, y * scale);
    return n * inversesqrt(max(dot(n, n), 1e-20));
}
