#version 330 core
// It places each vertex just as the stock shader does, and writes nothing else.
in vec3 a_Position;
uniform mat4 u_MvpMatrix;

void main() {
    gl_Position = u_MvpMatrix * vec4(a_Position, 1.0);
}
