// The edges of a wireframe.
#include "after_fragment.glsl"

uniform vec3 renderer_WireColor;

layout(location = 0) out vec4 renderer_out;

void main() {
    renderer_out = vec4(renderer_WireColor, 1.0);
}
