// Follows the vertex shader in the data passes, to hand write_data.glsl the position as it was before rounding.

out vec4 renderer_v_Clip;

void main() {
    renderer_vertex_main();
    renderer_v_Clip = gl_Position;
}
