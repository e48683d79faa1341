#version 330 core
// Copies a texture. The blend mode makes that "over" or a sum.

uniform sampler2D u_Source;

out vec4 fragColor;

void main() {
    fragColor = texelFetch(u_Source, ivec2(gl_FragCoord.xy), 0);
}
