// Follows after_vertex.glsl when instances are being measured. Every vertex becomes a point on the same pixel.

out vec3 renderer_v_World;

void main() {
    renderer_measured_main();
    renderer_v_World = renderer_unproject(gl_Position);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 2.0;
}
