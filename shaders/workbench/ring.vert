#version 330 core
// Instances: the mesh is drawn several times, and gl_InstanceID gives each its place in a ring.

in vec3 a_Position;

uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix;
uniform float u_Radius = 4.0;  // 0..10
uniform float u_Degrees = 45.0;  // 1..180

void main() {
    float angle = radians(u_Degrees) * float(gl_InstanceID);
    vec4 P = u_ModelMatrix * vec4(a_Position, 1.0) + u_Radius * vec4(cos(angle), 0.0, sin(angle), 0.0);
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * P;
}
