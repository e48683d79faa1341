// The edges of a wireframe.
#include "after_fragment.glsl"

uniform vec3 renderer_WireColor;

layout(location = 0) out vec4 renderer_out;

void main() {
#ifdef RENDERER_LOG_DEPTH
    gl_FragDepth = renderer_window_depth();
#endif
#ifdef RENDERER_SECTION
    renderer_cut();
#endif
    renderer_out = vec4(renderer_WireColor, 1.0);
}
