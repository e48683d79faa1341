#version 330 core
in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_ModelMatrix, u_MvpMatrix;
uniform mat3 u_NormalMatrix;

out vec3 position;
out vec3 normal;

void main() {
    position = (u_ModelMatrix * vec4(a_Position, 1.0)).xyz;
    normal = u_NormalMatrix * a_Normal;
    gl_Position = u_MvpMatrix * vec4(a_Position, 1.0);
}
