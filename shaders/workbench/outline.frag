#version 330 core
// Post-processing: ink wherever the surface jumps or folds between one pixel and its neighbours.

uniform sampler2D u_Picture;
uniform sampler2D u_Depth;  // 0 for the background
uniform sampler2D u_Normals;
uniform vec2 u_Resolution;
uniform float u_Width = 1.0;  // 1..5
uniform vec3 u_Ink = vec3(0.02);  // color

in vec2 v_TexCoord;
out vec4 fragColor;

float edge_along(vec2 offset) {
    float here = texture(u_Depth, v_TexCoord).r;
    float ahead = texture(u_Depth, v_TexCoord + offset).r;
    float behind = texture(u_Depth, v_TexCoord - offset).r;
    bool jumps = abs(ahead + behind - 2.0 * here) > 0.02 * max(ahead, behind);  // a slope alone gives 0
    vec3 normal_ahead = texture(u_Normals, v_TexCoord + offset).xyz;
    bool folds = distance(normal_ahead, texture(u_Normals, v_TexCoord).xyz) > 0.6;
    return float(jumps || folds);
}

void main() {
    vec2 pixels = u_Width / u_Resolution;
    float edge = max(edge_along(vec2(pixels.x, 0.0)), edge_along(vec2(0.0, pixels.y)));
    fragColor = mix(texture(u_Picture, v_TexCoord), vec4(u_Ink, 1.0), edge);
}
