#version 330 core
// For a canvas, a buffer or post-processing: a square that fills the viewport, and faces +Z.

layout(location = 0) in vec2 a_Position;  // from -1 to 1

uniform vec2 renderer_Jitter;  // of this sample, in pixels
uniform vec2 renderer_Resolution;

out vec3 v_Position;
out vec3 v_Normal;
out vec2 v_TexCoord;
out vec4 v_Color;

void main() {
    gl_Position = vec4(a_Position, 0.0, 1.0);
    v_TexCoord = a_Position * 0.5 + 0.5 + renderer_Jitter / renderer_Resolution;
    v_Position = vec3(v_TexCoord * 2.0 - 1.0, 0.0);
    v_Normal = vec3(0.0, 0.0, 1.0);
    v_Color = vec4(1.0);
}
