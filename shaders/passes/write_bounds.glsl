// Blending keeps the greatest of each, which makes a box around all the points.

in vec3 renderer_v_World;

layout(location = 0) out vec4 renderer_high;
layout(location = 1) out vec4 renderer_minus_low;

void main() {
    renderer_high = vec4(renderer_v_World, 1.0);
    renderer_minus_low = vec4(-renderer_v_World, 1.0);
}
