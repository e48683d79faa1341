#version 330 core
// A wave that climbs the model. The stock fragment shader lights it, and its shadow follows.

in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_MvpMatrix;
uniform mat3 u_NormalMatrix;
uniform float u_Time;
uniform float u_Amplitude = 0.08;  // 0..0.4
uniform float u_Frequency = 6.0;  // 0..20

out vec3 v_Normal;

void main() {
    float phase = u_Frequency * a_Position.y - 3.0 * u_Time;
    gl_Position = u_MvpMatrix * vec4(a_Position + vec3(u_Amplitude * sin(phase), 0.0, 0.0), 1.0);
    // The wave shears X by Y, so it shears a normal's Y by its X, the other way.
    float slope = u_Amplitude * u_Frequency * cos(phase);
    v_Normal = u_NormalMatrix * (a_Normal - vec3(0.0, slope * a_Normal.x, 0.0));
}
