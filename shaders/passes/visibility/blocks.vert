#version 330 core
// A point over one block of pixels. The index buffer numbers the blocks as group.frag does.

uniform ivec2 renderer_Blocks;  // columns and rows

void main() {
    ivec2 block = ivec2(gl_VertexID, gl_VertexID / renderer_Blocks.x) % renderer_Blocks;
    gl_Position = vec4((vec2(block) + 0.5) / vec2(renderer_Blocks) * 2.0 - 1.0, 0.0, 1.0);
}
