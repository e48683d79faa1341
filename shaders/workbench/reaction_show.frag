#version 330 core
// Colours the buffer by how much of the second chemical it holds.

uniform sampler2D u_Chemicals;

in vec2 v_TexCoord;
out vec4 fragColor;

void main() {
    float v = texture(u_Chemicals, v_TexCoord).y;
    fragColor = vec4(mix(vec3(0.05, 0.12, 0.2), vec3(1.0, 0.75, 0.4), smoothstep(0.1, 0.3, v)), 1.0);
}
