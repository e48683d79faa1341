#version 330 core
// The first step: each sample keeps its triangle, and a byte each of four things that its colour depends on.
// Those are taken at the pixel's centre, so two triangles of one smooth surface give nearly the same bytes.
#extension GL_ARB_shading_language_packing : require
#include "ids.glsl"
#include "cut_out.glsl"

uniform uint renderer_Id;  // of the draw call
uniform vec2 renderer_PixelsPerDepth;  // for its logarithm under perspective, or else for the depth buffer's value

in vec3 v_Look;
out uvec2 marks;

void main() {
    float depth = dot(vec2(log2(gl_FragCoord.w), gl_FragCoord.z), renderer_PixelsPerDepth);
    marks.x = renderer_id(renderer_Id, uint(gl_PrimitiveID), gl_FrontFacing);
    marks.y = packUnorm4x8(fract(vec4(v_Look, depth / 256.0)));
    cut_out();
}
