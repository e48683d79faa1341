// The probe: everything that one fragment saw. renderer/render/inspect/probe.py reads the outputs in this order.
#include "nearest_surface.glsl"

uniform bool renderer_AsWritten;

layout(location = 0) out vec4 renderer_probe[8];

void main() {
    vec4 color = renderer_shade_surface();
#if defined(RENDERER_NUMBERED) && (defined(RENDERER_STOCK) || defined(RENDERER_VARYINGS))
    int element = gl_PrimitiveID;
#else  // a geometry shader makes primitives of its own
    int element = -1;
#endif
    renderer_probe[0] = renderer_AsWritten ? renderer_vec4(RENDERER_COLOR) : color;
    renderer_probe[1] = vec4(renderer_seen.position, renderer_Id);
    // In two parts, since a float holds whole numbers only up to 2^24.
    renderer_probe[2] = vec4(renderer_seen.lit_at, element >> 12);
    renderer_probe[3] = vec4(renderer_seen.normal, element & 4095);
    renderer_probe[4] = vec4(renderer_seen.emissive, renderer_seen.uv.x);
    renderer_probe[5] = vec4(renderer_seen.ambient, renderer_seen.uv.y);
    renderer_probe[6] = vec4(renderer_seen.diffuse, 0.0);
    renderer_probe[7] = vec4(renderer_seen.specular, 0.0);
}
