#version 330 core
// The second step: a pixel's samples that would look alike become one surface, which the first of them stands for.
#extension GL_ARB_shader_storage_buffer_object : require
#include "ids.glsl"

uniform usampler2DMS u_Samples;
uniform ivec2 renderer_Blocks;  // columns and rows

layout(std430) buffer Shown {
    uint is_shown[];  // for each draw call and block
};

out uvec4 surfaces;  // for each sample; 0 if an earlier one stands for it

const uint TOLERANCE = 4u;  // in each byte, which wraps round

bool look_alike(uvec2 a, uvec2 b) {
    const uint EACH = 0x01010101u, CALL_AND_SIDE = 0xfff00001u;
    uint apart = (a.y - b.y + TOLERANCE * EACH) & ~((2u * TOLERANCE - 1u) * EACH);
    return (((a.x ^ b.x) & CALL_AND_SIDE) | apart) == 0u;
}

uvec2 marks[4];
uvec4 counts = uvec4(1u);

void join_if_alike(int earlier, int later) {
    uint joined = counts[later] * uint(counts[earlier] > 0u) * uint(look_alike(marks[earlier], marks[later]));
    counts[earlier] += joined;
    counts[later] -= joined;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    for (int k = 0; k < 4; k++) marks[k] = texelFetch(u_Samples, pixel, k).xy;
    join_if_alike(0, 1);
    join_if_alike(0, 2);
    join_if_alike(0, 3);
    join_if_alike(1, 2);
    join_if_alike(1, 3);
    join_if_alike(2, 3);

    ivec2 block = ivec2(gl_FragCoord.xy / RENDERER_BLOCK);
    for (int k = 0; k < 4; k++) {
        bool is_a_surface = counts[k] > 0u && marks[k].x != 0u;
        surfaces[k] = is_a_surface ? renderer_with_samples(marks[k].x, counts[k]) : 0u;
        int call = int(renderer_call_of(marks[k].x)) - 1;
        if (is_a_surface) is_shown[(call * renderer_Blocks.y + block.y) * renderer_Blocks.x + block.x] = 1u;
    }
}
