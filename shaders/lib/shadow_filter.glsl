// Softening a shadow's edge, without letting light through a wall. `at` is a texel of the atlas, and a depth.
#include "features.glsl"

uniform sampler2D u_ShadowAtlas;

float depth_in_atlas(vec2 texel) {
    return texelFetch(u_ShadowAtlas, ivec2(texel), 0).r;
}

// The 4 x 4 texels round a place, as depths[y][x].
mat4 depths_around(vec2 texel) {
    ivec2 first = ivec2(floor(texel - 1.5));
    mat4 depths;
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) depths[y][x] = texelFetch(u_ShadowAtlas, first + ivec2(x, y), 0).r;
    }
    return depths;
}

mat4 are_lit(float depth, mat4 depths) {
    return mat4(step(depth, depths[0]), step(depth, depths[1]), step(depth, depths[2]), step(depth, depths[3]));
}

// Percentage-closer filtering (Reeves et al. 1987): the share of a box, 3 texels wide, that is not in front of `at`.
// OpenGL leaves a shadow sampler's filter to the driver, and some blend before they compare.
float share_lit(vec3 at, mat4 depths) {
#ifdef RENDERER_DRAFT  // one texel will do while the view moves
    return step(at.z, depth_in_atlas(at.xy));
#endif
    vec2 f = fract(at.xy - 1.5);
    vec4 columns = are_lit(at.z, depths) * vec4(1.0 - f.y, 1.0, 1.0, f.y);
    return dot(columns, vec4(1.0 - f.x, 1.0, 1.0, f.x)) / 9.0;
}

// How a height grows with a tile's texels and depth near P, given how it grows in the world.
vec3 height_gradient(mat4 tile_from_world, vec3 P, vec3 in_world) {
    vec4 clip = tile_from_world * vec4(P, 1.0);
    mat4 rows = transpose(tile_from_world);
    float size = length(rows[0].xyz);  // or the products would overflow on a tiny model
    mat3 gradients;  // of each of the tile's coordinates
    for (int k = 0; k < 3; k++) gradients[k] = (rows[k].xyz - rows[3].xyz * (clip[k] / clip.w)) / size;
    return inverse(gradients) * in_world * (2.0 * clip.w / size) / vec3(SHADOW_SIDE, SHADOW_SIDE, 1.0);
}

// Whether the light at a texel passes `at` and lands off the surface under it. That is at height 0, and `at` at 1.
bool lands_elsewhere(vec3 at, vec2 texel, vec3 gradient) {
    vec3 offset = vec3(floor(texel) + 0.5, depth_in_atlas(texel)) - at;
    return offset.z >= 0.0 && abs(1.0 + dot(gradient, offset)) > 0.4;
}

// Whether what hides the light slopes down to `at`, as a wall that stands on a floor does.
bool slopes_down_to(vec3 at, mat4 depths, mat4 lit) {
    vec4 nearest = min(min(depths[0], depths[1]), min(depths[2], depths[3]));
    mat4 hiding = depths - lit;  // the others are now below 0
    vec4 farthest = max(max(hiding[0], hiding[1]), max(hiding[2], hiding[3]));
    float top = min(min(nearest.x, nearest.y), min(nearest.z, nearest.w));
    float foot = max(max(farthest.x, farthest.y), max(farthest.z, farthest.w));
    return foot - top > at.z - foot;
}

// Surfaces that touch cast no soft shadow on each other, so the four nearest texels decide.
float share_lit_in_corner(vec3 at, mat4 depths, vec3 gradient) {
    vec2 f = fract(at.xy - 1.5);
    vec2 row = mix(depths[1].yz, depths[2].yz, f.y);
    vec2 farthest = max(depths[1].yz, depths[2].yz);
    bool is_past_an_edge = 1.0 + gradient.z * (max(farthest.x, farthest.y) - at.z) < -1.0;
    return is_past_an_edge ? 0.0 : step(at.z, mix(row.x, row.y, f.x));
}

// Where a wall meets a roof, part of the filter reaches past the wall, and finds light that the wall never gets.
// So this looks a little farther that way. At a true edge of a shadow, the light there lands on the same surface.
float share_lit_on_surface(vec3 at, vec3 gradient) {
    mat4 depths = depths_around(at.xy);
    float share = share_lit(at, depths);
#ifndef RENDERER_DRAFT
    const vec4 ALL = vec4(1.0), ENDS = vec4(-1.0, 0.0, 0.0, 1.0);
    mat4 lit = are_lit(at.z, depths);
    vec2 brighter = vec2(dot(lit * ALL, ENDS), dot(lit * ENDS, ALL));
    if (brighter == vec2(0.0)) return share;
    vec2 to_lit = normalize(brighter);
    bool is_past_a_wall = lands_elsewhere(at, at.xy + 2.0 * to_lit, gradient)
        || lands_elsewhere(at, at.xy + 4.0 * to_lit, gradient);
    if (is_past_a_wall || slopes_down_to(at, depths, lit)) return share_lit_in_corner(at, depths, gradient);
#endif
    return share;
}
