#version 330 core
// Squares with perfectly sharp edges, which nothing filters. Far away, many of them fall within one pixel.
#pragma renderer linear
#include "lib/varyings.glsl"

uniform float u_Squares = 1.0;  // along each side of the texture coordinates

out vec4 fragColor;

void main() {
    vec2 square = floor(v_TexCoord * u_Squares);
    fragColor = vec4(vec3(mod(square.x + square.y, 2.0) * 0.9), 1.0);
}
