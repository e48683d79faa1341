#version 330 core
// Phong shading: pass the position and the normal on, and let the rasteriser interpolate those.

in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_ModelMatrix;  // world from object
uniform mat4 u_ViewMatrix;  // view from world
uniform mat4 u_ProjectionMatrix;  // clip from view
uniform mat3 u_NormalMatrix;  // world from object, for normals

out vec3 v_Position;
out vec3 v_Normal;

void main() {
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * u_ModelMatrix * vec4(a_Position, 1.0);
    v_Position = (u_ModelMatrix * vec4(a_Position, 1.0)).xyz;
    v_Normal = normalize(u_NormalMatrix * a_Normal);
}
