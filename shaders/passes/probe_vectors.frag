#version 330 core
// The vectors of the lighting equation at one point. Each row is a light, and the columns are V, L, R and H.
#include "lib/lights.glsl"
#include "lib/reflection.glsl"

uniform vec3 u_Position;
uniform vec3 u_Normal;

out vec4 fragColor;

void main() {
    vec3 V = to_eye(u_Position);
    vec3 L = to_light(u_Lights[int(gl_FragCoord.y)], u_Position);
    vec3 columns[4] = vec3[](V, L, reflect(-L, u_Normal), halfway(L, V));
    fragColor = vec4(columns[int(gl_FragCoord.x)], 1.0);
}
