#version 330 core
// Orange outside and blue inside, for explode.geom.

flat in vec3 faceNormal;

uniform vec3 u_LightDirection;

out vec4 fragColor;

void main() {
    vec3 color = gl_FrontFacing ? vec3(1.0, 0.6, 0.25) : vec3(0.2, 0.35, 0.6);
    fragColor = vec4(color * (0.35 + 0.65 * abs(dot(faceNormal, u_LightDirection))), 1.0);
}
