#version 330 core
// How far apart two pictures are, amplified. Black means that they agree. Both hold sRGB values as stored.

uniform sampler2D u_First, u_Second;
uniform float u_Gain;

in vec2 v_Ndc;
out vec4 fragColor;

void main() {
    ivec2 texel = ivec2((v_Ndc * 0.5 + 0.5) * vec2(textureSize(u_First, 0)));
    fragColor = vec4(u_Gain * abs(texelFetch(u_First, texel, 0).rgb - texelFetch(u_Second, texel, 0).rgb), 1.0);
}
