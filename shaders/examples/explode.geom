#version 330 core
// Pushes each triangle out along its own normal. Use it with explode.vert and explode.frag.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 u_ViewMatrix, u_ProjectionMatrix;
uniform float u_Time;
uniform float u_Distance = 0.12;  // 0..1

flat out vec3 faceNormal;

void main() {
    vec3 a = gl_in[0].gl_Position.xyz, b = gl_in[1].gl_Position.xyz, c = gl_in[2].gl_Position.xyz;
    vec3 N = normalize(cross(b - a, c - a));
    vec4 push = vec4(N * u_Distance * (0.5 + 0.5 * cos(2.0 * u_Time)), 0.0);
    for (int i = 0; i < 3; i++) {
        faceNormal = N;
        gl_Position = u_ProjectionMatrix * u_ViewMatrix * (gl_in[i].gl_Position + push);
        EmitVertex();
    }
}
