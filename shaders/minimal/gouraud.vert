#version 330 core
// Gouraud shading: light each vertex, and let the rasteriser interpolate the colour.

in vec3 a_Position;
in vec3 a_Normal;

uniform mat4 u_ModelMatrix;  // world from object
uniform mat4 u_ViewMatrix;  // view from world
uniform mat4 u_ProjectionMatrix;  // clip from view
uniform mat3 u_NormalMatrix;  // world from object, for normals
uniform vec3 u_CameraPosition;
uniform vec3 u_LightPosition;

out vec3 v_Color;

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

void main() {
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * u_ModelMatrix * vec4(a_Position, 1.0);
    vec3 P = (u_ModelMatrix * vec4(a_Position, 1.0)).xyz;
    vec3 N = normalize(u_NormalMatrix * a_Normal);
    v_Color = lighting(P, N);
}
