#version 330 core
// Post-processing: bright light spills over its neighbours. In linear light the picture is not clamped at 1.
#pragma renderer linear

uniform sampler2D u_Picture;
uniform vec2 u_Resolution;
uniform float u_Threshold = 0.5;  // 0..2
uniform float u_Radius = 0.04;  // 0..0.1
uniform float u_Glow = 2.0;  // 0..6

in vec2 v_TexCoord;
out vec4 fragColor;

const int TAPS = 64;
const float GOLDEN_ANGLE = 2.39996;

void main() {
    vec3 spilt = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        // A spiral that is as dense as a Gaussian, so every tap has the same weight.
        float radius = u_Radius * sqrt(-0.5 * log((float(tap) + 0.5) / float(TAPS)));
        float angle = GOLDEN_ANGLE * float(tap);
        vec2 offset = radius * vec2(cos(angle) * u_Resolution.y / u_Resolution.x, sin(angle));
        spilt += max(texture(u_Picture, v_TexCoord + offset).rgb - u_Threshold, 0.0);
    }
    fragColor = texture(u_Picture, v_TexCoord) + vec4(u_Glow * spilt / float(TAPS), 0.0);
}
