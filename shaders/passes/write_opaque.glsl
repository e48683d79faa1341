// The opaque pass. Of a cut-out it draws the solid part, and leaves the soft edge to write_layer.glsl.
#include "half_float.glsl"
#include "term_views.glsl"

layout(location = 0) out vec4 renderer_out;

void main() {
    vec4 color = renderer_shade();
#ifdef RENDERER_TRANSLUCENT
    if (color.a < RENDERER_SOLID) discard;
#endif
    renderer_out = vec4(renderer_fit_target(renderer_term(color.rgb)), 1.0);
}
