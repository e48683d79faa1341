#version 330 core
// Covers the viewport, and hands sieve.frag its view: llvmpipe reads a flat input far faster than a uniform.

uniform mat4 u_ClipFromMesh;
uniform vec4 u_Viewport;  // x, y, width, height

flat out mat4 v_ClipFromMesh;
flat out vec4 v_Viewport;

void main() {
    v_ClipFromMesh = u_ClipFromMesh;
    v_Viewport = u_Viewport;
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
