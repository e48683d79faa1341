#version 330 core
// Phong shading: light each fragment, so that a highlight between the vertices is not lost.

in vec3 v_Position;
in vec3 v_Normal;

uniform vec3 u_CameraPosition;
uniform vec3 u_LightPosition;

out vec4 fragColor;

const vec3 Kd = vec3(0.7, 0.2, 0.1);  // the matte colour
const vec3 Ks = vec3(0.4);  // the colour of the highlight
const float SHININESS = 32.0;
const float AMBIENT = 0.1;

// Phong's lighting equation, for a white light and a point P whose unit normal is N. World space.
vec3 lighting(vec3 P, vec3 N) {
    vec3 L = normalize(u_LightPosition - P);
    vec3 V = normalize(u_CameraPosition - P);
    vec3 R = reflect(-L, N);
    float NoL = dot(N, L);
    float RoV = max(dot(R, V), 0.0);
    if (NoL <= 0.0) return Kd * AMBIENT;  // the light is behind the surface
    return Kd * AMBIENT + Kd * NoL + Ks * pow(RoV, SHININESS);
}

// Light adds up in linear units, but a screen expects sRGB.
vec3 srgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

void main() {
    vec3 N = normalize(v_Normal);  // a blend of unit vectors is shorter than 1
    fragColor = vec4(srgb(lighting(v_Position, N)), 1.0);
}
