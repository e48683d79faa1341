// The data passes. Each that is asked for has a macro, which says which texture it goes to.
#include "nearest_surface.glsl"

#ifdef RENDERER_DEPTH_AT
layout(location = RENDERER_DEPTH_AT) out float renderer_out_depth;
#endif
#ifdef RENDERER_NORMAL_AT
layout(location = RENDERER_NORMAL_AT) out vec4 renderer_out_normal_depth;
#endif
#ifdef RENDERER_UV_AT
layout(location = RENDERER_UV_AT) out vec4 renderer_out_uv;
#endif
#ifdef RENDERER_POSITION_AT
layout(location = RENDERER_POSITION_AT) out vec4 renderer_out_position;
#endif
#ifdef RENDERER_ALBEDO_AT
layout(location = RENDERER_ALBEDO_AT) out vec4 renderer_out_albedo;
#endif
#ifdef RENDERER_NUMBER_AT
layout(location = RENDERER_NUMBER_AT) out float renderer_out_number;
#endif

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
    mat2 stretch = mat2(dFdx(landed), dFdy(landed));
    vec2 pixels = inverse(stretch) * miss;
    float slide = dot(vec2(dFdx(z), dFdy(z)), pixels);
    // A line, a point or a sliver has no plane to go by. A large triangle that was clipped can miss by whole pixels.
    if (all(lessThan(abs(pixels), vec2(0.25))) || abs(determinant(stretch) - 1.0) < 0.25) z += slide;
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
#ifdef RENDERER_DEPTH_AT
    renderer_out_depth = depth;
#endif
#ifdef RENDERER_NORMAL_AT
    renderer_out_normal_depth = vec4(renderer_seen.normal, depth);
#endif
#ifdef RENDERER_UV_AT
    renderer_out_uv = vec4(renderer_seen.uv, 0.0, 0.0);
#endif
#ifdef RENDERER_POSITION_AT
    renderer_out_position = renderer_WorldFromView * vec4(renderer_in_view(depth), 1.0);
#endif
#if defined(RENDERER_ALBEDO_AT) && defined(RENDERER_STOCK)
    renderer_out_albedo = vec4(textured_material_at(v_TexCoord, v_Color).diffuse, 0.0);
#endif
#ifdef RENDERER_NUMBER_AT
    renderer_out_number = renderer_Id;
#endif
}
