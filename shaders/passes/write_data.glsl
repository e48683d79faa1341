// The normal, depth and id passes.
#include "nearest_surface.glsl"

layout(location = 0) out vec4 renderer_normal_depth;
layout(location = 1) out float renderer_id;

void main() {
    renderer_shade_surface();
    renderer_normal_depth = vec4(renderer_seen.normal, renderer_depth());
    renderer_id = renderer_Id;
}
