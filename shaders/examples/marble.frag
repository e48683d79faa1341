#version 330 core
// A solid pattern: stripes in space, bent by a few octaves of waves. It needs no texture coordinates.

in vec3 v_Position;
in vec3 v_Normal;

uniform vec3 u_LightDirection;
uniform vec3 u_Stone = vec3(0.95, 0.93, 0.88);  // color
uniform vec3 u_Vein = vec3(0.15, 0.35, 0.38);  // color
uniform float u_Stripes = 4.0;  // 0.5..20

out vec4 fragColor;

void main() {
    vec3 p = v_Position * u_Stripes;
    for (float k = 1.0; k < 9.0; k *= 2.0) p += 0.7 * sin(k * p.yzx + k) / k;
    float vein = pow(0.5 + 0.5 * sin(p.x + p.y), 4.0);
    float light = 0.65 + 0.35 * dot(normalize(v_Normal), u_LightDirection);
    fragColor = vec4(mix(u_Stone, u_Vein, vein) * light, 1.0);
}
