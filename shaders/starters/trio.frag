#version 330 core
// Colours each triangle by how near each pixel is to its three corners.

in vec3 barycentric;

out vec4 fragColor;

void main() {
    fragColor = vec4(barycentric, 1.0);
}
