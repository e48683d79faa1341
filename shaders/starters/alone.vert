#version 330 core
// Where each vertex goes. The stock fragment shader lights the result. Save the file and the window follows.

in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_MvpMatrix;
uniform float u_Swell = 0.03;  // -0.1..0.2

void main() {
    gl_Position = u_MvpMatrix * vec4(a_Position + a_Normal * u_Swell, 1.0);
}
