// A canvas, a buffer or post-processing: the shader's own output, in the encoding that its reader wants.
#include "half_float.glsl"
#include "term_views.glsl"

layout(location = 0) out vec4 renderer_out;

void main() {
#ifdef RENDERER_VIEW_INVALID
    renderer_out = vec4(renderer_term(renderer_shade().rgb), 1.0);
    return;
#endif
    renderer_shade();
    renderer_out = renderer_vec4(RENDERER_COLOR);
#if defined(RENDERER_TO_LINEAR) && !defined(RENDERER_LINEAR)
    renderer_out.rgb = renderer_linear_from_srgb(renderer_out.rgb);
#elif defined(RENDERER_TO_SRGB) && defined(RENDERER_LINEAR)
    renderer_out.rgb = renderer_srgb_from_linear(renderer_out.rgb);
#endif
#ifdef RENDERER_TO_LINEAR  // nothing else is stored in half floats
    renderer_out.rgb = renderer_fit_target(renderer_out.rgb);
#endif
#if defined(RENDERER_OPAQUE)
    renderer_out.a = 1.0;
#elif defined(RENDERER_PREMULTIPLY)
    renderer_out.a = clamp(renderer_out.a, 0.0, 1.0);
    renderer_out.rgb *= renderer_out.a;
#endif
}
