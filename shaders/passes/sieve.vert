#version 330 core
// Covers the viewport, and hands sieve.frag its matrix: llvmpipe reads a flat input far faster than a uniform.

uniform mat4 u_MvpMatrix;

flat out mat4 v_MvpMatrix;

void main() {
    v_MvpMatrix = u_MvpMatrix;
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
