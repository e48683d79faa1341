#version 400 core
// Tessellation control: how finely to cut each triangle. The stock vertex shader has put it in world space.

layout(vertices = 3) out;

uniform float u_Level = 16.0;  // 1..32

in vec3 v_Position[], v_Normal[];
out vec3 c_Position[], c_Normal[];

void main() {
    c_Position[gl_InvocationID] = v_Position[gl_InvocationID];
    c_Normal[gl_InvocationID] = v_Normal[gl_InvocationID];
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = u_Level;
    gl_TessLevelInner[0] = u_Level;
}
