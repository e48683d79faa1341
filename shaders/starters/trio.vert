#version 330 core
// Places each vertex. The geometry shader sees them three at a time.

in vec3 a_Position;

uniform mat4 u_MvpMatrix;

void main() {
    gl_Position = u_MvpMatrix * vec4(a_Position, 1.0);
}
