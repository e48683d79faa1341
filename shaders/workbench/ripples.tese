#version 400 core
// Tessellation evaluation: lifts each new vertex along its normal, for the stock fragment shader to light.

layout(triangles, equal_spacing, ccw) in;

uniform mat4 u_ViewMatrix, u_ProjectionMatrix;
uniform float u_Time;
uniform float u_Height = 0.02;  // 0..0.1
uniform float u_Ripples = 20.0;  // 1..80

in vec3 c_Position[], c_Normal[];
out vec3 v_Position, v_Normal;

void main() {
    vec3 P = mat3(c_Position[0], c_Position[1], c_Position[2]) * gl_TessCoord;
    vec3 N = normalize(mat3(c_Normal[0], c_Normal[1], c_Normal[2]) * gl_TessCoord);
    float phase = u_Ripples * P.y - 2.0 * u_Time;
    vec3 slope = vec3(0.0, u_Height * u_Ripples * cos(phase), 0.0);
    v_Position = P + N * u_Height * sin(phase);
    v_Normal = normalize(N - (slope - N * dot(slope, N)));  // tilted by the part of the slope along the surface
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * vec4(v_Position, 1.0);
}
