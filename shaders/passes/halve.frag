#version 330 core
// One level of a mipmap, from the level before it.

uniform sampler2D u_Larger;
uniform vec2 u_Size;

out vec4 fragColor;

void main() {
    fragColor = textureLod(u_Larger, gl_FragCoord.xy / u_Size, 0.0);
}
