#version 330 core
// Copies a map into the atlas, with a border of what lies past its edges.

uniform sampler2D u_Source;
uniform vec4 u_Box;  // its corner and size there
uniform float u_Level;

out vec4 fragColor;

void main() {
    fragColor = min(textureLod(u_Source, (gl_FragCoord.xy - u_Box.xy) / u_Box.zw, u_Level), 65504.0);
}
