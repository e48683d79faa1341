#version 330 core
// The colour of each pixel, shown as written. Save the file and the window follows.

in vec3 v_Normal;  // world space, as is v_Position; there are v_TexCoord and v_Color too

uniform vec3 u_LightDirection;  // towards the first light
uniform vec3 u_Tint = vec3(1.0, 0.55, 0.2);  // color

out vec4 fragColor;

void main() {
    float NoL = max(dot(normalize(v_Normal), u_LightDirection), 0.0);
    fragColor = vec4(u_Tint * (0.25 + 0.75 * NoL), 1.0);
}
