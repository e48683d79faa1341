#version 330 core
// Gouraud shading: the colour arrives ready, as a blend of those of the triangle's three corners.

in vec3 v_Color;

out vec4 fragColor;

// Light adds up in linear units, but a screen expects sRGB.
vec3 srgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

void main() {
    fragColor = vec4(srgb(v_Color), 1.0);
}
