#version 330 core
// Phong's lighting equation for the first light, with nothing hidden in an include.

in vec3 worldPosition;
in vec3 worldNormal;

uniform vec3 u_CameraPosition, u_LightPosition, u_LightColor, u_AmbientLight;
uniform vec3 u_Tint = vec3(0.3, 0.6, 1.0);  // color
uniform float u_Shininess = 32.0;  // 1..200

out vec4 fragColor;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(u_LightPosition - worldPosition);
    vec3 V = normalize(u_CameraPosition - worldPosition);
    float diffuse = max(dot(N, L), 0.0);
    float specular = diffuse > 0.0 ? pow(max(dot(reflect(-L, N), V), 0.0), u_Shininess) : 0.0;
    fragColor = vec4(u_Tint * (u_AmbientLight + u_LightColor * diffuse) + 0.5 * u_LightColor * specular, 1.0);
}
