#version 330 core
// One triangle that covers the viewport, made from nothing but gl_VertexID.

out vec2 v_Ndc;

void main() {
    v_Ndc = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(v_Ndc, 0.0, 1.0);
}
