#version 330 core
// Colours the strokes of normal_vectors.geom.
in vec3 guide_Color;
out vec4 fragColor;

void main() {
    fragColor = vec4(guide_Color, 1.0);
}
