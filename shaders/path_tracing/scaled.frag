#version 330 core
// Copies a sum as a mean.

uniform sampler2D u_Source;
uniform float u_Scale;

out vec4 fragColor;

void main() {
    fragColor = u_Scale * texelFetch(u_Source, ivec2(gl_FragCoord.xy), 0);
}
