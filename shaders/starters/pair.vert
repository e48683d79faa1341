#version 330 core
// Places each vertex, and hands its position and normal to the fragment shader.

in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix;
uniform mat3 u_NormalMatrix;

out vec3 worldPosition;
out vec3 worldNormal;

void main() {
    worldPosition = (u_ModelMatrix * vec4(a_Position, 1.0)).xyz;
    worldNormal = u_NormalMatrix * a_Normal;
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * vec4(worldPosition, 1.0);
}
