#version 330 core
// Runs once for each triangle, and may move it, drop it or make more. This one labels the corners.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

out vec3 barycentric;

void main() {
    for (int i = 0; i < 3; i++) {
        barycentric = vec3(i == 0, i == 1, i == 2);
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
