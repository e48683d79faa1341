#version 330 core
// A buffer's colour channels, whatever its alpha holds.

uniform sampler2D u_Source;

in vec2 v_Ndc;
out vec4 fragColor;

void main() {
    fragColor = vec4(texture(u_Source, v_Ndc * 0.5 + 0.5).rgb, 1.0);
}
