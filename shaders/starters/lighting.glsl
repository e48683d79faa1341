// How a surface reflects one light. The renderer calls this for every light, under flat, Gouraud and
// Phong shading alike. Save the file and the window follows.
#include "lib/reflection.glsl"

uniform float u_Highlight = 1.0;  // 0..4

// N is the normal, L points to the light and V to the eye. All three are unit vectors.
Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 H = normalize(L + V);
    vec3 diffuse = m.diffuse * max(dot(N, L), 0.0);
    vec3 specular = m.specular * pow(max(dot(N, H), 0.0), m.shininess) * u_Highlight;
    return Reflection(diffuse, specular);
}
