// Follows after_vertex.glsl when instances are being measured. Every vertex becomes a point on the same pixel.

out vec3 renderer_v_World;

void main() {
    renderer_measured_main();
    vec4 world = renderer_WorldFromClip * gl_Position;
    renderer_v_World = world.xyz / world.w;
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 2.0;
}
