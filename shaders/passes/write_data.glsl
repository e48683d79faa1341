// The normal, depth and id passes.
#include "nearest_surface.glsl"

layout(location = 0) out vec4 renderer_normal_depth;
layout(location = 1) out float renderer_id;

#ifdef RENDERER_HAS_CLIP
in vec4 renderer_v_Clip;

// A rasteriser rounds each corner to a grid, so the point that it interpolates is a little beside the pixel's
// centre, and on a steep surface that shows in the depth. Slide along the triangle's plane to the centre itself.
float renderer_depth_at_centre() {
    vec4 clip = renderer_v_Clip;
    bool perspective = renderer_DepthRange.z > 0.0;
    float z = perspective ? 1.0 / clip.w : clip.z;  // either is linear across the screen
    vec2 landed = clip.xy / clip.w * 0.5 * renderer_Resolution;
    vec2 miss = gl_FragCoord.xy + renderer_Tile - 0.5 * renderer_Resolution - landed;
    vec2 pixels = inverse(mat2(dFdx(landed), dFdy(landed))) * miss;
    float slide = dot(vec2(dFdx(z), dFdy(z)), pixels);
    if (all(lessThan(abs(pixels), vec2(0.25)))) z += slide;  // a line, a point or a sliver has no plane to go by
    return perspective ? 1.0 / z : mix(renderer_DepthRange.x, renderer_DepthRange.y, z * 0.5 + 0.5);
}
#else  // the driver needs no such help, or a geometry shader passes on only its own varyings
float renderer_depth_at_centre() {
    return renderer_distance();
}
#endif

void main() {
    float depth = renderer_depth_at_centre();
    renderer_shade_surface();
    renderer_normal_depth = vec4(renderer_seen.normal, depth);
    renderer_id = renderer_Id;
}
