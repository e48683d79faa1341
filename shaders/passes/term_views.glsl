// The scene's `view` setting: one term or input in place of the shaded colour.
#include "after_fragment.glsl"

uniform vec2 renderer_DepthSpan;  // of the model, along the view axis

// Diagnostic colours are meant as written, so they are decoded here to survive the encoding.
vec3 renderer_term(vec3 shaded) {
#if defined(RENDERER_VIEW_AMBIENT) || defined(RENDERER_VIEW_INDIRECT)
    return renderer_seen.ambient;
#elif defined(RENDERER_VIEW_DIFFUSE)
    return renderer_seen.diffuse;
#elif defined(RENDERER_VIEW_SPECULAR)
    return renderer_seen.specular;
#elif defined(RENDERER_VIEW_NORMALS)
    return renderer_linear_from_srgb(renderer_seen.normal * 0.5 + 0.5);
#elif defined(RENDERER_VIEW_DEPTH)
    float far = (renderer_depth - renderer_DepthSpan.x) / (renderer_DepthSpan.y - renderer_DepthSpan.x);
    return renderer_linear_from_srgb(vec3(1.0 - 0.9 * clamp(far, 0.0, 1.0)));
#elif defined(RENDERER_VIEW_UV)
    vec2 cell = floor(renderer_seen.uv * 16.0);
    return vec3(0.1 + 0.9 * fract(renderer_seen.uv), 0.4) * mix(0.25, 1.0, mod(cell.x + cell.y, 2.0));
#elif defined(RENDERER_VIEW_BACKFACES)
    float towards = abs(dot(renderer_seen.normal, renderer_WorldFromView[2].xyz));
    return (gl_FrontFacing ? vec3(0.1, 0.25, 0.8) : vec3(0.9, 0.03, 0.03)) * (0.3 + 0.7 * towards);
#elif defined(RENDERER_VIEW_INVALID)
    vec3 written = renderer_vec4(RENDERER_COLOR).rgb;
    // By its bits, since compilers may assume that isnan() is never true.
    uvec3 magnitude = floatBitsToUint(written) & 0x7fffffffu;
    if (any(greaterThanEqual(magnitude, uvec3(0x7f800000u)))) return vec3(1.0, 0.0, 1.0);
    if (any(greaterThan(written, vec3(1.001)))) return vec3(1.0, 0.0, 0.0);
    if (any(lessThan(written, vec3(-0.001)))) return vec3(0.0, 0.0, 1.0);
    return vec3(0.5 * dot(shaded, vec3(0.2126, 0.7152, 0.0722)));
#elif defined(RENDERER_VIEW_BASE_COLOR) && defined(RENDERER_STOCK)
    return textured_material_at(v_TexCoord, v_Color).diffuse;
#elif defined(RENDERER_VIEW_EMISSIVE) && defined(RENDERER_STOCK)
    return textured_material_at(v_TexCoord, v_Color).emissive;
#elif defined(RENDERER_VIEW_ROUGHNESS) && defined(RENDERER_STOCK)
    return renderer_linear_from_srgb(vec3(textured_material_at(v_TexCoord, v_Color).roughness));
#elif defined(RENDERER_VIEW_METALLIC) && defined(RENDERER_STOCK)
    return renderer_linear_from_srgb(vec3(textured_material_at(v_TexCoord, v_Color).metallic));
#elif defined(RENDERER_VIEW_OCCLUSION) && defined(RENDERER_STOCK)
    return renderer_linear_from_srgb(vec3(textured_material_at(v_TexCoord, v_Color).occlusion));
#else
    return shaded;
#endif
}

// Above this an 8-bit picture cannot tell a surface from an opaque one.
const float RENDERER_SOLID = 0.999;
