#version 330 core
in vec3 position;
in vec3 normal;

uniform vec3 u_CameraPosition, u_LightPosition;

out vec4 color;

void main() {
    vec3 N = normalize(normal);
    vec3 L = normalize(u_LightPosition - position);
    vec3 V = normalize(u_CameraPosition - position);
    float diffuse = max(dot(N, L), 0.0);
    float specular = diffuse > 0.0 ? pow(max(dot(2.0 * diffuse * N - L, V), 0.0), 32.0) : 0.0;
    color = vec4(vec3(0.9, 0.4, 0.2) * (0.1 + diffuse) + 0.5 * specular, 1.0);
}
