#version 330 core
// Stands in for a canvas, a buffer or a post-processing shader that has never compiled.

uniform sampler2D u_Picture;

in vec2 v_TexCoord;
out vec4 fragColor;

void main() {
#ifdef RENDERER_POST
    fragColor = texture(u_Picture, v_TexCoord);
#else
    fragColor = vec4(0.0);
#endif
}
