#version 330 core
// Stops at world space, and leaves the projection to explode.geom.

in vec3 a_Position;

uniform mat4 u_ModelMatrix;

void main() {
    gl_Position = u_ModelMatrix * vec4(a_Position, 1.0);
}
